/*
 * Makes groups bounce off each other, on a fixed tick of scene time. Between ticks the sprites move
 * as any others do.
 *
 * A tick copies the sprites to bodies, finds the pairs that are near each other (neighbours.h),
 * works out their bounces (solver.h), gives the sprites their new velocities, and reports the hits.
 * Any of these phases stops at the work limit, and goes on in the next call with the same result.
 *
 * Scene time stands still until the tick has ended, but the world can be drawn and acted on. The
 * tick ignores sprites that are added meanwhile, and leaves alone those that are removed.
 */
#pragma once

#include "base/arena.h"
#include "engine/group_bodies.h"
#include "engine/solver.h"

struct collider {
    struct layer_context *context;
    struct colliding_group groups[MAX_COLLIDING_GROUPS]; /* by collision_index */
    uint64_t collision_masks[MAX_COLLIDING_GROUPS];
    struct group_motion motions[MAX_COLLIDING_GROUPS]; /* in this tick */
    size_t group_count;
    struct arena arena; /* holds the pixel masks */
    int ticks_per_second;
    flicks not_before; /* the next tick is the first at or after this scene time */
    bool asleep;       /* no body moved in the last tick, and no action has come since */

    enum collider_phase {
        COLLIDER_BETWEEN_TICKS,
        COLLIDER_READING,
        COLLIDER_SEARCHING,
        COLLIDER_SOLVING,
        COLLIDER_APPLYING,
        COLLIDER_REPORTING,
    } phase;
    size_t next_group, next; /* the group, and the sprite, body or hit, at which it goes on */
    bool has_moving_body;
    body_array bodies;
    struct neighbours neighbours;
    struct solver solver;
    hit_array hits;
};

/* Finds the colliding groups among the context's layers. False if memory ran out. */
bool collider_init(struct collider *collider, struct layer_context *context, size_t layer_count);
void collider_finish(struct collider *collider);

/* The scene time of the tick under way, or else of the next one; NEVER while nothing can move. */
flicks collider_next_tick(const struct collider *collider);

/* To be called after anything that may have set a sprite moving. */
void collider_wake(struct collider *collider);

static inline bool collider_is_in_tick(const struct collider *collider)
{
    return collider->phase != COLLIDER_BETWEEN_TICKS;
}

/*
 * Starts or continues the tick that is due now, up to its next hit. False if the tick has ended or
 * the work limit is reached.
 */
bool collider_resume(struct collider *collider, struct hit *hit, int64_t *work);

/*
 * For a relayout, before the layers are copied. If the old tick has changed no sprite yet, the new
 * collider will start it again. Otherwise its sprites are all updated now, and its hits carry over.
 */
void collider_copy_state(struct collider *collider, struct collider *old);
