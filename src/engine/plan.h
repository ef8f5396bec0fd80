/* A scene as plain data. A world only reads its plan, which must outlive it. */
#pragma once

#include "base/draw_list.h"
#include "base/tile_map.h"
#include "engine/action.h"
#include "engine/animation.h"
#include "engine/motion.h"
#include "engine/tile_path.h"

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
    struct pace pace;
};

struct group_plan {
    struct picture *const *pictures;
    size_t picture_count;
    const struct sprite_anim *anims; /* sprites take them in turn */
    size_t anim_count;

    int32_t count; /* the scene starts with these */
    int32_t extra; /* and these are added at once */
    int32_t min, max;

    /* A pace with a zero divisor marks the one that was not given. */
    struct velocity velocity;
    struct speed_range speed;
    enum edge edge;
    struct rect area; /* empty for the whole scene */
    struct tile_path path;
    struct action_list on_end, on_tap, on_hit;
    /* The groups that collide are numbered from 0. It has a bit for each that it bounces off. */
    uint64_t collision_mask;
    uint8_t collision_index;
};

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

/* Column c starts at floor(c * size.width / cells.width), and likewise for rows. */
struct map_plan {
    struct tile_map *tiles;
    struct size cells; /* columns and rows */
    struct size size;  /* of the whole map as it is drawn, in pixels */
    struct velocity velocity;
};

struct text_plan {
    struct rendered_text *rendered;
    struct velocity velocity;
    enum edge edge;
    struct rect area; /* empty for the whole scene */
};

/* The face and the label are centred in its box. */
struct button_plan {
    struct size size, face_size;
    struct picture *const *faces; /* at rest, and if there is a second, pressed */
    size_t face_count;
    const struct rendered_text *label; /* or NULL */
    struct action_list actions;
};

enum layer_kind {
    LAYER_GROUP,
    LAYER_TEXT,
    LAYER_MAP,
    LAYER_BUTTON,
    LAYER_EMITTER,
};

struct placement {
    fixed offset[2];
    uint8_t anchor[2]; /* in halves of a side: 0, 1 or 2 */
    bool random;
};

struct layer_plan {
    enum layer_kind kind;
    uint32_t order;  /* in the file, among layers and timers */
    uint64_t stream; /* tells its random numbers from other layers' */
    struct placement placement;
    bool visible;
    fixed opacity;
    color tint;
    flicks fade_in, fade_out;
    union {
        struct group_plan group;
        struct text_plan text;
        struct map_plan map;
        struct button_plan button;
        struct emitter_plan emitter;
    };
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
