#include "engine/list_builder.h"

/* A smooth picture reaches up to a pixel beyond its edge. */
#define FILTER_MARGIN 1

/* The least and the greatest coordinates of some points. */
struct bounds {
    struct fine_point low, high;
};

#define NO_BOUNDS ((struct bounds){{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}})

static void bounds_add(struct bounds *bounds, struct fine_point point)
{
    *bounds = (struct bounds){{min64(bounds->low.x, point.x), min64(bounds->low.y, point.y)},
                              {max64(bounds->high.x, point.x), max64(bounds->high.y, point.y)}};
}

static struct rect rect_around(struct bounds bounds, int margin)
{
    int x = limit_pixels(floor_div(bounds.low.x, FIXED_ONE) - margin);
    int y = limit_pixels(floor_div(bounds.low.y, FIXED_ONE) - margin);
    return (struct rect){x, y, limit_pixels(margin - floor_div(-bounds.high.x, FIXED_ONE)) - x,
                         limit_pixels(margin - floor_div(-bounds.high.y, FIXED_ONE)) - y};
}

/* Corners are numbered from 0 to 3. */
static struct fine_point corner_of(struct rect rect, int corner, int margin)
{
    return fine_point_of(
        (struct point){corner & 1 ? rect.x + rect.width + margin : rect.x - margin,
                       corner & 2 ? rect.y + rect.height + margin : rect.y - margin});
}

static bool is_whole_translation(const struct transform *transform)
{
    return transform_is_translation(transform) &&
           (transform->origin.x | transform->origin.y) % FIXED_ONE == 0;
}

static struct point offset_of(const struct transform *translation)
{
    return point_in_pixels(translation->origin);
}

struct draw_state draw_state_of_scene(struct size size)
{
    return (struct draw_state){
        .transform = TRANSFORM_IDENTITY, .clip = rect_of_size(size), .tint = 0xffffff};
}

bool draw_state_is_empty(const struct draw_state *state)
{
    return rect_is_empty(state->clip) || transform_determinant(&state->transform) == 0;
}

void builder_init(struct list_builder *builder, struct layer *layer, struct draw_list *list,
                  const struct draw_state *parent)
{
    builder->layer = layer;
    builder->list = list;
    builder->parent = parent;
    builder->state = *parent;
    builder->mask_count = 0;
    builder->spins = false;
    builder->instance_size = (struct size){0};
    uint32_t tint = layer->properties.tint & 0xffffff;
    builder->state.tint = parent->tint == 0xffffff ? tint : color_multiply(parent->tint, tint);
    builder_translate(builder, layer_shift(layer));
}

void builder_translate(struct list_builder *builder, struct fine_point origin)
{
    if (origin.x || origin.y)
        builder->state.transform.origin = transform_point(&builder->state.transform, origin);
}

static struct transform instance_to_scene(struct list_builder *builder,
                                          const struct instance *instance)
{
    const struct transform *outer = &builder->state.transform;
    struct transform transform = layer_instance_transform(builder->layer, instance);
    builder->spins = layer_plan_spins(builder->layer->plan);
    if (!transform_is_translation(outer))
        return transform_multiply(outer, &transform);
    transform.origin.x =
        clamp64(transform.origin.x + outer->origin.x, -MAX_TRANSLATION, MAX_TRANSLATION);
    transform.origin.y =
        clamp64(transform.origin.y + outer->origin.y, -MAX_TRANSLATION, MAX_TRANSLATION);
    return transform;
}

bool builder_enter_instance(struct list_builder *builder, const struct instance *instance)
{
    const struct layer *layer = builder->layer;
    builder->state.transform = instance_to_scene(builder, instance);
    builder->instance_size = instance->size;
    builder->instance_state = builder->state;
    builder->opacity = layer_opacity(layer, FIXED_ONE);

    /* The layer may need one more level of masks for a clip. */
    if (!layer->ops->parts_overlap || !layer->plan->is_tweened[PROPERTY_OPACITY] ||
        builder->state.mask_depth + 2 > MAX_MASK_DEPTH)
        return true;
    uint8_t opacity = builder->opacity;
    builder->opacity = 255;
    return builder_fade(builder, opacity);
}

