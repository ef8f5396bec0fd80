/*
 * The base of every kind of layer: its age, its visibility and fades, and its table of functions.
 */
#pragma once

#include "base/draw_list.h"
#include "engine/change_queue.h"
#include "engine/content.h"
#include "engine/effect_queue.h"
#include "engine/plan.h"
#include "engine/track.h"
#include "engine/wall_time.h"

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
    struct wall_time wall;
    int64_t wall_steady_until; /* the Unix time at which a clock that was last drawn changes */
    bool skips_fades;          /* while schedules set the state in which the scene starts */
    uint64_t seed;
    int64_t sprite_count;
    struct burst_budget bursts;
    struct layer **layers;      /* as in the plan */
    struct layer *first, *last; /* in drawing order */
    const struct tween_plan *tweens;
    struct live_value **values;   /* by their ids; NULL for a layer that has none */
    struct text_buffer *operands; /* two, in which conditions compare values */
    struct change_queue changes;
    struct effect_queue effects;
    struct content_slots slots;
    struct voices voices;
    struct live_image *images; /* by their index in the plan */
    size_t image_count;
    int enter_depth; /* the inputs whose `on-enter` is running */
    /* While the actions of a collision, a tap or a sprite's end run: where that happened. */
    struct point event_position;
    struct layer *event_container; /* whose children have those coordinates; NULL for the scene */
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
struct list_builder;
struct video;

/* The functions of one kind of layer. Only `draw` is required. Times are ages of the layer. */
struct layer_ops {
    size_t struct_size; /* of the kind's own struct, which begins with a struct layer */
    bool parts_overlap; /* so a tween of its opacity needs a mask to fade it as one picture */
    bool taps_items;    /* a tap must hit one of its pictures, not only its box */
    bool (*init)(struct layer *layer);
    void (*finish)(struct layer *layer);
    /* Lowers *steady_until to the age at which its picture will next change. */
    bool (*draw)(struct layer *layer, struct list_builder *builder, flicks *steady_until);
    flicks (*next_event)(const struct layer *layer);
    /* Handles the next event, and returns the actions to run. */
    struct action_list (*fire)(struct layer *layer);
    /*
     * Gets each phase of a touch that began on the layer, and returns the actions to run. `inside`
     * says whether the touch is still on it, and is false for TOUCH_CANCEL.
     */
    struct action_list (*touch)(struct layer *layer, enum touch_phase phase, bool inside);
    /* For `next` (1) and `previous` (-1). The events of the layer are then scheduled again. */
    void (*step)(struct layer *layer, int direction);
    /* For `play`, from the start, and `stop`. The events of the layer are then scheduled again. */
    void (*set_playing)(struct layer *layer, bool playing);
    /* Called when `hidden` has changed. */
    void (*hidden_changed)(struct layer *layer);
    /* Requests content. It is called at least once before each frame, also while hidden. */
    void (*update)(struct layer *layer);
    /* Calls video_request() for each of its videos, after `update`. */
    void (*request_videos)(struct layer *layer, struct video **list);
    /* A slot has an answer, or a failure. The events of the layer are then scheduled again. */
    void (*content_arrived)(struct layer *layer, struct content_slot *slot);
    /* A live image has new pictures. The events of the layer are then scheduled again. */
    void (*image_changed)(struct layer *layer, const struct live_image *image);
    /* The value that `{NAME.KEY}` reads. scene/value_names.c lists the keys of each kind. */
    struct live_value *(*value)(struct layer *layer);
    /*
     * Called when a value given to layer_watch_values() may have changed, and once at the start.
     * The events of the layer are then scheduled again.
     */
    void (*values_changed)(struct layer *layer);
    /* Called when the refresh rate has changed. */
    void (*period_changed)(struct layer *layer);
    /* After a resize, copies run-time state from the same layer of the old world. */
    void (*copy_state)(struct layer *layer, struct layer *old);
};

/* A layer's place among the others. Each pointer is NULL if there is no such layer. */
struct layer_node {
    struct layer *parent, *first_child, *next_sibling;
    struct layer *below; /* the layer before it in drawing order */
    uint32_t owner;      /* for draw_batch_id() */
};

struct layer {
    const struct layer_ops *ops;
    const struct layer_plan *plan;
    struct layer_context *context;
    struct layer_node tree;
    struct size parent_size; /* of its container, or of the scene */

    bool shown;                   /* visible or fading in */
    bool hidden;                  /* it or a container of it has faded out; it does not age */
    struct instant age_or_offset; /* while hidden its age, else the total time that it was hidden */
    flicks fade_start;            /* an age */
    fixed fade_from;

    bool when_holds; /* when it was last tested */
    bool is_queued;  /* in the change queue */
    struct layer *next_queued;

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

/*
 * The scene time until which its opacity, its scale or its tint's alpha stays 0. That is 0 if none
 * does, and may be NEVER. The properties must be up to date.
 */
flicks layer_invisible_until(const struct layer *layer);

/* The sign of the speed along x at which a tween or `move` is taking the layer. */
int layer_direction(const struct layer *layer);

/* Shows or hides the layer, with its fade. That may move the next events of all its descendants. */
void layer_show(struct layer *layer, bool shown);
/* The same with no fade. */
void layer_show_at_once(struct layer *layer, bool shown);
bool layer_is_fading(const struct layer *layer);

/* The scene time of its next event, and the handling of that. */
flicks layer_next_event(const struct layer *layer);
struct action_list layer_fire(struct layer *layer);

/* The scene time at which a layer that is not hidden reaches an age. */
flicks layer_time_at_age(const struct layer *layer, flicks age);

/* The functions below are for the kinds of layer. The age is the scene time spent not hidden. */
static inline struct instant layer_age(const struct layer *layer)
{
    return layer->hidden ? layer->age_or_offset
                         : clock_elapsed_since(&layer->context->clock, layer->age_or_offset);
}

/* The seed of the layer's random numbers. */
uint64_t layer_seed(const struct layer *layer);

/* The left or top edge of a box with this extent, placed by the anchor and the `position` key. */
int64_t layer_fine_position(const struct layer *layer, int axis, int64_t extent);

/* The same, limited to the range of a `fixed`. */
fixed layer_position(const struct layer *layer, int axis, int extent);

/* How far a fade has come, from 0 to FIXED_ONE. */
fixed fade_progress(flicks passed, flicks duration);

/* The opacity for draw items: the layer's own, times its fade or `cap`, whichever is less. */
uint8_t layer_opacity(const struct layer *layer, fixed cap);

/* The area, or if it is empty the whole of the layer's parent. */
struct rect layer_area(const struct layer *layer, struct rect area);
