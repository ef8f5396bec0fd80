#include "engine/world.h"

#include <stdlib.h>

#include "engine/group.h"
#include "engine/layer_touch.h"
#include "engine/layer_tree.h"
#include "engine/live_image.h"
#include "engine/schedule.h"
#include "engine/work.h"
#include "engine/world_internal.h"

struct layer *world_layer(const struct world *world, size_t index)
{
    return world->context.layers[index];
}

int64_t world_layer_of_owner(const struct world *world, uint32_t owner)
{
    for (size_t i = 0; i < world->plan->layer_count; i++)
        if (world_layer(world, i)->tree.owner == owner)
            return (int64_t)i;
    return -1;
}

static uint32_t source_count(const struct world *world)
{
    const struct plan *plan = world->plan;
    return plan->layer_count + plan->timer_count + plan->tween_count + plan->provider_count;
}

static flicks source_now(const struct world *world, const struct event_source *source)
{
    const struct world_clock *clock = &world->context.clock;
    return source->in_clock_time ? clock->clock_time : clock->now.time;
}

static void schedule(struct world *world, uint32_t order)
{
    const struct event_source *source = &world->sources[order];
    event_queue_set(source->in_clock_time ? &world->by_clock_time : &world->by_scene_time, order,
                    source->ops->due(source));
}

void world_schedule_layer(struct world *world, const struct layer *layer)
{
    schedule(world, layer->plan->order);
    for (struct layer *child = layer->tree.first_child; child; child = child->tree.next_sibling) {
        world_schedule_layer(world, child);
        world->work += WORK_PER_EVENT;
    }
}

void world_schedule_provider(struct world *world, const struct provider *provider)
{
    schedule(world, provider->plan->order);
}

void world_set_running(struct world *world, uint32_t order, bool running)
{
    struct event_source *source = &world->sources[order];
    world->work += source->ops->set_running(source, running, source_now(world, source));
    schedule(world, order);
}

/* The collider has the highest id, so it runs after the other events of the same time. */
static uint32_t collider_order(const struct world *world)
{
    return source_count(world);
}

static void schedule_collider(struct world *world)
{
    event_queue_set(&world->by_scene_time, collider_order(world),
                    collider_next_tick(&world->collider));
}

static bool create_sources(struct world *world)
{
    const struct plan *plan = world->plan;
    size_t count = source_count(world);
    world->sources = calloc(count + 1, sizeof *world->sources);
    world->context.layers = calloc(plan->layer_count + 1, sizeof *world->context.layers);
    if (!world->sources || !world->context.layers ||
        !event_queue_reserve(&world->by_scene_time, count + 1) ||
        !event_queue_reserve(&world->by_clock_time, count) || !world_create_providers(world))
        return false;

    for (size_t i = 0; i < plan->layer_count; i++) {
        const struct layer_plan *layer_plan = &plan->layers[i];
        struct layer *layer = layer_create(layer_plan, &world->context);
        if (!layer)
            return false;
        world->context.layers[i] = layer;
        world->sources[layer_plan->order] = layer_event_source(layer);
        world_schedule_layer(world, layer);
    }
    layer_tree_link(&world->context, plan);
    for (size_t i = 0; i < plan->timer_count; i++) {
        const struct timer_plan *timer = &plan->timers[i];
        world->sources[timer->order] = timer_event_source(timer);
        world_set_running(world, timer->order, timer->running);
    }
    for (size_t i = 0; i < plan->tween_count; i++) {
        const struct tween_plan *tween = &plan->tweens[i];
        world->sources[tween->order] = tween_event_source(&world->context, i);
        world_set_running(world, tween->order, tween->running);
    }
    if (!collider_init(&world->collider, &world->context, plan->layer_count))
        return false;
    schedule_collider(world);
    world_link_values(world);
    return true;
}

