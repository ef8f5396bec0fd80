#include "render/frame_grid.h"

#include <stdlib.h>

/* A wider picture often fills a tile alone, and is then stored with no copy (canvas.h). */
#define MAX_CELL_WIDTH (2 * TILE_WIDTH)

static struct point step_between(const struct draw_item *from, const struct draw_item *to)
{
    return (struct point){to->x - from->x, to->y - from->y};
}

static bool is_cell(const struct placed_batch *batch, const struct draw_item *item,
                    struct point place, struct rect box)
{
    const struct picture *picture = batch->pictures[item->picture];
    return item->x == place.x && item->y == place.y && item->opacity == 0xff &&
           picture->kind == PICTURE_SOLID && picture->box.x == box.x && picture->box.y == box.y &&
           size_equal(rect_size(picture->box), rect_size(box));
}

/* Counts the batch's leading runs of `length` cells. Cells lie `along` apart, and runs `across`. */
static int count_runs(const struct placed_batch *batch, struct rect box, int length,
                      struct point along, struct point across)
{
    const struct draw_item *item = batch->items;
    struct point start = {item->x, item->y};
    int runs = 0;
    for (int limit = (batch->end - batch->first) / length; runs < limit; runs++) {
        struct point place = start;
        for (const struct draw_item *end = item + length; item < end; item++) {
            if (!is_cell(batch, item, place, box))
                return runs;
            place = (struct point){place.x + along.x, place.y + along.y};
        }
        start = (struct point){start.x + across.x, start.y + across.y};
    }
    return runs;
}

static struct grid grid_of(const struct placed_batch *batch)
{
    const struct draw_item *items = batch->items;
    const struct rect box = batch->pictures[items->picture]->box;
    int count = batch->end - batch->first, length = 1;
    if (count < 4 || box.width > MAX_CELL_WIDTH)
        return (struct grid){0};
    bool by_rows = items[1].y == items[0].y;
    while (length < count && (by_rows ? items[length].y == items->y : items[length].x == items->x))
        length++;
    if (length == count)
        return (struct grid){0};

    struct point along = step_between(items, items + 1),
                 across = step_between(items, items + length);
    struct point right = by_rows ? along : across, down = by_rows ? across : along;
    if (abs(right.x) != box.width || right.y != 0 || down.x != 0 || abs(down.y) != box.height)
        return (struct grid){0};
    int runs = count_runs(batch, box, length, along, across);
    if (runs == 0)
        return (struct grid){0};

    struct grid grid = {
        .item_count = runs * length,
        .cell = rect_size(box),
        .count = {by_rows ? length : runs, by_rows ? runs : length},
        .column_step = (by_rows ? 1 : length) * (right.x > 0 ? 1 : -1),
        .row_step = (by_rows ? length : 1) * (down.y > 0 ? 1 : -1),
    };
    grid.first = max_int(-grid.column_step, 0) * (grid.count.width - 1) +
                 max_int(-grid.row_step, 0) * (grid.count.height - 1);
    grid.corner = (struct point){batch->origin.x + items[grid.first].x + box.x,
                                 batch->origin.y + items[grid.first].y + box.y};
    return grid;
}

void frame_find_grid(struct frame *frame)
{
    const struct placed_batch *batch = frame->batches.items;
    frame->grid = (struct grid){0};
    if (frame->batches.count == 0 || frame->keeps_pixels || frame->scaler ||
        !frame_shows_unchanged(frame, batch) ||
        batch->pictures[batch->items->picture]->kind != PICTURE_SOLID)
        return;
    struct grid grid = grid_of(batch);
    struct rect area = {grid.corner.x, grid.corner.y, grid.count.width * grid.cell.width,
                        grid.count.height * grid.cell.height};
    if (size_equal(rect_size(rect_intersect(area, frame->scene)), rect_size(frame->scene)))
        frame->grid = grid;
}
