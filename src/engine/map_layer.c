#include "engine/map_layer.h"

#include <string.h>

#include "engine/list_builder.h"

/* Positions are limited to this many pixels, far outside any scene, so that no product overflows.
 */
#define MAX_ORIGIN (1 << 30)

/* A map that is scaled down shows only the part around the centre that has this many tiles. */
#define MAX_SCALED_ITEMS (1 << 18)

/* It also shows no more than this many repeats along an axis. */
#define MAX_SCALED_REPEATS 1024

/* A map at one instant. Its coordinates are the layer's, before any flip, scale or turn. */
struct view {
    const struct layer *layer;
    const struct tile_map *map;
    struct point origin;
    struct rect visible;
    bool moves[2];
    flicks age;
};

/* Iterates over the columns or the rows of a grid that may be visible, in drawing order. */
struct cell_iter {
    const struct view *view;
    const struct tile_grid *grid;
    int axis, direction;
    int from, to; /* the part of the view that the grid may cover */
    int repeats_left;
    int64_t cells_left;
    int64_t origin; /* of this repeat of the map */
    int64_t cell;
};

static int point_along(struct point point, int axis)
{
    return axis == 0 ? point.x : point.y;
}

/* In 1/65536 px, and in 64 bits, since a map may be longer than the range of a `fixed`. */
static int64_t start_position(const struct layer *layer, int axis)
{
    const struct map_plan *plan = layer->plan->data;
    return layer_fine_position(layer, axis, size_along(plan->size, axis));
}

/*
 * The position now reached from `position` at `factor` millionths of the map's velocity, both in
 * 1/65536 px. If the map moves on this axis, the result is reduced by whole periods until it rounds
 * to at most 0. Each product is reduced by the period too, so it is exact at any age.
 */
static int64_t scroll(const struct layer *layer, int axis, int64_t position, int64_t factor,
                      int64_t period)
{
    const struct map_plan *plan = layer->plan->data;
    int64_t speed = plan->velocity.along[axis];
    if (speed == 0)
        return clamp64(position, (int64_t)-MAX_ORIGIN * FIXED_ONE, (int64_t)MAX_ORIGIN * FIXED_ONE);

    int64_t elapsed = motion_time(plan->velocity.unit, layer_age(layer));
    int64_t per_pixel = time_per_pixel(plan->velocity.unit);
    int64_t since_step = mul_div_round(elapsed % per_pixel, speed * FIXED_ONE, per_pixel);
    position += mul_div_round(since_step, factor, PARALLAX_ONE);

    /* Each step covers `whole` pixels and `millionths` of a pixel. */
    int64_t steps = elapsed / per_pixel;
    int64_t whole = floor_div(speed * factor, PARALLAX_ONE);
    int64_t millionths = floor_mod(speed * factor, PARALLAX_ONE);
    position += mul_div_round(steps % PARALLAX_ONE * FIXED_ONE, millionths, PARALLAX_ONE);
    int64_t pixels = steps % period * (whole % period) + steps / PARALLAX_ONE % period * millionths;
    int64_t whole_position = fine_round(position);
    return position - (whole_position + floor_mod(-(whole_position + pixels), period)) * FIXED_ONE;
}

static int64_t map_origin(const struct layer *layer, int axis)
{
    const struct map_plan *plan = layer->plan->data;
    return scroll(layer, axis, start_position(layer, axis), PARALLAX_ONE,
                  size_along(plan->size, axis));
}

struct fine_point map_layer_origin(struct layer *layer)
{
    layer_update_properties(layer);
    struct fine_point shift = layer_shift(layer);
    return (struct fine_point){layer_round(layer, map_origin(layer, 0)) + shift.x,
                               layer_round(layer, map_origin(layer, 1)) + shift.y};
}

/* A whole number of pixels after which a grid looks the same again in a map that scrolls. */
static int64_t grid_period(const struct tile_map *map, const struct tile_grid *grid, int axis)
{
    int64_t drawn = size_along(map->size, axis), step = size_along(grid->step, axis);
    if (!grid->repeats[axis])
        return drawn;
    return drawn == size_along(map->native_size, axis) ? step : step * drawn;
}

/*
 * Where the map's top left is for this grid. As in Tiled, parallax moves a grid by its lag times
 * the distance from the parallax origin to the centre of the layer's parent.
 */