struct world *world_create(const struct plan *plan, struct ratio period_s)
{
    struct world *world = malloc(sizeof *world);
    if (!world)
        return NULL;
    *world = (struct world){
        .plan = plan,
        .context = {.size = plan->size, .seed = plan->seed, .tweens = plan->tweens},
        .steady_until = -1,
    };
    world->context.slots.account = plan->account;
    world->context.voices.clock = &world->context.clock;
    clock_init(&world->context.clock, plan->time_scale, period_s);
    if (!effect_queue_init(&world->context.effects) || !live_images_create(&world->context, plan) ||
        !create_sources(world)) {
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
        layer_destroy(world_layer(world, i));
    voices_finish(&world->context.voices);
    live_images_destroy(&world->context);
    content_destroy(world->context.slots.retired);
    world_finish_values(world);
    free(world->sources);
    effect_queue_finish(&world->context.effects);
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
        struct layer *layer = world_layer(world, i);
        if (layer->ops->period_changed)
            layer->ops->period_changed(layer);
        world_schedule_layer(world, layer);
    }
}

void world_set_paused(struct world *world, bool paused)
{
    if (paused == world->context.clock.paused)
        return;
    clock_set_paused(&world->context.clock, paused);
    voices_follow_pause(&world->context.voices);
}

void world_set_sounding(struct world *world, uint32_t index, bool sounding)
{
    struct voices *voices = &world->context.voices;
    world->work += (int64_t)voices->count * WORK_PER_ELEMENT;
    if (sounding)
        voices_start(voices, FIRST_SOUND_OWNER + index, world->plan->sounds[index], 0);
    else
        voices_stop(voices, FIRST_SOUND_OWNER + index);
}

const struct voices *world_voices(const struct world *world)
{
    return &world->context.voices;
}

bool world_event_position(const struct world *world, const struct layer *layer, struct point *at)
{
    const struct layer_context *context = &world->context;
    *at = context->event_position;
    return context->has_event_position &&
           layer_tree_convert(context->event_container, layer->tree.parent, at);
}

void world_add_work(struct world *world, int64_t sprites)
{
    world->work += sprites * WORK_PER_SPRITE;
}

void world_report_timers(struct world *world)
{
    world->reports_timers = true;
}

bool world_next_effect(struct world *world, struct effect *effect)
{
    return effect_queue_take(&world->context.effects, effect);
}

static void cancel_touch(struct world *world)
{
    if (world->touched)
        world->touched->ops->touch(world->touched, TOUCH_CANCEL, false);
    world->touched = NULL;
}

void world_wake(struct world *world)
{
    world->steady_until = -1;
    collider_wake(&world->collider);
    schedule_collider(world); /* it has no event while nothing moves */
}

void world_check_touch(struct world *world)
{
    if (!world->touched)
        return;
    world->work += (int64_t)world->plan->layer_count * WORK_PER_ELEMENT;
    if (layer_is_blocked(world->touched))
        cancel_touch(world);
}

static bool run_resolved_action(struct world *world, const struct action *action)
{
    if (!action->type->run)
        return effect_queue_add(
            &world->context.effects,
            (struct effect){.action = action, .is_scheduled = world->runs_schedules});
    world_wake(world);
    bool done = action->type->run(world, action);
    world_check_touch(world);
    return done;
}

bool world_run_action(struct world *world, const struct action *action)
{
    world->work += WORK_PER_ACTION;
    world_begin_actions(world);
    struct action resolved;
    bool done =
        !world_resolve_action(world, action, &resolved) || run_resolved_action(world, &resolved);
    world_end_actions(world);
    return done;
}

/* An action that runs out of memory is skipped, and the scene plays on. */
static void run_actions(struct world *world, struct action_list actions)
{
    world->steady_until = -1;
    world_begin_actions(world);
    for (size_t i = 0; i < actions.count; i++)
        world_run_action(world, &actions.items[i]);
    world->context.has_event_position = false;
    world_end_actions(world);
}

/* `at` is in the coordinates of the children of `container`. */
static void run_actions_at(struct world *world, struct action_list actions, struct point at,
                           struct layer *container)
{
    world->context.event_container = container;
    world->context.event_position = at;
    world->context.has_event_position = true;
    run_actions(world, actions);
}

