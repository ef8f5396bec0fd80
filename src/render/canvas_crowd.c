#include "render/canvas_crowd.h"

#include "render/batch_view.h"
#include "render/canvas_background.h"
#include "render/canvas_grid.h"

_Static_assert(PICTURE_MARGIN_X >= BLOCK_WIDTH - 1 && PICTURE_MARGIN_Y >= BLOCK_HEIGHT - 1,
               "a picture's clear margin fills up the blocks at its edges");

/* Items are placed this many at a time, so that their cache misses overlap. */
#define CHUNK_ITEMS 32

static bool shows_pictures_whole(const struct canvas *canvas, const struct batch_view *view)
{
    return view->is_plain && view->top == canvas->top && view->bottom == canvas->bottom &&
           !view->batch->mask && !view->batch->mappings;
}

/* The blocks that a box touches. The box is in tile coordinates, and may lie outside the tile. */
static block_set blocks_touched(struct rect box)
{
    int left = max_int(box.x, 0), right = min_int(box.x + box.width, TILE_WIDTH);
    int top = max_int(box.y, 0), bottom = min_int(box.y + box.height, TILE_HEIGHT);
    if (left >= right || top >= bottom)
        return 0;
    return blocks_under((struct box){left, top, right, bottom});
}

/*
 * Paints these items of a page, from the last to the first, and removes from `open` the blocks that
 * they fill. Returns false at an item that needs blending or clipping.
 */
static bool paint_page(struct canvas *canvas, struct batch_view *view, uint32_t page,
                       const uint16_t *found, size_t left, block_set *open)
{
    while (left > 0 && *open) {
        view_item(canvas, view, page * PAGE_ITEMS + found[left - 1]);
        if (!shows_pictures_whole(canvas, view))
            return false;
        const struct draw_item *items = view->batch->items;
        struct picture *const *pictures = view->batch->pictures;
        const uint32_t start = page * PAGE_ITEMS - view->first;
        struct keyed_blocks chunk[CHUNK_ITEMS], *end = chunk;
        for (size_t stop = left > CHUNK_ITEMS ? left - CHUNK_ITEMS : 0;
             left > stop && start + found[left - 1] < view->count; left--) {
            const struct draw_item *item = &items[start + found[left - 1]];
            const struct picture *picture = pictures[item->picture];
            if (item->opacity != 0xff || picture->kind == PICTURE_TRANSLUCENT)
                return false;
            struct rect box =
                rect_moved(picture->box, view->origin.x + item->x, view->origin.y + item->y);
            ptrdiff_t stride = picture->stride;
            block_set blocks = blocks_touched(box) & *open;
            *end =
                (struct keyed_blocks){{picture->pixels, stride, -box.y * stride - box.x}, blocks};
            end += blocks != 0;
        }
        *open = canvas->kernels->paint_behind(&canvas->pixels, chunk, end - chunk, *open);
    }
    return true;
}

static void paint_background_behind(struct canvas *canvas, block_set open)
{
    const struct frame *frame = canvas->frame;
    _Alignas(LINE_BYTES) uint32_t row[TILE_WIDTH];
    const uint32_t pixel = frame->background;
    struct keyed_blocks background = {{.pixels = row, .stride = 0}, open};
    struct point corner = {canvas->rect.x, canvas->rect.y};
    if (frame->grid.item_count) {
        canvas_paint_grid(canvas, &canvas->behind, corner, open, FORMAT_XRGB8888);
        background.source = source_of_tile(&canvas->behind);
    } else if (frame->backdrop) {
        background.source = source_of_tile(&frame->backdrop[frame_backdrop_index(frame, corner)]);
    } else {
        for (int x = 0; x < TILE_WIDTH; x++)
            row[x] = pixel;
    }
    canvas->kernels->paint_behind(&canvas->pixels, &background, 1, open);
}

bool canvas_compose_crowd(struct canvas *canvas, block_set blocks)
{
    const struct frame *frame = canvas->frame;
    if (frame->scaler || frame->keeps_pixels || !canvas_is_inside_scene(canvas))
        return false;

    canvas->kernels->fill(&canvas->pixels, blocks, 0);
    struct batch_view view = view_of(canvas, frame->item_count - 1);
    block_set open = blocks;
    uint32_t page = bins_page_count(canvas->bins) - 1;
    size_t count = find_ahead(canvas, &view, page, canvas->found[page % 2]);
    do {
        size_t next = page ? find_ahead(canvas, &view, page - 1, canvas->found[(page - 1) % 2]) : 0;
        if (!paint_page(canvas, &view, page, canvas->found[page % 2], count, &open))
            return false;
        count = next;
    } while (open && page-- > 0);
    if (open)
        paint_background_behind(canvas, open);
    return true;
}