static int64_t grid_origin(const struct view *view, const struct tile_grid *grid, int axis)
{
    const struct tile_map *map = view->map;
    int64_t start = start_position(view->layer, axis);
    int64_t origin = tile_map_stretch(map, axis, point_along(map->parallax_origin, axis));
    int64_t distance = (int64_t)size_along(view->layer->parent_size, axis) * (FIXED_ONE / 2) -
                       start - clamp64(origin, -MAX_ORIGIN, MAX_ORIGIN) * FIXED_ONE;
    return scroll(view->layer, axis, start + mul_div_round(distance, grid->lag[axis], PARALLAX_ONE),
                  PARALLAX_ONE - grid->lag[axis], grid_period(map, grid, axis));
}

/* A grid that repeats without end stops at the map's edges, unless the map repeats too. */
static bool stops_at_edges(const struct view *view, const struct tile_grid *grid, int axis)
{
    return grid->repeats[axis] && !view->moves[axis];
}

static struct rect map_rect(const struct view *view)
{
    return rect_moved(rect_of_size(view->map->size), view->origin.x, view->origin.y);
}

static inline struct rect grid_clip(const struct view *view, const struct tile_grid *grid)
{
    if (!grid->repeats[0] && !grid->repeats[1])
        return view->visible;
    return rect_intersect_axes(
        view->visible, map_rect(view),
        (bool[]){stops_at_edges(view, grid, 0), stops_at_edges(view, grid, 1)});
}

static bool grid_is_still(const struct view *view, const struct tile_grid *grid)
{
    return !grid->animated && (!view->moves[0] || grid->lag[0] == PARALLAX_ONE) &&
           (!view->moves[1] || grid->lag[1] == PARALLAX_ONE);
}

/* A tile may overlap the next repeat of the map, so one more repeat is visited on either side. */
static struct cell_iter iter_start(const struct view *view, const struct tile_grid *grid, int axis)
{
    bool follows_map = grid->lag[axis] == 0 && !grid->repeats[axis];
    int64_t origin =
        follows_map ? point_along(view->origin, axis) : fine_round(grid_origin(view, grid, axis));
    int64_t extent = size_along(view->map->size, axis);
    struct rect clip = grid_clip(view, grid);
    int first = 0, last = 0;
    if (view->moves[axis] && !grid->repeats[axis]) {
        int64_t from = rect_from(view->visible, axis) - origin;
        first = floor_div(from, extent) - 1;
        last = floor_div(from + rect_along(view->visible, axis), extent) + 1;
    }
    bool backward = grid->backward[axis];
    return (struct cell_iter){
        .view = view,
        .grid = grid,
        .axis = axis,
        .direction = backward ? -1 : 1,
        .from = rect_from(clip, axis),
        .to = rect_from(clip, axis) + rect_along(clip, axis),
        .repeats_left = rect_is_empty(clip) ? 0 : last - first + 1,
        .origin = origin + (backward ? last + 1 : first - 1) * extent,
    };
}

static void iter_next_repeat(struct cell_iter *iter)
{
    const struct view *view = iter->view;
    const struct tile_grid *grid = iter->grid;
    int axis = iter->axis, step = size_along(grid->step, axis);
    int64_t native = size_along(view->map->native_size, axis),
            drawn = size_along(view->map->size, axis);
    iter->repeats_left--;
    iter->origin += iter->direction * drawn;

    int64_t from = iter->from - iter->origin, to = iter->to - iter->origin;
    int64_t start = point_along(grid->offset, axis) + rect_from(grid->bounds, axis);
    int64_t end = start + rect_along(grid->bounds, axis);
    int64_t first = floor_div(floor_div(from * native, drawn) - end, step) + 1;
    int64_t last = floor_div(floor_div(to * native, drawn) - start, step);
    if (!grid->repeats[axis]) {
        first = max64(first, 0);
        last = min64(last, size_along(grid->cells, axis) - 1);
    }
    iter->cells_left = max64(last - first + 1, 0);
    iter->cell = iter->direction > 0 ? first - 1 : last + 1;
}

static bool iter_next(struct cell_iter *iter)
{
    while (iter->cells_left == 0) {
        if (iter->repeats_left == 0)
            return false;
        iter_next_repeat(iter);
    }
    iter->cells_left--;
    iter->cell += iter->direction;
    return true;
}

static int64_t iter_length(struct cell_iter iter)
{
    int64_t length = 0;
    for (; iter.repeats_left > 0; length += iter.cells_left)
        iter_next_repeat(&iter);
    return length;
}

