/* A sprite as collisions see it, for the length of one tick. */
#pragma once

#include "engine/layer.h"

struct body {
    const struct picture *picture;
    fixed place[2];
    int64_t velocity[2];   /* in 1/65536 px/s */
    struct point at, next; /* where it is drawn now, and will be at the next tick */
    uint32_t sprite;
    uint32_t last_partner;   /* an index plus one */
    uint8_t collision_index; /* which of the colliding groups it is of */
    uint8_t turned_in_pass;  /* the last pass that changed its velocity, from 1; or 0 */
    bool is_wall;            /* it was at rest when the tick began */
};

typedef ARRAY(struct body) body_array;

/* Appends a group's living sprites. There must be room. */
void group_list_bodies(struct layer *layer, body_array *bodies);

/* Sends a sprite on from where it is, at its body's velocity. */
void group_steer(struct layer *layer, const struct body *body);