/* Runs the collision tick that is due, until it ends, queues an effect or reaches the work limit.
 */
static void collide(struct world *world)
{
    struct collider *collider = &world->collider;
    struct hit hit;
    while (effect_queue_is_empty(&world->context.effects) &&
           collider_resume(collider, &hit, &world->work)) {
        for (int side = 0; side < (hit.groups[0] == hit.groups[1] ? 1 : 2); side++) {
            const struct colliding_group *group = &collider->groups[hit.groups[side]];
            run_actions_at(world, group->plan->on_hit, hit.position, group->layer->tree.parent);
        }
    }
    for (size_t i = 0; i < collider->group_count; i++)
        world_schedule_layer(world, collider->groups[i].layer);
    schedule_collider(world);
}

void world_note_input(struct world *world)
{
    for (size_t i = 0; i < world->plan->timer_count; i++) {
        const struct timer_plan *plan = &world->plan->timers[i];
        struct timer *timer = &world->sources[plan->order].timer;
        if (plan->kind != TIMER_IDLE)
            continue;
        bool wakes = timer->awaits_wake && plan->on_wake.count > 0;
        timer->awaits_wake = false;
        world_set_running(world, plan->order, timer->running);
        if (wakes)
            run_actions(world, plan->on_wake);
    }
}

static struct action_list begin_touch(struct world *world, struct point at)
{
    struct layer *layer = layer_at(&world->context, at);
    if (layer && layer->ops->touch) {
        world->touched = layer;
        layer->ops->touch(layer, TOUCH_DOWN, true);
    }
    return layer ? layer->plan->on_tap : (struct action_list){0};
}

static struct action_list continue_touch(struct world *world, enum touch_phase phase,
                                         struct point at)
{
    struct layer *held = world->touched;
    if (phase == TOUCH_UP)
        world->touched = NULL;
    return held->ops->touch(held, phase, held->shown && layer_covers(held, at));
}

void world_touch(struct world *world, enum touch_phase phase, struct point at)
{
    struct action_list actions = {0};
    if (phase == TOUCH_DOWN || phase == TOUCH_CANCEL)
        cancel_touch(world);
    if (phase == TOUCH_DOWN)
        actions = begin_touch(world, at);
    else if (world->touched)
        actions = continue_touch(world, phase, at);
    /* Only now, so that a touch does not reach a layer that `on-wake` uncovers. */
    if (phase != TOUCH_CANCEL)
        world_note_input(world);
    run_actions_at(world, actions, at, NULL);
}

static void fire(struct world *world, uint32_t order)
{
    struct event_source *source = &world->sources[order];
    struct action_list actions = source->ops->fire(source, source_now(world, source));
    const struct layer *layer = event_source_layer(source);
    if (layer)
        world_schedule_layer(world, layer);
    else
        schedule(world, order);
    run_actions(world, actions);
    if (source->reported_name && world->reports_timers)
        (void)effect_queue_add(
            &world->context.effects,
            (struct effect){.kind = EFFECT_TIMER, .fired_timer = source->reported_name});
}

static bool is_schedule(const struct world *world, uint32_t order)
{
    const struct provider *provider = event_source_provider(&world->sources[order]);
    return provider && provider->ops == &schedule_ops;
}

static bool must_return(const struct world *world)
{
    return !work_is_allowed(world->work) || !effect_queue_is_empty(&world->context.effects) ||
           world->context.slots.has_new_urgent || world->context.voices.has_new_change;
}

bool world_advance(struct world *world, flicks clock_time)
{
    struct world_clock *clock = &world->context.clock;
    world->context.slots.has_new_urgent = false;
    world->context.voices.has_new_change = false;
    world_begin_actions(world); /* ends the loading, and handles changes from outside */
    world_end_actions(world);
    for (world->work = 0; !must_return(world); world->work += WORK_PER_EVENT) {
        if (collider_is_in_tick(&world->collider)) {
            collide(world);
            continue;
        }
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
        else if (is_schedule(world, next.id))
            world_fire_schedules(world);
        else
            fire(world, next.id);
    }
    return false;
}