/* The same cells, without the empty repeats at either end. `cells_left` is 0 if there are none. */
static struct cell_iter iter_trimmed(struct cell_iter iter)
{
    while (iter.cells_left == 0 && iter.repeats_left > 0)
        iter_next_repeat(&iter);
    int repeats = 0;
    for (struct cell_iter ahead = iter; ahead.repeats_left > 0;) {
        iter_next_repeat(&ahead);
        if (ahead.cells_left > 0)
            repeats = iter.repeats_left - ahead.repeats_left;
    }
    iter.repeats_left = repeats;
    return iter;
}

/* An upper bound on iter_length() at any scroll position. */
static int64_t iter_max_length(struct cell_iter iter)
{
    const struct view *view = iter.view;
    int axis = iter.axis;
    if (!view->moves[axis])
        return iter_length(iter);
    int64_t native = size_along(view->map->native_size, axis),
            drawn = size_along(view->map->size, axis);
    int64_t cells = size_along(iter.grid->cells, axis);
    int64_t visible = (iter.to - iter.from) * native / drawn;
    if (iter.grid->repeats[axis])
        return (visible + 1) / size_along(iter.grid->step, axis) + 2;
    int64_t span = visible + min64(rect_along(iter.grid->bounds, axis), 3 * native) + 2;
    int64_t rest = min64(cells, span % native / size_along(iter.grid->step, axis) + 2);
    return max64(iter_length(iter), span / native * cells + rest);
}

static int64_t max_items(const struct view *view, const struct tile_grid *grids, size_t count)
{
    int64_t capacity = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t columns = min64(iter_max_length(iter_start(view, &grids[i], 0)), INT32_MAX);
        int64_t rows = min64(iter_max_length(iter_start(view, &grids[i], 1)), INT32_MAX);
        capacity = add_saturated(capacity, columns * rows);
    }
    return capacity;
}

/* Converts an offset within the iterator's cell to a position in the view. */
static inline int iter_position(const struct cell_iter *iter, int offset)
{
    const struct tile_grid *grid = iter->grid;
    int64_t position = point_along(grid->offset, iter->axis) +
                       iter->cell * size_along(grid->step, iter->axis) + offset;
    return iter->origin + tile_map_stretch(iter->view->map, iter->axis, position);
}

/* The current frame of a tile. Lowers *steady_until to the age at which it ends. */
static const struct tile_frame *frame_at(const struct view *view, uint32_t variant_index,
                                         flicks *steady_until)
{
    const struct tile_variant *variant = &view->map->variants.items[variant_index];
    const struct tile_frame *frames = &view->map->frames.items[variant->first_frame];
    if (variant->frame_count == 1)
        return frames;

    uint32_t low = 0, high = variant->frame_count - 1;
    flicks phase = view->age % frames[high].until;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (frames[middle].until > phase)
            high = middle;
        else
            low = middle + 1;
    }
    *steady_until = min64(*steady_until, add_saturated(view->age - phase, frames[low].until));
    return &frames[low];
}

static void draw_cell(const struct cell_iter *column, const struct cell_iter *row, uint8_t opacity,
                      struct list_builder *builder, flicks *steady_until)
{
    const struct tile_grid *grid = row->grid;
    uint32_t variant = grid->variants ? grid->variants[row->cell * grid->cells.width + column->cell]
                                      : grid->single_variant;
    if (variant == 0)
        return;
    const struct tile_frame *frame = frame_at(row->view, variant, steady_until);

    struct rect box = {.x = iter_position(column, frame->box.x),
                       .y = iter_position(row, frame->box.y)};
    box.width = iter_position(column, frame->box.x + frame->box.width) - box.x;
    box.height = iter_position(row, frame->box.y + frame->box.height) - box.y;
    if (rect_is_empty(rect_intersect(box, row->view->visible)))
        return;
    uint32_t picture =
        frame->pictures[box.width > frame->drawn_size.width][box.height > frame->drawn_size.height];
    builder_add(builder, picture, (struct point){box.x, box.y}, opacity);
}

/* Whether the grid has rows of cells that are neither stretched nor transformed. */
static bool has_plain_rows(const struct view *view, const struct tile_grid *grid,
                           const struct list_builder *builder)
{
    return grid->variants && !builder->transforms &&
           size_equal(view->map->size, view->map->native_size);
}

