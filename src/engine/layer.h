/* What every kind of layer has: an age of its own, and a way of coming and going. */
#pragma once

#include "base/draw_list.h"
#include "engine/plan.h"

/* The particles of all bursts in a world, which emitter.c keeps within MAX_BURST_PARTICLES. */
struct burst_budget {
    int64_t particles;
    flicks exact_at;          /* the last scene time at which all ended bursts were subtracted */
    struct emitter *emitters; /* a linked list */
};

/* What the layers of a world share. */
struct layer_context {
    struct size size;
    struct world_clock clock;
    uint64_t seed;
    int64_t sprite_count;
    struct burst_budget bursts;
    struct layer **layers; /* as in the plan */
    /* Where the hit, the tap or the end happened whose actions are being done. */
    struct point event_position;
    bool has_event_position;
};

/* What a finger, or a mouse with its button held, is doing. */
enum touch_phase {
    TOUCH_DOWN,
    TOUCH_MOVE,
    TOUCH_UP,
    TOUCH_CANCEL,
};

struct layer;

/* Only `draw` is required. Times are the layer's ages. */
struct layer_ops {
    size_t struct_size; /* of the kind's own struct, which begins with a struct layer */
    bool (*init)(struct layer *layer);
    void (*finish)(struct layer *layer);
    /* Lowers *steady_until to the age at which it will look different. */
    bool (*draw)(struct layer *layer, struct draw_list *list, flicks *steady_until);
    flicks (*next_event)(const struct layer *layer);
    /* Makes the next event happen, and returns what that sets off. */
    struct action_list (*fire)(struct layer *layer);
    /* Whether it takes a finger that comes down. If so it gets the other phases too. */
    bool (*touch)(struct layer *layer, enum touch_phase phase, struct point at,
                  struct action_list *actions);
    /* The refresh rate has changed. */
    void (*retime)(struct layer *layer);
    /* Takes over what has happened to its like in a scene of another size. */
    void (*copy_state)(struct layer *layer, struct layer *old);
};

struct layer {
    const struct layer_ops *ops;
    const struct layer_plan *plan;
    struct layer_context *context;

    bool shown;                   /* or on its way there */
    bool hidden;                  /* fully hidden */
    struct instant age_or_offset; /* how long it has rested, or while it rests its age */
    flicks fade_start;
    fixed fade_from;
};

struct layer *layer_create(const struct layer_plan *plan, struct layer_context *context);
void layer_destroy(struct layer *layer);

void layer_copy_state(struct layer *layer, struct layer *old);

/* These take and give scene times. */
void layer_show(struct layer *layer, bool shown);
flicks layer_next_event(const struct layer *layer);
struct action_list layer_fire(struct layer *layer);
bool layer_draw(struct layer *layer, struct draw_list *list, flicks *steady_until);

/* For the kinds of layer. */
struct instant layer_age(const struct layer *layer);

/* The start of its own stream of random numbers. */
uint64_t layer_seed(const struct layer *layer);

/* Where the top left of something with this extent goes on an axis, by anchor and position. */
fixed layer_position(const struct layer *layer, int axis, int extent);

/* How far a fade has come, from 0 to FIXED_ONE. */
fixed fade_progress(flicks passed, flicks duration);

/* The opacity for draw items: the layer's own, times its fade or `cap`, whichever is less. */
uint8_t layer_opacity(const struct layer *layer, fixed cap);

/* A batch with the layer's tint, clipped to the scene. */
struct draw_batch layer_batch(const struct layer *layer, struct picture *const *pictures,
                              size_t picture_count);

/* The area of a moving layer, and what of the scene it may draw on. An axis at rest is free. */
struct rect layer_area(const struct layer *layer, struct rect area);
struct rect layer_clip(const struct layer *layer, struct rect area, const bool moves[2]);
