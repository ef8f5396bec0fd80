/* A scene as plain data. A world only reads its plan, which must outlive it. */
#pragma once

#include "base/draw_list.h"
#include "engine/action.h"
#include "engine/animation.h"
#include "engine/live_value.h"
#include "engine/motion.h"
#include "engine/tween_plan.h"
#include "engine/voices.h"

#define MAX_SPRITES 2000000
#define MAX_BURST_PARTICLES 2000000
#define MAX_ANIMS 16384
#define MAX_COLLIDING_GROUPS 64
#define MAX_CONTAINER_DEPTH (MAX_MASK_DEPTH - 1)
#define MAX_SCALE 1000

/* The animation that a sprite or a particle plays from one image. */
struct sprite_anim {
    struct animation animation; /* its picture indexes are relative to first_picture */
    uint32_t first_picture;
    struct size size;             /* of the largest frame */
    const struct image_use *live; /* if it is not NULL, the above is one empty frame */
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

/* The point that stays in place when a picture is scaled or turned. All zeros is the centre. */
struct pivot {
    int8_t side[2]; /* -1 for left or top, 0 for the centre, 1 for right or bottom */
    fixed offset[2];
};

/* With this divisor, 360 degrees times the flicks of a second still fit in 64 bits. */
#define MAX_SPIN_DIVISOR 30000000

/* A range of speeds, in 1/divisor degrees a second. All zeros is no spin. */
struct spin_range {
    int64_t low, high, divisor;
};

enum flip {
    FLIP_OFF = 0,
    FLIP_X = 1,
    FLIP_Y = 2,
    FLIP_BOTH = FLIP_X | FLIP_Y,
    FLIP_AUTO = 4, /* FLIP_X while moving left */
};

/* What a layer takes from its container, unless it has a key of its own. */
struct layer_style {
    int blend;    /* an enum blend */
    int filter;   /* an enum filter */
    int subpixel; /* 0 or 1 */
};

struct layer_plan {
    const struct layer_ops *ops;
    const void *data;   /* the plan type in the header of those ops, such as a struct group_plan */
    uint32_t order;     /* in the file, among layers, timers, tweens and providers */
    uint64_t name_hash; /* part of the seed of the layer's random numbers */
    const struct layer_plan *parent; /* a container among the same plan's layers, or NULL */
    struct placement placement;
    bool visible;
    const struct condition *when; /* or NULL */
    fixed opacity;
    color tint;
    fixed scale[2];
    fixed angle;          /* degrees clockwise */
    int64_t angle_spread; /* each instance turns further by a random angle up to this */
    struct spin_range spin;
    struct pivot pivot;
    int flip; /* an enum flip */
    struct layer_style style;
    struct action_list on_tap;
    flicks fade_in, fade_out;
    bool is_tweened[PROPERTY_COUNT]; /* a [tween] sets this property */
};

static inline bool layer_plan_spins(const struct layer_plan *layer)
{
    return layer->spin.low != 0 || layer->spin.high != 0;
}

struct container_plan {
    struct size size; /* empty for that of its parent */
    bool clip, modal;
};

/* The size of a container, or for NULL that of the scene. */
static inline struct size container_size(const struct layer_plan *container, struct size scene)
{
    for (; container; container = container->parent) {
        const struct container_plan *plan = container->data;
        if (plan->size.width > 0)
            return plan->size;
    }
    return scene;
}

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
    struct action_list on_wake; /* for the first input after an idle timer has fired */
};

struct provider_plan {
    const struct provider_ops *ops;
    const void *data; /* the plan type in the header of those ops, such as a struct variable_plan */
    const char *name;
    uint32_t order;
    struct action_list on_change;
};

/* The `order` fields of the layers, timers, tweens and providers count from 0, without gaps. */
struct plan {
    struct size size;
    color background;
    struct ratio time_scale;
    bool uses_wall_time;
    bool has_sound; /* so the sound device is made ready before the first voice */
    uint64_t seed;
    _Atomic uint64_t *account; /* the bytes of the scene's pictures */
    const struct layer_plan *layers;
    size_t layer_count;
    const struct timer_plan *timers;
    size_t timer_count;
    const struct tween_plan *tweens;
    size_t tween_count;
    const struct provider_plan *providers;
    size_t provider_count;
    const struct voice_plan *sounds;
    size_t sound_count;
    const struct live_image_plan *live_images; /* a list */
    uint32_t live_image_count;
    const struct value_watcher *const *watchers; /* by the id of a live value */
    size_t resolver_count;                       /* of its actions */
};
