/* A [tween] section as plain data. */
#pragma once

#include "base/bitmap.h"
#include "base/fixed.h"
#include "base/integer.h"
#include "engine/action.h"
#include "engine/easing.h"

/* The fields of struct layer_properties. */
enum property {
    PROPERTY_POSITION,
    PROPERTY_SCALE,
    PROPERTY_ANGLE,
    PROPERTY_OPACITY,
    PROPERTY_TINT,
    PROPERTY_COUNT,
};

union property_value {
    fixed numbers[2]; /* an angle or an opacity uses only the first, and the second is 0 */
    color tint;
};

/* The values that one property goes through. A leg is the way from one stop to the next. */
struct tween_stops {
    const union property_value *values;
    uint32_t count;    /* at least 2, or 0 if the tween does not set the property */
    bool from_present; /* the property's value at the start takes the place of values[0] */
    bool is_offset;    /* positions count from each layer's own `position` key */
};

enum tween_loop {
    TWEEN_LOOP_OFF,
    TWEEN_LOOP_ON,
    TWEEN_LOOP_PINGPONG,
};

struct tween_timing {
    struct ratio pass_time; /* in flicks; above 0 if it loops */
    int ease;               /* an enum ease, for each leg */
    int loop;               /* an enum tween_loop */
};

struct tween_plan {
    uint32_t order;
    const uint32_t *layers; /* indexes into the plan's layers; at least one, and none twice */
    size_t layer_count;
    struct tween_stops stops[PROPERTY_COUNT];
    struct tween_timing timing;
    flicks delay, stagger;
    bool running;
    struct action_list on_end;
};
