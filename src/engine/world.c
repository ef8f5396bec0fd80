#include "engine/world.h"

#include <stdlib.h>

#include "engine/group.h"
#include "engine/world_internal.h"

void world_schedule_layer(struct world *world, const struct layer *layer)
{
    event_queue_set(&world->by_scene_time, layer->plan->order, layer_next_event(layer));
}

static void schedule_timer(struct world *world, const struct timer *timer)
{
    bool idle = timer->plan->kind == TIMER_IDLE;
    event_queue_set(idle ? &world->by_clock_time : &world->by_scene_time, timer->plan->order,
                    timer_due(timer));
}

static flicks timer_now(const struct world *world, const struct timer *timer)
{
    const struct world_clock *clock = &world->context.clock;
    return timer->plan->kind == TIMER_IDLE ? clock->clock_time : clock->now.time;
}

void world_run_timer(struct world *world, struct timer *timer, bool running)
{
    timer_start(timer, timer_now(world, timer));
    timer->running = running;
    schedule_timer(world, timer);
}

/* Collisions come after all else of their moment. */
static uint32_t collider_order(const struct world *world)
{
    return world->plan->layer_count + world->plan->timer_count;
}

void world_schedule_collider(struct world *world)
{
    flicks from = max64(world->context.clock.now.time, world->next_tick);
    event_queue_set(&world->by_scene_time, collider_order(world),
                    collider_tick_from(&world->collider, from));
}

static bool populate(struct world *world)
{
    const struct plan *plan = world->plan;
    size_t count = plan->layer_count + plan->timer_count;
    world->sources = calloc(count + 1, sizeof *world->sources);
    world->context.layers = calloc(plan->layer_count + 1, sizeof *world->context.layers);
    if (!world->sources || !world->context.layers ||
        !event_queue_reserve(&world->by_scene_time, count + 1) ||
        !event_queue_reserve(&world->by_clock_time, count))
        return false;

    for (size_t i = 0; i < plan->layer_count; i++) {
        const struct layer_plan *layer_plan = &plan->layers[i];
        struct layer *layer = layer_create(layer_plan, &world->context);
        if (!layer)
            return false;
        world->sources[layer_plan->order].layer = world->context.layers[i] = layer;
        world_schedule_layer(world, layer);
    }
    for (size_t i = 0; i < plan->timer_count; i++) {
        timer_at(world, i)->plan = &plan->timers[i];
        world_run_timer(world, timer_at(world, i), plan->timers[i].running);
    }
    collider_init(&world->collider, &world->context, plan->layer_count);
    world_schedule_collider(world);
    return true;
}

struct world *world_create(const struct plan *plan, struct ratio period_s, struct world_host host)
{
    struct world *world = malloc(sizeof *world);
    if (!world)
        return NULL;
    *world = (struct world){
        .plan = plan,
        .host = host,
        .context = {.size = plan->size, .seed = plan->seed},
        .steady_until = -1,
    };
    clock_init(&world->context.clock, plan->time_scale, period_s);
    if (!populate(world)) {
        world_destroy(world);
        return NULL;
    }
    return world;
}

void world_destroy(struct world *world)
{
    if (!world)
        return;
    for (size_t i = 0; world->context.layers && i < world->plan->layer_count; i++)
        layer_destroy(layer_at(world, i));
    free(world->sources);
    free(world->context.layers);
    collider_finish(&world->collider);
    event_queue_finish(&world->by_scene_time);
    event_queue_finish(&world->by_clock_time);
    free(world);
}

void world_set_period(struct world *world, struct ratio period_s)
{
    clock_set_period(&world->context.clock, period_s);
    for (size_t i = 0; i < world->plan->layer_count; i++) {
        struct layer *layer = layer_at(world, i);
        if (layer->ops->retime)
            layer->ops->retime(layer);
        world_schedule_layer(world, layer);
    }
}

void world_note_input(struct world *world)
{
    for (size_t i = 0; i < world->plan->timer_count; i++) {
        struct timer *timer = timer_at(world, i);
        if (timer->plan->kind == TIMER_IDLE)
            world_run_timer(world, timer, timer->running);
    }
}

/* If memory runs out for sprites, the show goes on with those it has. */
static void act_out(struct world *world, struct action_list actions)
{
    world->steady_until = -1;
    for (size_t i = 0; i < actions.count; i++)
        world_act(world, &actions.items[i]);
    world->context.has_spot = false;
}

static void act_out_at(struct world *world, struct action_list actions, struct point spot)
{
    world->context.spot = spot;
    world->context.has_spot = true;
    act_out(world, actions);
}

