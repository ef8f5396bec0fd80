#include "engine/box.h"

#include "base/decimal.h"
#include "engine/list_builder.h"

static bool draw_tiles(const struct tiled_picture *tiled, struct list_builder *builder)
{
    const int side = TILED_PICTURE_SIDE;
    struct rect seen = rect_intersect(rect_of_size(tiled->size), builder_visible(builder));
    if (rect_is_empty(seen))
        seen = (struct rect){0};
    int left = seen.x / side, right = tiles_in(seen.x + seen.width);
    int top = seen.y / side, bottom = tiles_in(seen.y + seen.height);
    /* Room for every tile, so that a box which slides into view allocates nothing. */
    size_t room = (size_t)tiles_in(tiled->size.width) * tiles_in(tiled->size.height);
    if (!builder_begin(builder, tiled->pictures, tiled->picture_count, room))
        return false;
    for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++)
            builder_add(builder, tiled_picture_index(tiled, column, row),
                        (struct point){column * side, row * side}, builder->opacity);
    return true;
}

static bool draw_whole(const struct tiled_picture *tiled, struct list_builder *builder)
{
    return draw_tiles(tiled, builder) && builder_end(builder);
}

/*
 * Draws what lies between `side` and the line at the coordinate `edge`. The tiles are listed before
 * they are cut, so each keeps its number, and only those at a moving edge are repainted.
 */
static bool draw_part(const struct tiled_picture *tiled, enum side side, int edge,
                      struct list_builder *builder)
{
    const struct draw_state uncut = builder->state;
    bool is_vertical = side_is_top_or_bottom(side);
    int from = side_is_top_or_left(side) ? edge - 2 * MAX_SIDE : edge;
    struct rect part = {from, from, 2 * MAX_SIDE, 2 * MAX_SIDE};
    if (!draw_tiles(tiled, builder) ||
        !builder_clip_axes(builder, part, (bool[]){!is_vertical, is_vertical}))
        return false;
    builder_end(builder);
    builder->state = uncut;
    return true;
}

/* The variable's share of `length`, to the nearest pixel. */
static int filled_pixels(const struct layer *layer, int length)
{
    const struct box_plan *plan = layer->plan->data;
    int64_t value;
    if (!decimal_parse(layer->context->values[plan->variable]->root->text, &value))
        return 0;
    value = clamp64(value, plan->min, plan->max);
    return (mul_div_floor(value - plan->min, 2 * (int64_t)length, plan->max - plan->min) + 1) / 2;
}

static bool draw_bar(const struct layer *layer, struct list_builder *builder)
{
    const struct box_plan *plan = layer->plan->data;
    struct size size = plan->filled.size;
    int length = side_is_top_or_bottom(plan->towards) ? size.height : size.width;
    int inside = max64(length - 2 * plan->border_width, 0);
    int filled = filled_pixels(layer, inside);
    /* An empty or a full bar is cut beyond its end, which leaves a smoothed edge as it is. */
    int reach = filled == inside ? length + MAX_SIDE / 2
                : filled == 0    ? -MAX_SIDE / 2
                                 : plan->border_width + filled;
    int edge = side_is_top_or_left(plan->towards) ? length - reach : reach;
    return draw_part(&plan->filled, side_opposite(plan->towards), edge, builder) &&
           (plan->empty.picture_count == 0 ||
            draw_part(&plan->empty, plan->towards, edge, builder));
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    (void)steady_until;
    const struct box_plan *plan = layer->plan->data;
    struct size size = plan->filled.size;
    struct instance instance = layer_instance(layer, layer_instance_position(layer, size), size);
    return builder_enter_instance(builder, &instance) &&
           (plan->is_bar ? draw_bar(layer, builder) : draw_whole(&plan->filled, builder));
}

const struct layer_ops box_ops = {
    .struct_size = sizeof(struct layer),
    .draw = draw,
};
