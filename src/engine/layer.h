/*
 * The base of every kind of layer: its age, its visibility and fades, and its table of functions.
 */
#pragma once

#include "base/draw_list.h"
#include "engine/plan.h"
#include "engine/track.h"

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
    const struct tween_plan *tweens;
    /* While the actions of a collision, a tap or a sprite's end run: where that happened. */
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

/* What a tween can change. Each starts as the key of the same name. */
struct layer_properties {
    fixed position[2];
    fixed scale[2];
    fixed angle;
    fixed opacity;
    color tint;
};

struct layer;

/* The functions of one kind of layer. Only `draw` is required. Times are ages of the layer. */
struct layer_ops {
    size_t struct_size; /* of the kind's own struct, which begins with a struct layer */
    bool (*init)(struct layer *layer);
    void (*finish)(struct layer *layer);
    /* Lowers *steady_until to the age at which its picture will next change. */
    bool (*draw)(struct layer *layer, struct draw_list *list, flicks *steady_until);
    flicks (*next_event)(const struct layer *layer);
    /* Handles the next event, and returns the actions to run. */
    struct action_list (*fire)(struct layer *layer);
    /*
     * Returns whether it accepts a TOUCH_DOWN. If so, it gets the later phases of that touch too.
     */
    bool (*touch)(struct layer *layer, enum touch_phase phase, struct point at,
                  struct action_list *actions);
    /* Called when the refresh rate has changed. */
    void (*period_changed)(struct layer *layer);
    /* After a resize, copies run-time state from the same layer of the old world. */
    void (*copy_state)(struct layer *layer, struct layer *old);
};

struct layer {
    const struct layer_ops *ops;
    const struct layer_plan *plan;
    struct layer_context *context;

    bool shown;                   /* visible or fading in */
    bool hidden;                  /* it has faded out; its age does not advance */
    struct instant age_or_offset; /* while hidden its age, else the total time that it was hidden */
    flicks fade_start;
    fixed fade_from;

    struct track tracks[PROPERTY_COUNT];
    struct layer_properties properties; /* as of the last layer_update_properties() */
};

struct layer *layer_create(const struct layer_plan *plan, struct layer_context *context);
void layer_destroy(struct layer *layer);

void layer_copy_state(struct layer *layer, struct layer *old);

/*
 * Brings `properties` to the present. Returns the scene time until which they stay the same, which
 * is 0 if they are changing, and may be NEVER.
 */
flicks layer_update_properties(struct layer *layer);

/* The present value of one property. Lowers *steady_until to the time described above. */
union property_value layer_property(const struct layer *layer, enum property property,
                                    flicks *steady_until);

/* These four work in scene time, not in ages. */
void layer_show(struct layer *layer, bool shown);
flicks layer_next_event(const struct layer *layer);
struct action_list layer_fire(struct layer *layer);
bool layer_draw(struct layer *layer, struct draw_list *list, flicks *steady_until);

/* The functions below are for the kinds of layer. The age is the scene time spent not hidden. */
struct instant layer_age(const struct layer *layer);

/* The seed of the layer's random numbers. */
uint64_t layer_seed(const struct layer *layer);

/* The left or top edge of a box with this extent, placed by the anchor and the position. */
fixed layer_position(const struct layer *layer, int axis, int extent);

/* How far a fade has come, from 0 to FIXED_ONE. */
fixed fade_progress(flicks passed, flicks duration);

/* The opacity for draw items: the layer's own, times its fade or `cap`, whichever is less. */
uint8_t layer_opacity(const struct layer *layer, fixed cap);

/* A batch with the layer's tint, clipped to the scene. */
struct draw_batch layer_batch(const struct layer *layer, struct picture *const *pictures,
                              size_t picture_count);

/* The area, or the whole scene if it is empty. */
struct rect layer_area(const struct layer *layer, struct rect area);

/* The scene, cut to the area on each axis along which the layer moves. */
struct rect layer_clip(const struct layer *layer, struct rect area, const bool moves[2]);