static void collide(struct world *world)
{
    const struct collider *collider = &world->collider;
    world->next_tick = world->context.clock.now.time + 1;
    event_queue_set(&world->by_scene_time, collider_order(world), NEVER);
    if (collider_tick(&world->collider))
        world_schedule_collider(world);
    world->work += collider->bodies.count;
    for (size_t collision_index = 0; collision_index < collider->group_count; collision_index++)
        world_schedule_layer(world, collider->groups[collision_index]);

    for (size_t i = 0; i < collider->hits.count; i++) {
        struct hit hit = collider->hits.items[i];
        for (int side = 0; side < (hit.groups[0] == hit.groups[1] ? 1 : 2); side++)
            act_out_at(world, group_plan_of(collider->groups[hit.groups[side]]->plan)->on_hit,
                       hit.spot);
    }
}

void world_touch(struct world *world, enum touch_phase phase, struct point at)
{
    struct action_list actions = {0};
    struct layer *held = world->touched;
    bool inside = rect_contains(rect_of_size(world->context.size), at);
    if (held)
        held->ops->touch(held, phase != TOUCH_DOWN && held->shown && inside ? phase : TOUCH_CANCEL,
                         at, &actions);
    if (phase != TOUCH_MOVE)
        world->touched = NULL;
    for (size_t i = world->plan->layer_count;
         phase == TOUCH_DOWN && inside && !world->touched && i-- > 0;) {
        struct layer *layer = layer_at(world, i);
        if (layer->shown && layer->ops->touch && layer->ops->touch(layer, phase, at, &actions))
            world->touched = layer;
    }
    act_out_at(world, actions, at);
}

static void fire(struct world *world, struct event_source *source)
{
    struct action_list actions;
    if (source->layer) {
        actions = layer_fire(source->layer);
        world_schedule_layer(world, source->layer);
    } else {
        actions = source->timer.plan->actions;
        timer_fired(&source->timer, timer_now(world, &source->timer));
        schedule_timer(world, &source->timer);
    }
    act_out(world, actions);
    if (!source->layer && world->host.note_timer)
        world->host.note_timer(world->host.context, source->timer.plan->name);
}

bool world_advance(struct world *world, flicks clock_time)
{
    struct world_clock *clock = &world->context.clock;
    for (world->work = 0; world->work < WORK_LIMIT; world->work++) {
        struct event timed = event_queue_first(&world->by_scene_time);
        struct event idle = event_queue_first(&world->by_clock_time);
        struct event next = {clock_time_at(clock, timed.due), timed.id};
        if (min64(next.due, idle.due) > clock_time) {
            clock_move_to_clock_time(clock, clock_time);
            return true;
        }
        if (event_before(idle, next)) {
            next = idle;
            clock_move_to_clock_time(clock, idle.due);
        } else {
            clock_move_to_scene_time(clock, timed.due);
        }
        if (next.id == collider_order(world))
            collide(world);
        else
            fire(world, &world->sources[next.id]);
    }
    return false;
}

bool world_draw(struct world *world, struct draw_list *list)
{
    draw_list_clear(list);
    list->background = world->plan->background;
    flicks steady_until = NEVER;
    for (size_t i = 0; i < world->plan->layer_count; i++)
        if (!layer_draw(layer_at(world, i), list, &steady_until))
            return false;
    /* What moves looks different after any time at all, but not while time is stopped. */
    world->steady_until = max64(steady_until, world->context.clock.now.time + 1);
    return true;
}

flicks world_next_event(const struct world *world)
{
    return min64(clock_time_at(&world->context.clock, event_queue_first(&world->by_scene_time).due),
                 event_queue_first(&world->by_clock_time).due);
}

flicks world_steady_until(const struct world *world)
{
    return min64(clock_time_at(&world->context.clock, world->steady_until),
                 world_next_event(world));
}

void world_copy_state(struct world *world, struct world *old)
{
    world->context.clock = old->context.clock;
    world->context.sprite_count = old->context.sprite_count;
    for (size_t i = 0; i < world->plan->layer_count; i++) {
        layer_copy_state(layer_at(world, i), layer_at(old, i));
        world_schedule_layer(world, layer_at(world, i));
    }
    for (size_t i = 0; i < world->plan->timer_count; i++) {
        struct timer *timer = timer_at(world, i);
        *timer = *timer_at(old, i);
        timer->plan = &world->plan->timers[i];
        schedule_timer(world, timer);
    }
    world->next_tick = old->next_tick;
    world_schedule_collider(world);
}

struct world_stats world_stats(const struct world *world)
{
    const struct layer_context *context = &world->context;
    return (struct world_stats){
        .clock_time = context->clock.clock_time,
        .time = context->clock.now.time,
        .sprites = context->sprite_count,
        .paused = context->clock.paused,
    };
}
