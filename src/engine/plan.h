/* A scene as plain data. A world only reads its plan, which must outlive it. */
#pragma once

#include "base/draw_list.h"
#include "engine/action.h"
#include "engine/animation.h"
#include "engine/motion.h"

#define MAX_SPRITES 2000000
#define MAX_ANIMS 16384
#define MAX_COLLIDING_GROUPS 64

/* One way for a sprite to look. */
struct sprite_anim {
    struct animation animation; /* its frames count from first_picture */
    uint32_t first_picture;
    struct size size; /* of the largest frame */
};

/* On each axis, any speed from `low` to `high`, with either sign. */
struct speed_range {
    int32_t low, high;
    struct speed_unit unit;
};

struct placement {
    fixed offset[2];
    uint8_t anchor[2]; /* in halves of a side: 0, 1 or 2 */
    bool random;
};

struct layer_plan {
    const struct layer_ops *ops;
    const void *data;   /* the plan type in the header of those ops, such as a struct group_plan */
    uint32_t order;     /* in the file, among layers and timers */
    uint64_t name_hash; /* tells its random numbers from other layers' */
    struct placement placement;
    bool visible;
    fixed opacity;
    color tint;
    flicks fade_in, fade_out;
};

enum timer_kind {
    TIMER_EVERY,
    TIMER_AFTER,
    TIMER_IDLE,
};

struct timer_plan {
    const char *name;
    enum timer_kind kind;
    uint32_t order;
    struct ratio interval; /* in flicks */
    bool running;
    struct action_list actions;
};

/* The orders of its layers and timers are the numbers from 0, each once. */
struct plan {
    struct size size;
    color background;
    struct ratio time_scale;
    uint64_t seed;
    const struct layer_plan *layers;
    size_t layer_count;
    const struct timer_plan *timers;
    size_t timer_count;
};