/*
 * As draw_cell(), for a plain row from the present column to the end of its repeat. If this is
 * inlined, its loop runs out of registers.
 */
static __attribute__((noinline)) void draw_run(struct cell_iter *column,
                                               const struct cell_iter *row, uint8_t opacity,
                                               struct list_builder *builder, flicks *steady_until)
{
    const struct view *view = row->view;
    const struct tile_grid *grid = row->grid;
    const struct tile_variant *variants = view->map->variants.items;
    const struct tile_frame *frames = view->map->frames.items;
    const struct rect visible = rect_moved(view->visible, builder->offset.x, builder->offset.y);
    const int direction = column->direction, step = direction * grid->step.width;
    const int y = iter_position(row, 0) + builder->offset.y;
    int x = iter_position(column, 0) + builder->offset.x;
    const uint32_t *cells = grid->variants + row->cell * grid->cells.width;
    struct draw_item *item = builder->items + builder->count;

    ptrdiff_t cell = column->cell, end = cell + (column->cells_left + 1) * direction;
    for (; cell != end; cell += direction, x += step) {
        uint32_t variant = cells[cell];
        if (variant == 0)
            continue;
        const struct tile_frame *frame = &frames[variants[variant].first_frame];
        if (variants[variant].frame_count > 1)
            frame = frame_at(view, variant, steady_until);
        struct rect box = rect_moved(frame->box, x, y);
        if (box.x >= visible.x + visible.width || box.x + box.width <= visible.x ||
            box.y >= visible.y + visible.height || box.y + box.height <= visible.y)
            continue;
        /* Unlike an assignment, this does not read the list to write the bit fields. */
        memcpy(item++, &(struct draw_item){box.x, box.y, frame->pictures[0][0], opacity},
               sizeof *item);
    }
    builder->count = item - builder->items;
    column->cells_left = 0;
}

static void draw_grid(const struct view *view, const struct tile_grid *grid,
                      struct list_builder *builder, flicks *steady_until)
{
    const struct cell_iter columns = iter_trimmed(iter_start(view, grid, 0));
    if (columns.cells_left == 0)
        return;
    uint8_t opacity = multiply_255(builder->opacity, grid->tint >> 24);
    bool is_plain = has_plain_rows(view, grid, builder);
    for (struct cell_iter row = iter_start(view, grid, 1); iter_next(&row);) {
        for (struct cell_iter column = columns; iter_next(&column);) {
            if (is_plain)
                draw_run(&column, &row, opacity, builder, steady_until);
            else
                draw_cell(&column, &row, opacity, builder, steady_until);
        }
    }
}

/* With `subpixel`, how far a grid lies from the whole pixels on which its cells are placed. */
static int64_t grid_fraction(const struct view *view, const struct tile_grid *grid, int axis)
{
    int64_t origin = grid_origin(view, grid, axis), start = start_position(view->layer, axis);
    return origin - start - (fine_round(origin) - fine_round(start)) * FIXED_ONE;
}

/* Draws grids for which can_share_batch() holds as one batch of at most `capacity` items. */
static bool draw_grids(const struct view *view, const struct tile_grid *first,
                       const struct tile_grid *end, int64_t capacity, struct list_builder *builder,
                       flicks *steady_until)
{
    if (rect_is_empty(grid_clip(view, first)))
        return true;
    const struct draw_state state = builder->state;
    if (!builder_clip_axes(
            builder, map_rect(view),
            (bool[]){stops_at_edges(view, first, 0), stops_at_edges(view, first, 1)}))
        return false;
    if (view->layer->plan->style.subpixel)
        builder_translate(builder, (struct fine_point){grid_fraction(view, first, 0),
                                                       grid_fraction(view, first, 1)});
    if (!builder_begin(builder, view->map->pictures.items, view->map->pictures.count, capacity))
        return false;
    for (const struct tile_grid *grid = first; grid < end; grid++)
        draw_grid(view, grid, builder, steady_until);
    struct draw_batch *batch = builder_end(builder);
    batch->tint = color_multiply(batch->tint, first->tint);
    batch->still = grid_is_still(view, first);
    builder->state = state;
    return true;
}

static struct view view_of(const struct layer *layer)
{
    const struct map_plan *plan = layer->plan->data;
    return (struct view){
        .layer = layer,
        .map = plan->tiles,
        .origin = {fine_round(map_origin(layer, 0)), fine_round(map_origin(layer, 1))},
        .moves = {plan->velocity.along[0] != 0, plan->velocity.along[1] != 0},
        .age = layer_age(layer).time,
    };
}