void world_update(struct world *world)
{
    for (size_t i = 0; i < world->plan->layer_count; i++) {
        struct layer *layer = world_layer(world, i);
        if (layer->ops->update)
            layer->ops->update(layer);
    }
}

struct video *world_request_videos(struct world *world)
{
    struct video *list = NULL;
    for (size_t i = 0; i < world->plan->layer_count; i++) {
        struct layer *layer = world_layer(world, i);
        if (layer->ops->request_videos)
            layer->ops->request_videos(layer, &list);
    }
    return list;
}

struct content_slots *world_content_slots(struct world *world)
{
    return &world->context.slots;
}

size_t world_live_image_count(const struct world *world)
{
    return world->context.image_count;
}

struct live_image *world_live_image(const struct world *world, size_t index)
{
    return &world->context.images[index];
}

static void tell_layers_of_image(struct world *world, const struct live_image *image)
{
    for (size_t i = 0; i < world->plan->layer_count; i++) {
        struct layer *layer = world_layer(world, i);
        if (layer->ops->image_changed) {
            layer->ops->image_changed(layer, image);
            world_schedule_layer(world, layer);
        }
    }
}

void world_content_arrived(struct world *world, struct content_slot *slot)
{
    struct layer *layer = slot->layer;
    world->steady_until = -1;
    world->context.slots.lacks_slide = false;
    if (!layer && !slot->has_failed)
        tell_layers_of_image(world, (struct live_image *)slot);
    if (!layer || !layer->ops->content_arrived)
        return;
    layer->ops->content_arrived(layer, slot);
    world_schedule_layer(world, layer);
    world_handle_changes(world);
}

bool world_draw(struct world *world, struct draw_list *list)
{
    draw_list_clear(list);
    list->background = world->plan->background;
    flicks steady_until = NEVER;
    world->context.wall_steady_until = INT64_MAX;
    world->context.slots.lacks_slide = false;
    if (!layer_tree_draw(&world->context, list, &steady_until))
        return false;
    /* What moves looks different after any time at all, but not while time is stopped. */
    world->steady_until = max64(steady_until, world->context.clock.now.time + 1);
    return true;
}

flicks world_next_event(const struct world *world)
{
    if (!effect_queue_is_empty(&world->context.effects))
        return world->context.clock.clock_time;
    return min64(clock_time_at(&world->context.clock, event_queue_first(&world->by_scene_time).due),
                 event_queue_first(&world->by_clock_time).due);
}

flicks world_steady_until(const struct world *world)
{
    const struct layer_context *context = &world->context;
    return min64(min64(clock_time_at(&context->clock, world->steady_until),
                       wall_time_due(&context->wall, context->wall_steady_until)),
                 world_next_event(world));
}

void world_copy_state(struct world *world, struct world *old)
{
    live_images_copy_state(&world->context, &old->context);
    for (size_t i = 0; i < world_live_image_count(world); i++)
        tell_layers_of_image(world, world_live_image(world, i));
    collider_copy_state(&world->collider, &old->collider);
    world->context.clock = old->context.clock;
    world->context.wall = old->context.wall;
    voices_copy_state(&world->context.voices, &old->context.voices);
    world->context.sprite_count = old->context.sprite_count;
    for (uint32_t order = 0; order < source_count(world); order++) {
        world->sources[order].ops->copy_state(&world->sources[order], &old->sources[order]);
        schedule(world, order);
    }
    world_copy_values(world, old);
    schedule_collider(world);
}

struct world_stats world_stats(const struct world *world)
{
    const struct layer_context *context = &world->context;
    return (struct world_stats){
        .clock_time = context->clock.clock_time,
        .time = context->clock.now.time,
        .sprites = context->sprite_count,
        .paused = context->clock.paused,
        .work = world->work,
    };
}
