/*
 * A layer of particles. None is stored: the nth of the steady stream, or of a burst, is worked out
 * from its number and its age. So a jump in time costs nothing.
 */
#pragma once

#include "engine/layer.h"

struct emitter_plan {
    struct picture *const *pictures;
    size_t picture_count;
    const struct sprite_anim *anim;
    struct ratio rate; /* a second */
    flicks life;
    struct speed_range speed;
    int64_t gravity; /* in 1/65536 px/s², downward */
    int32_t max;     /* alive in bursts at once */
};

/* How many particles its rate keeps alive. */
static inline int64_t emitter_stream_size(const struct emitter_plan *plan)
{
    return mul_div_ceil(plan->life, plan->rate.num, plan->rate.den * FLICKS_PER_SECOND);
}

extern const struct layer_ops emitter_ops;

/* At the spot, or if that is NULL at the layer's own place. False if memory ran out. */
bool emitter_burst(struct layer *layer, int64_t count, const struct point *spot);
