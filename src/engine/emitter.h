/*
 * A layer of particles. No particle is stored: each one's position is computed from its number and
 * its age, so a jump in time costs nothing.
 */
#pragma once

#include "engine/layer.h"

struct emitter_plan {
    struct picture *const *pictures;
    size_t picture_count;
    const struct sprite_anim *anim;
    struct ratio rate; /* particles a second */
    flicks life;
    struct speed_range speed;
    int64_t gravity; /* in 1/65536 px/s², downward */
    int32_t max;     /* the most particles that its bursts can have at once */
};

/* The number of particles that the rate keeps alive. */
static inline int64_t emitter_stream_size(const struct emitter_plan *plan)
{
    return mul_div_ceil(plan->life, plan->rate.num, plan->rate.den * FLICKS_PER_SECOND);
}

extern const struct layer_ops emitter_ops;

/*
 * Emits `count` particles at once, or as many as the plan's `max` and MAX_BURST_PARTICLES allow.
 * They start at `centre`, in the coordinates of the layer's parent, or if that is NULL at the
 * layer's position. False if memory ran out.
 */
bool emitter_burst(struct layer *layer, int64_t count, const struct point *centre);
