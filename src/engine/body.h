/* A body is the copy of a sprite that one collision tick works on. */
#pragma once

#include <stdlib.h>

#include "base/array.h"
#include "base/fixed.h"
#include "engine/pixel_mask.h"

/* How a tween or `move` carries all the bodies of one group during a tick. */
struct group_motion {
    struct point step;   /* in whole pixels, as the group is drawn */
    int64_t velocity[2]; /* in 1/65536 px/s */
};

struct body {
    const struct pixel_mask *mask;
    fixed position[2];
    int64_t velocity[2];     /* in 1/65536 px/s, without its group's motion */
    struct point at, next;   /* the pixel that it is drawn at now, and at the next tick */
    uint32_t sprite;         /* its index in its group */
    uint32_t last_partner;   /* the index of the body that it last bounced off, plus one; or 0 */
    uint8_t group;           /* its group's collision_index */
    uint8_t bounced_in_pass; /* the last pass that changed its velocity, from 1; or 0 */
    bool is_wall;            /* it was at rest in its group when the tick began */
};

typedef ARRAY(struct body) body_array;

/* Sets `at` and `next` from the position and the velocity. */
static inline void body_predict(struct body *body, int ticks_per_second)
{
    int next[2];
    for (int axis = 0; axis < 2; axis++)
        next[axis] = fixed_round(clamp64(
            body->position[axis] + body->velocity[axis] / ticks_per_second, INT32_MIN, INT32_MAX));
    body->at = (struct point){fixed_round(body->position[0]), fixed_round(body->position[1])};
    body->next = (struct point){next[0], next[1]};
}

/* Adds the step of its group to the prediction. */
static inline void body_carry(struct body *body, struct point step)
{
    body->next.x += step.x;
    body->next.y += step.y;
}

/* The pixels that it moves in this tick, along its faster axis. */
static inline int body_travel(const struct body *body)
{
    return max64(abs(body->next.x - body->at.x), abs(body->next.y - body->at.y));
}

/* Its box in the scene, grown by `margin` on every side. */
static inline struct rect body_box(const struct body *body, int margin)
{
    struct rect box = body->mask->box;
    return (struct rect){body->at.x + box.x - margin, body->at.y + box.y - margin,
                         box.width + 2 * margin, box.height + 2 * margin};
}
