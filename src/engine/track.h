/* The course of one property of one layer, as a function of scene time. */
#pragma once

#include "engine/tween_plan.h"

#define NO_TWEEN UINT32_MAX

/* A tween that starts, or a `move`, replaces the track. That is how the later one wins. */
struct track {
    bool is_set;    /* otherwise the property has the value of the layer's key */
    uint32_t tween; /* the index of the tween that has the stops between, or NO_TWEEN */
    union property_value first, last;
    fixed origin[2]; /* is added to the tween's stops */
    flicks start;    /* of the first pass; until then the value is `first` */
    struct tween_timing timing;
};

/* A track that keeps one value. */
struct track track_holding(union property_value value);

/* The value of one of a tween's stops on this track. */
union property_value track_stop(const struct track *track, const struct tween_stops *stops,
                                uint32_t index);

/* Whether a loop goes back to its first stop, or a pass of no time happens, in (from, to]. */
bool track_jumps(const struct track *track, flicks from, flicks to);

/*
 * The value at a scene time. `tweens` are those of the plan. Lowers *steady_until to the time until
 * which that value holds, or to 0 if it is changing.
 */
union property_value track_value(const struct track *track, enum property property,
                                 const struct tween_plan *tweens, flicks now, flicks *steady_until);
