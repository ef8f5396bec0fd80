/*
 * Writes one layer's part of a draw list. A layer gives pictures in its own coordinates, and the
 * builder applies the layer's transform and all that comes from its containers. It writes plain
 * items and clips wherever whole pixels can express the result.
 */
#pragma once

#include "engine/layer_transform.h"

/* What applies to everything that is drawn next. A copy of it can be assigned back. */
struct draw_state {
    struct transform transform; /* from the present coordinates to the scene's */
    struct rect clip;           /* in the scene */
    uint32_t mask;              /* as in a batch */
    int mask_depth;
    uint32_t tint; /* 0xRRGGBB */
    bool changing; /* the layer or a container of it is fading, moving or turning as a whole */
};

struct list_builder {
    struct layer *layer;
    struct draw_list *list;
    const struct draw_state *parent;
    struct draw_state state;
    uint32_t mask_count; /* of this layer */
    bool spins;          /* it has drawn an instance that spins */
    uint8_t opacity;     /* for the items of an instance, from builder_enter_instance() on */

    /* The instance that takes taps, and the state in which its top left is (0, 0). */
    struct size instance_size;
    struct draw_state instance_state;

    /* The open batch */
    struct draw_item *items;
    struct transform *transforms; /* NULL if the batch is not transformed */
    size_t count;
    struct point offset; /* without transforms, from the present coordinates to the scene's */
};

/* The state of a layer that has no parent. */
struct draw_state draw_state_of_scene(struct size size);

/* Whether nothing that is drawn in this state can be seen. */
bool draw_state_is_empty(const struct draw_state *state);

/* Starts in the layer's coordinates. The layer's properties must be up to date. */
void builder_init(struct list_builder *builder, struct layer *layer, struct draw_list *list,
                  const struct draw_state *parent);

/* The functions that return a bool return false if memory ran out. */

/* Changes to the coordinates of the layer's only instance. */
bool builder_enter_instance(struct list_builder *builder, const struct instance *instance);

/* Changes to coordinates whose (0, 0) is at this point. */
void builder_translate(struct list_builder *builder, struct fine_point origin);

/* A rectangle in the present coordinates around all that can be seen. */
struct rect builder_visible(const struct list_builder *builder);

/* Cuts the open batch and all later ones to a rectangle in the present coordinates. */
bool builder_clip(struct list_builder *builder, struct rect rect);

/* The same, but only on the chosen axes. */
bool builder_clip_axes(struct list_builder *builder, struct rect rect, const bool axes[2]);

/* The same for the box of the layer's parent, from any coordinates. */
bool builder_clip_to_parent(struct list_builder *builder, const bool axes[2]);

/* Fades all later batches as one picture. A clip that the layer has just set shares the mask. */
bool builder_fade(struct list_builder *builder, uint8_t opacity);

/* Opens a batch for at most `max_items` parts of an instance. */
bool builder_begin(struct list_builder *builder, struct picture *const *pictures,
                   size_t picture_count, size_t max_items);

/* The same, but the items may overlap. They are added up, and the sum is blended once. */
bool builder_begin_sum(struct list_builder *builder, struct picture *const *pictures,
                       size_t picture_count, size_t max_items);

void builder_add_transformed(struct list_builder *builder, struct point at);

/* Adds a picture at a point in the present coordinates. */
static inline void builder_add(struct list_builder *builder, uint32_t picture, struct point at,
                               uint8_t opacity)
{
    int x = at.x + builder->offset.x, y = at.y + builder->offset.y;
    if (builder->transforms)
        builder_add_transformed(builder, at);
    else if (x != (int16_t)x || y != (int16_t)y) /* far outside the scene */
        return;
    builder->items[builder->count++] = (struct draw_item){x, y, picture, opacity};
}

/* Closes the batch, and returns it. */
struct draw_batch *builder_end(struct list_builder *builder);

/*
 * Opens a batch in which each item is an instance of its own, as in a group. The layer writes
 * `items` itself, in its own coordinates. If `transforms` is not NULL, it also calls
 * builder_set_instance() for each item.
 */
bool builder_begin_instances(struct list_builder *builder, struct picture *const *pictures,
                             size_t picture_count, size_t max_items);
void builder_set_instance(struct list_builder *builder, size_t item,
                          const struct instance *instance);
void builder_end_instances(struct list_builder *builder, size_t count);