struct rect builder_visible(const struct list_builder *builder)
{
    const struct draw_state *state = &builder->state;
    if (is_whole_translation(&state->transform)) {
        struct point offset = offset_of(&state->transform);
        return (struct rect){state->clip.x - offset.x, state->clip.y - offset.y, state->clip.width,
                             state->clip.height};
    }
    if (draw_state_is_empty(state))
        return (struct rect){0};
    struct bounds bounds = NO_BOUNDS;
    for (int corner = 0; corner < 4; corner++) {
        struct fine_point source = {0};
        transform_inverse_point(&state->transform, corner_of(state->clip, corner, FILTER_MARGIN),
                                &source);
        bounds_add(&bounds, source);
    }
    return rect_around(bounds, FILTER_MARGIN);
}

static bool add_mask(struct list_builder *builder, struct draw_mask mask)
{
    mask.id = draw_batch_id(builder->layer->tree.owner, builder->mask_count++);
    mask.parent = builder->state.mask;
    builder->state.mask = draw_list_add_mask(builder->list, mask);
    builder->state.mask_depth++;
    return builder->state.mask != 0;
}

static bool cuts_pixel(int64_t edge, int from, int length)
{
    return edge % FIXED_ONE != 0 && edge > (int64_t)from * FIXED_ONE &&
           edge < (int64_t)(from + length) * FIXED_ONE;
}

/* Whether a rectangle with these bounds in the scene covers only whole pixels of the clip. */
static bool covers_whole_pixels(const struct draw_state *state, struct bounds bounds)
{
    const struct transform *transform = &state->transform;
    struct rect clip = state->clip;
    return ((transform->xy | transform->yx) == 0 || (transform->xx | transform->yy) == 0) &&
           !cuts_pixel(bounds.low.x, clip.x, clip.width) &&
           !cuts_pixel(bounds.high.x, clip.x, clip.width) &&
           !cuts_pixel(bounds.low.y, clip.y, clip.height) &&
           !cuts_pixel(bounds.high.y, clip.y, clip.height);
}

/* `rect` lies within builder_visible(). */
static bool clip_to(struct list_builder *builder, struct rect rect)
{
    struct draw_state *state = &builder->state;
    if (is_whole_translation(&state->transform)) {
        struct point offset = offset_of(&state->transform);
        state->clip = rect_moved(rect, offset.x, offset.y);
        return true;
    }
    if (rect_is_empty(rect)) {
        state->clip = (struct rect){0};
        return true;
    }
    struct bounds bounds = NO_BOUNDS;
    for (int corner = 0; corner < 4; corner++)
        bounds_add(&bounds, transform_point(&state->transform, corner_of(rect, corner, 0)));
    bool is_whole = covers_whole_pixels(state, bounds);
    state->clip = rect_intersect(state->clip, rect_around(bounds, is_whole ? 0 : FILTER_MARGIN));
    if (is_whole || state->mask_depth == MAX_MASK_DEPTH) /* then the bounding box must do */
        return true;
    return add_mask(builder, (struct draw_mask){
                                 .opacity = 255,
                                 .has_shape = true,
                                 .filter = builder->layer->plan->style.filter,
                                 .rect = rect,
                                 .transform = state->transform,
                             });
}

bool builder_clip(struct list_builder *builder, struct rect rect)
{
    return clip_to(builder, rect_intersect(rect, builder_visible(builder)));
}

bool builder_clip_axes(struct list_builder *builder, struct rect rect, const bool axes[2])
{
    return (!axes[0] && !axes[1]) ||
           clip_to(builder, rect_intersect_axes(builder_visible(builder), rect, axes));
}

