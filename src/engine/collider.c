#include "engine/collider.h"

#include <stdlib.h>

#include "engine/contact.h"
#include "engine/group.h"

/* A bounce comes up to a tick early, so fast groups get more ticks, to keep that near 2 pixels. */
#define FEWEST_TICKS_PER_SECOND 120
#define MOST_TICKS_PER_SECOND 1920
#define PIXELS_PER_TICK 2

/*
 * One bounce may lead to another within the same tick, so the pairs are tried in passes. Walls have
 * the last word. One that is wedged between them slides along the gap, or else turns back. It never
 * loses speed, or a scene that plays for days would run down.
 */
enum {
    LAST_FREE_PASS = 6,
    LAST_BOUNCING_PASS = 12,
    LAST_SLIDING_PASS = 14,
    LAST_PASS = 15,
};

static int64_t pixels_per_second(int64_t speed, struct speed_unit unit)
{
    return llabs(speed) * (unit.per_frame ? 60 : 1) / max64(unit.divisor, 1);
}

void collider_init(struct collider *collider, struct layer_context *context, size_t layer_count)
{
    *collider = (struct collider){.context = context, .ticks_per_second = FEWEST_TICKS_PER_SECOND};
    int64_t fastest = 0;
    for (size_t i = 0; i < layer_count; i++) {
        const struct group_plan *plan = group_plan_of(context->layers[i]->plan);
        if (!plan || !plan->collision_mask)
            continue;
        collider->groups[plan->collision_index] = context->layers[i];
        collider->collision_mask[plan->collision_index] = plan->collision_mask;
        collider->group_count++;
        fastest = max64(fastest, pixels_per_second(plan->speed.high, plan->speed.unit));
        for (int axis = 0; axis < 2; axis++)
            fastest =
                max64(fastest, pixels_per_second(plan->velocity.along[axis], plan->velocity.unit));
    }
    while (collider->ticks_per_second < min64(fastest / PIXELS_PER_TICK, MOST_TICKS_PER_SECOND))
        collider->ticks_per_second *= 2;
}

void collider_finish(struct collider *collider)
{
    free(collider->bodies.items);
    free(collider->hits.items);
    neighbours_finish(&collider->neighbours);
}

flicks collider_tick_from(const struct collider *collider, flicks time)
{
    if (collider->group_count == 0)
        return NEVER;
    return time + floor_mod(-time, FLICKS_PER_SECOND / collider->ticks_per_second);
}

static void look_ahead(const struct collider *collider, struct body *body)
{
    int next[2];
    for (int axis = 0; axis < 2; axis++)
        next[axis] = fixed_round(
            clamp64(body->place[axis] + body->velocity[axis] / collider->ticks_per_second,
                    INT32_MIN, INT32_MAX));
    body->at = (struct point){fixed_round(body->place[0]), fixed_round(body->place[1])};
    body->next = (struct point){next[0], next[1]};
}

/* Equal masses exchange their speeds along the normal, and a wall gives twice that push. */
static void push_apart(struct body *a, struct body *b, struct point normal, int64_t push)
{
    for (int axis = 0; axis < 2; axis++) {
        int64_t part = mul_div_round(push, axis ? normal.y : normal.x,
                                     normal.x * normal.x + normal.y * normal.y);
        a->velocity[axis] += a->is_wall ? 0 : part;
        b->velocity[axis] -= b->is_wall ? 0 : part;
    }
}

static void unwedge(struct body *a, struct body *b, struct point normal, int64_t closing, int pass)
{
    int64_t *velocity = (a->is_wall ? b : a)->velocity;
    const int64_t before[] = {velocity[0], velocity[1]};
    push_apart(a, b, normal, closing);
    int64_t speed = length64(before[0], before[1]), left = length64(velocity[0], velocity[1]);
    bool slides = pass <= LAST_SLIDING_PASS && left > speed >> 10;
    for (int axis = 0; axis < 2; axis++)
        velocity[axis] = slides ? mul_div_round(velocity[axis], speed, left) : -before[axis];
}

static bool bounce(struct body *a, struct body *b, struct point normal, const int64_t heading[2],
                   int pass)
{
    int64_t closing = normal.x * heading[0] + normal.y * heading[1];
    if (closing >= 0)
        return false;
    if (pass > LAST_BOUNCING_PASS)
        unwedge(a, b, normal, closing, pass);
    else
        push_apart(a, b, normal, a->is_wall || b->is_wall ? 2 * closing : closing);
    return true;
}

static bool collide(struct collider *collider, struct pair pair, int pass)
{
    struct body *both[] = {&collider->bodies.items[pair.first],
                           &collider->bodies.items[pair.second]};
    struct body *a = both[0], *b = both[1];
    if (max64(a->turned_in_pass, b->turned_in_pass) < pass - 1)
        return false;
    const int64_t heading[] = {b->velocity[0] - a->velocity[0], b->velocity[1] - a->velocity[1]};
    struct contact contact;
    if (!contact_find(a->picture, b->picture, (struct point){b->at.x - a->at.x, b->at.y - a->at.y},
                      (struct point){b->next.x - a->next.x, b->next.y - a->next.y}, heading,
                      &contact) ||
        !bounce(a, b, contact.normal, heading, pass))
        return false;

    for (int i = 0; i < 2; i++) {
        both[i]->turned_in_pass = both[i]->is_wall ? 0 : pass;
        look_ahead(collider, both[i]);
    }
    if (a->last_partner != pair.second + 1 && collider->hits.count < collider->hits.capacity)
        collider->hits.items[collider->hits.count++] =
            (struct hit){{a->at.x + contact.spot.x, a->at.y + contact.spot.y},
                         {a->collision_index, b->collision_index}};
    a->last_partner = pair.second + 1;
    return true;
}

static bool collide_all(struct collider *collider, const pair_array *pairs, int pass)
{
    bool turned = false;
    for (size_t i = 0; i < pairs->count; i++)
        turned |= collide(collider, pairs->items[i], pass);
    return turned;
}

static bool gather(struct collider *collider)
{
    collider->bodies.count = 0;
    for (size_t collision_index = 0; collision_index < collider->group_count; collision_index++) {
        struct layer *layer = collider->groups[collision_index];
        if (layer->resting)
            continue;
        if (!array_reserve(&collider->bodies, collider->bodies.count + group_count(layer)))
            return false;
        group_list_bodies(layer, &collider->bodies);
    }
    return array_reserve(&collider->hits, 2 * collider->bodies.count);
}

bool collider_tick(struct collider *collider)
{
    body_array *bodies = &collider->bodies;
    collider->hits.count = 0;
    if (!gather(collider))
        return true; /* without memory, they pass through each other for a tick */
    bool moves = false;
    for (size_t i = 0; i < bodies->count; i++) {
        struct body *body = &bodies->items[i];
        look_ahead(collider, body);
        body->is_wall = body->velocity[0] == 0 && body->velocity[1] == 0;
        moves |= !body->is_wall;
    }
    if (!moves || !neighbours_find(&collider->neighbours, bodies, collider->collision_mask))
        return moves;

    bool turned = true;
    for (int pass = 1; turned && pass <= LAST_PASS; pass++) {
        turned = pass <= LAST_FREE_PASS && collide_all(collider, &collider->neighbours.pairs, pass);
        turned |= collide_all(collider, &collider->neighbours.wall_pairs, pass);
    }
    for (size_t i = 0; i < bodies->count; i++)
        if (bodies->items[i].turned_in_pass)
            group_steer(collider->groups[bodies->items[i].collision_index], &bodies->items[i]);
    return true;
}
