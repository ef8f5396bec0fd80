/* A scene as plain data. A world only reads its plan, which must outlive it. */
#pragma once

#include "base/draw_list.h"
#include "engine/action.h"
#include "engine/animation.h"
#include "engine/motion.h"
#include "engine/tween_plan.h"

#define MAX_SPRITES 2000000
#define MAX_BURST_PARTICLES 2000000
#define MAX_ANIMS 16384
#define MAX_COLLIDING_GROUPS 64
#define MAX_SCALE 1000

/* The animation that a sprite or a particle plays from one image. */
struct sprite_anim {
    struct animation animation; /* its picture indexes are relative to first_picture */
    uint32_t first_picture;
    struct size size; /* of the largest frame */
};

/* A range from which speeds are drawn at random. */
struct speed_range {
    int32_t low, high;
    struct speed_unit unit;
};

struct placement {
    fixed offset[2];
    uint8_t anchor[2]; /* 0 for left or top, 1 for the centre, 2 for right or bottom */
    bool random;
};

struct layer_plan {
    const struct layer_ops *ops;
    const void *data;   /* the plan type in the header of those ops, such as a struct group_plan */
    uint32_t order;     /* in the file, among layers, timers and tweens */
    uint64_t name_hash; /* part of the seed of the layer's random numbers */
    struct placement placement;
    bool visible;
    fixed opacity;
    color tint;
    fixed scale[2];
    fixed angle; /* degrees clockwise */
    flicks fade_in, fade_out;
    bool is_tweened[PROPERTY_COUNT]; /* a [tween] sets this property */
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

/* The `order` fields of the layers, timers and tweens together count from 0, without gaps. */
struct plan {
    struct size size;
    color background;
    struct ratio time_scale;
    uint64_t seed;
    const struct layer_plan *layers;
    size_t layer_count;
    const struct timer_plan *timers;
    size_t timer_count;
    const struct tween_plan *tweens;
    size_t tween_count;
};
