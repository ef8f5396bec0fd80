#include "engine/collider.h"

#include "engine/work.h"

/* A bounce comes up to one tick early. Fast groups get more ticks, to keep that near 2 pixels. */
#define MIN_TICKS_PER_SECOND 120
#define MAX_TICKS_PER_SECOND 1920
#define PIXELS_PER_TICK 2

/* Room for hits. In a tick with more, the rest bounce without an `on-hit`. */
#define HITS_PER_BODY 2

/* A picture of a colliding group, and where its mask goes. */
struct mask_request {
    const struct picture *picture;
    struct pixel_mask *mask;
};

static int compare_pictures(const void *a, const void *b)
{
    uintptr_t first = (uintptr_t)((const struct mask_request *)a)->picture;
    uintptr_t second = (uintptr_t)((const struct mask_request *)b)->picture;
    return (first > second) - (first < second);
}

/* Groups can use one picture many times. Sorting the requests lets those uses share one mask. */
static bool fill_masks(struct arena *arena, struct mask_request *requests, size_t count)
{
    qsort(requests, count, sizeof *requests, compare_pictures);
    for (size_t i = 0; i < count; i++) {
        const struct picture *picture = requests[i].picture;
        if (i > 0 && picture == requests[i - 1].picture) {
            *requests[i].mask = *requests[i - 1].mask;
            continue;
        }
        uint64_t *words = arena_alloc(arena, pixel_mask_word_count(picture->box), sizeof *words);
        if (!words)
            return false;
        *requests[i].mask = pixel_mask_from_picture(picture, words);
    }
    return true;
}

static bool create_masks(struct collider *collider)
{
    ARRAY(struct mask_request) requests = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < collider->group_count; i++) {
        struct colliding_group *group = &collider->groups[i];
        const struct group_plan *plan = group->plan;
        group->masks = arena_alloc(&collider->arena, plan->picture_count, sizeof *group->masks);
        ok = group->masks != NULL;
        for (size_t n = 0; ok && n < plan->picture_count; n++)
            ok = array_push(&requests, (struct mask_request){plan->pictures[n], &group->masks[n]});
    }
    ok =
        ok && (requests.count == 0 || fill_masks(&collider->arena, requests.items, requests.count));
    free(requests.items);
    return ok;
}

/* Takes px/frame at 60 Hz, so that the tick rate does not depend on the display. */
static int64_t pixels_per_second(int64_t speed, struct speed_unit unit)
{
    return llabs(speed) * (unit.per_frame ? 60 : 1) / max64(unit.divisor, 1);
}

static int64_t top_speed(const struct group_plan *plan)
{
    int64_t speed = pixels_per_second(plan->speed.high, plan->speed.unit);
    for (int axis = 0; axis < 2; axis++)
        speed = max64(speed, pixels_per_second(plan->velocity.along[axis], plan->velocity.unit));
    return speed;
}

bool collider_init(struct collider *collider, struct layer_context *context, size_t layer_count)
{
    *collider = (struct collider){.context = context, .ticks_per_second = MIN_TICKS_PER_SECOND};
    int64_t fastest = 0;
    for (size_t i = 0; i < layer_count; i++) {
        const struct group_plan *plan = group_plan_of(context->layers[i]->plan);
        if (!plan || !plan->collision_mask)
            continue;
        collider->groups[plan->collision_index] =
            (struct colliding_group){.layer = context->layers[i], .plan = plan};
        collider->collision_masks[plan->collision_index] = plan->collision_mask;
        collider->group_count++;
        fastest = max64(fastest, top_speed(plan));
    }
    while (collider->ticks_per_second < min64(fastest / PIXELS_PER_TICK, MAX_TICKS_PER_SECOND))
        collider->ticks_per_second *= 2;
    return create_masks(collider);
}

void collider_finish(struct collider *collider)
{
    free(collider->bodies.items);
    free(collider->hits.items);
    neighbours_finish(&collider->neighbours);
    arena_finish(&collider->arena);
}

flicks collider_next_tick(const struct collider *collider)
{
    flicks now = collider->context->clock.now.time;
    if (collider_is_in_tick(collider))
        return now;
    if (collider->group_count == 0 || collider->asleep)
        return NEVER;
    flicks from = max64(now, collider->not_before);
    return from + floor_mod(-from, FLICKS_PER_SECOND / collider->ticks_per_second);
}

void collider_wake(struct collider *collider)
{
    collider->asleep = false;
}

static void set_phase(struct collider *collider, enum collider_phase phase)
{
    collider->phase = phase;
    collider->next_group = collider->next = 0;
}