bool builder_clip_to_parent(struct list_builder *builder, const bool axes[2])
{
    const struct transform own = builder->state.transform;
    builder->state.transform = builder->parent->transform;
    bool done = builder_clip_axes(builder, rect_of_size(builder->layer->parent_size), axes);
    builder->state.transform = own;
    return done;
}

bool builder_fade(struct list_builder *builder, uint8_t opacity)
{
    if (opacity == 255)
        return true;
    if (builder->mask_count == 0)
        return add_mask(builder, (struct draw_mask){.opacity = opacity});
    builder->list->masks.items[builder->state.mask - 1].opacity = opacity;
    return true;
}

static inline bool begin_batch(struct list_builder *builder, struct draw_batch batch,
                               size_t max_items, bool transformed)
{
    const struct layer_style *style = &builder->layer->plan->style;
    struct draw_list *list = builder->list;
    batch.tint = builder->state.tint;
    batch.blend = style->blend;
    builder->count = 0;
    builder->transforms = NULL;
    builder->offset = transformed ? (struct point){0} : offset_of(&builder->state.transform);
    builder->items = draw_list_begin_batch(list, batch, max_items);
    if (!builder->items || !transformed)
        return builder->items;
    list->batches.items[list->batches.count - 1].filter = style->filter;
    builder->transforms = draw_list_add_transforms(list, list->batches.count - 1, max_items);
    return builder->transforms;
}

bool builder_begin(struct list_builder *builder, struct picture *const *pictures,
                   size_t picture_count, size_t max_items)
{
    bool transformed = !is_whole_translation(&builder->state.transform);
    struct draw_batch batch = {
        .pictures = pictures, .picture_count = picture_count, .joined = max_items > 1};
    return begin_batch(builder, batch, max_items, transformed);
}

bool builder_begin_sum(struct list_builder *builder, struct picture *const *pictures,
                       size_t picture_count, size_t max_items)
{
    struct draw_batch batch = {
        .pictures = pictures, .picture_count = picture_count, .joined = true};
    if (!begin_batch(builder, batch, max_items, true))
        return false;
    /* The renderer sums only with this filter. */
    builder->list->batches.items[builder->list->batches.count - 1].filter = FILTER_SMOOTH;
    return true;
}

void builder_add_transformed(struct list_builder *builder, struct point at)
{
    struct transform *transform = &builder->transforms[builder->count];
    *transform = builder->state.transform;
    transform->origin = transform_point(transform, fine_point_of(at));
}

struct draw_batch *builder_end(struct list_builder *builder)
{
    struct draw_list *list = builder->list;
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    draw_list_end_batch(list, builder->count);
    if (batch->transformed)
        list->transforms.count = batch->first_transform + batch->count;
    batch->clip = builder->state.clip;
    batch->mask = builder->state.mask;
    return batch;
}

bool builder_begin_instances(struct list_builder *builder, struct picture *const *pictures,
                             size_t picture_count, size_t max_items)
{
    const struct layer *layer = builder->layer;
    return begin_batch(builder,
                       (struct draw_batch){.pictures = pictures, .picture_count = picture_count},
                       max_items,
                       layer->plan->style.subpixel || layer_is_transformed(layer) ||
                           !is_whole_translation(&builder->state.transform));
}

void builder_set_instance(struct list_builder *builder, size_t item,
                          const struct instance *instance)
{
    builder->transforms[item] = instance_to_scene(builder, instance);
}

void builder_end_instances(struct list_builder *builder, size_t count)
{
    struct point offset = builder->offset;
    for (size_t i = 0; (offset.x || offset.y) && i < count; i++) {
        struct draw_item *item = &builder->items[i];
        item->x = clamp64(item->x + offset.x, INT16_MIN, INT16_MAX);
        item->y = clamp64(item->y + offset.y, INT16_MIN, INT16_MAX);
    }
    builder->count = count;
    builder_end(builder);
}