static bool can_share_batch(const struct view *view, const struct tile_grid *a,
                            const struct tile_grid *b)
{
    return ((a->tint ^ b->tint) & 0xffffff) == 0 && a->animated == b->animated &&
           a->repeats[0] == b->repeats[0] && a->repeats[1] == b->repeats[1] &&
           grid_is_still(view, a) == grid_is_still(view, b) &&
           (!view->layer->plan->style.subpixel ||
            (a->lag[0] == b->lag[0] && a->lag[1] == b->lag[1]));
}

/* The middle part of a rectangle, at most `length` long on one axis. */
static struct rect narrowed(struct rect rect, int axis, int64_t length)
{
    int excess = max64(rect_along(rect, axis) - length, 0);
    return axis == 0 ? (struct rect){rect.x + excess / 2, rect.y, rect.width - excess, rect.height}
                     : (struct rect){rect.x, rect.y + excess / 2, rect.width, rect.height - excess};
}

/*
 * Narrows the view of a map that is scaled down, so that the work stays bounded, and returns the
 * room for items that it then needs. A view that a turn alone could need is never narrowed.
 */
static int64_t limit_view(struct view *view)
{
    const struct tile_map *map = view->map;
    int64_t shortest = view->layer->context->size.width + view->layer->context->size.height;
    struct rect edges = rect_intersect_axes(view->visible, map_rect(view),
                                            (bool[]){!view->moves[0], !view->moves[1]});
    for (int axis = 0; axis < 2; axis++) {
        int64_t repeats = (int64_t)MAX_SCALED_REPEATS * size_along(map->size, axis);
        if (view->moves[axis])
            view->visible = narrowed(view->visible, axis, max64(repeats, shortest));
    }
    for (bool is_first = true;; is_first = false) {
        int64_t capacity = max_items(view, map->grids.items, map->grids.count);
        int axis = view->visible.height > view->visible.width;
        int length = rect_along(view->visible, axis);
        if (capacity <= MAX_SCALED_ITEMS || length <= shortest)
            return capacity;
        view->visible =
            is_first ? rect_intersect(view->visible, edges)
                     : narrowed(view->visible, axis, max64(length - length / 8 - 1, shortest));
    }
}

/*
 * Leaves the builder in the coordinates of the view, and sets the view's visible part. In a
 * container, a map that scrolls repeats only as far as the container's box.
 */
static bool enter_view(struct view *view, struct list_builder *builder)
{
    const struct layer *layer = view->layer;
    struct instance instance =
        layer_instance(layer, layer_instance_position(layer, view->map->size), view->map->size);
    if (layer->tree.parent && !builder_clip_to_parent(builder, view->moves))
        return false;
    if (!builder_enter_instance(builder, &instance))
        return false;
    builder_translate(builder, fine_point_of((struct point){-fine_round(instance.position.x),
                                                            -fine_round(instance.position.y)}));
    view->visible = builder_visible(builder);
    if (layer->plan->style.subpixel && !rect_is_empty(view->visible)) /* for grid_fraction() */
        view->visible = (struct rect){view->visible.x - 2, view->visible.y - 2,
                                      view->visible.width + 4, view->visible.height + 4};
    return true;
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    struct view view = view_of(layer);
    if (view.moves[0] || view.moves[1])
        *steady_until = 0;
    if (!enter_view(&view, builder))
        return false;

    struct draw_list *list = builder->list;
    const struct tile_grid *grids = view.map->grids.items;
    /* Reserve space for all batches now, so that the list need not grow on a later frame. */
    int64_t capacity = limit_view(&view);
    if (capacity >= INT32_MAX || !array_reserve(&list->items, list->items.count + capacity + 1))
        return false;
    size_t limit = list->items.count + capacity;
    for (size_t first = 0, end = 0; first < view.map->grids.count; first = end) {
        while (end < view.map->grids.count && can_share_batch(&view, &grids[first], &grids[end]))
            end++;
        if (!draw_grids(&view, grids + first, grids + end, limit - list->items.count, builder,
                        steady_until))
            return false;
    }
    return true;
}

const struct layer_ops map_layer_ops = {
    .struct_size = sizeof(struct layer),
    .parts_overlap = true,
    .taps_items = true,
    .draw = draw,
};