/* If memory runs out in any phase, sprites pass through each other for this tick. */
static void begin_tick(struct collider *collider, int64_t *work)
{
    size_t room = collider->group_count; /* for merged walls */
    for (size_t i = 0; i < collider->group_count; i++, *work += WORK_PER_EVENT) {
        room += group_bodies_begin(&collider->groups[i]);
        collider->motions[i] =
            group_bodies_motion(&collider->groups[i], collider->ticks_per_second);
    }
    collider->bodies.count = collider->hits.count = 0;
    collider->has_moving_body = false;
    bool has_room = array_reserve(&collider->bodies, room);
    collider->asleep = has_room; /* until a moving body is read */
    set_phase(collider, has_room ? COLLIDER_READING : COLLIDER_REPORTING);
}

static void begin_search(struct collider *collider)
{
    body_array *bodies = &collider->bodies;
    if (!array_reserve(&collider->hits, HITS_PER_BODY * bodies->count) ||
        !collider->has_moving_body || bodies->count < 2) {
        set_phase(collider, COLLIDER_REPORTING);
        return;
    }
    neighbours_begin(&collider->neighbours,
                     (struct neighbour_query){bodies, collider->collision_masks,
                                              collider->group_count, collider->context->size});
    set_phase(collider, COLLIDER_SEARCHING);
}

static void read_bodies(struct collider *collider, int64_t *work)
{
    body_array *bodies = &collider->bodies;
    size_t first = bodies->count;
    bool group_done =
        group_bodies_resume(&collider->groups[collider->next_group], &collider->next, bodies, work);
    for (size_t i = first; i < bodies->count; i++) {
        body_predict(&bodies->items[i], collider->ticks_per_second);
        collider->has_moving_body |= !bodies->items[i].is_wall;
    }
    struct point step = collider->motions[collider->next_group].step;
    for (size_t i = first; (step.x || step.y) && i < bodies->count; i++)
        body_carry(&bodies->items[i], step);
    collider->asleep &= !collider->has_moving_body;
    if (!group_done)
        return;
    collider->next = 0;
    if (++collider->next_group == collider->group_count)
        begin_search(collider);
}

static void search(struct collider *collider, int64_t *work)
{
    if (!neighbours_resume(&collider->neighbours, work))
        return;
    collider->solver = (struct solver){
        .bodies = collider->bodies.items,
        .motions = collider->motions,
        .neighbours = &collider->neighbours,
        .hits = &collider->hits,
        .ticks_per_second = collider->ticks_per_second,
    };
    set_phase(collider, COLLIDER_SOLVING);
}

static void solve(struct collider *collider, int64_t *work)
{
    if (solver_resume(&collider->solver, work))
        set_phase(collider, COLLIDER_APPLYING);
}

static void apply_velocities(struct collider *collider, int64_t *work)
{
    for (; collider->next < collider->bodies.count; collider->next++, *work += WORK_PER_VISIT) {
        if (!work_is_allowed(*work))
            return;
        const struct body *body = &collider->bodies.items[collider->next];
        if (body->bounced_in_pass) {
            group_bodies_apply(&collider->groups[body->group], body);
            *work += WORK_PER_SPRITE;
        }
    }
    set_phase(collider, COLLIDER_REPORTING);
}

bool collider_resume(struct collider *collider, struct hit *hit, int64_t *work)
{
    static void (*const phases[])(struct collider *, int64_t *) = {
        [COLLIDER_BETWEEN_TICKS] = begin_tick,  [COLLIDER_READING] = read_bodies,
        [COLLIDER_SEARCHING] = search,          [COLLIDER_SOLVING] = solve,
        [COLLIDER_APPLYING] = apply_velocities,
    };
    while (collider->phase != COLLIDER_REPORTING && work_is_allowed(*work))
        phases[collider->phase](collider, work);
    if (collider->phase != COLLIDER_REPORTING)
        return false;
    if (collider->next == collider->hits.count) {
        collider->not_before = collider->context->clock.now.time + 1;
        set_phase(collider, COLLIDER_BETWEEN_TICKS);
        return false;
    }
    if (!work_is_allowed(*work))
        return false;
    *hit = collider->hits.items[collider->next++];
    *work += WORK_PER_EVENT;
    return true;
}

void collider_copy_state(struct collider *collider, struct collider *old)
{
    while (old->phase == COLLIDER_APPLYING)
        apply_velocities(old, &(int64_t){0});
    collider->not_before = old->not_before;
    if (old->phase != COLLIDER_REPORTING)
        return;
    hit_array unused = collider->hits;
    collider->hits = old->hits;
    old->hits = unused;
    collider->phase = COLLIDER_REPORTING;
    collider->next = old->next;
}
