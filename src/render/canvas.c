#include "render/canvas.h"

#include "render/batch_view.h"
#include "render/canvas_background.h"
#include "render/canvas_occlusion.h"

/* With more items than this in a tile, it pays to find out which are hidden. */
#define MAX_SPARSE_BLITS 64

/* It also pays if those that can hide others cost more than copying this many tiles. */
#define MAX_SPARSE_COST (8 * TILE_WIDTH * TILE_HEIGHT)
#define BLEND_COST 4

/*
 * Follows solid rectangles as they cover the canvas's box in reading order, as a photo or the cells
 * of a map do. All above `y` is covered, and so is all left of `x` down to `next_y`.
 */
struct cover {
    int x, y, next_y;
    const struct blit *first; /* of those rectangles */
    const struct blit *whole; /* the first of the latest ones that covered all of it; or NULL */
};

static void add_to_cover(struct cover *cover, struct box box, const struct blit *blit)
{
    if (blit->left == box.left && blit->top == box.top)
        *cover = (struct cover){box.left, box.top, box.bottom, blit, cover->whole};
    if (blit->left > cover->x || blit->top > cover->y || blit->bottom <= cover->y)
        return;
    cover->x = max_int(cover->x, blit->right);
    cover->next_y = min_int(cover->next_y, blit->bottom);
    if (cover->x < box.right)
        return;
    *cover = (struct cover){box.left, cover->next_y, box.bottom, cover->first, cover->whole};
    if (cover->y == box.bottom)
        cover->whole = cover->first;
}

/* The blits of a tile with few items, from back to front. */
struct sparse_blits {
    const struct blit *first, *end;
    bool hide_background;
};

/* Lists the blits in canvas->blits. False if the tile needs canvas_compose_occluded(). */
static bool list_sparse_blits(struct canvas *canvas, struct sparse_blits *list)
{
    struct point corner = {canvas->rect.x, canvas->rect.y};
    struct batch_view view = {0};
    struct cover cover = {.y = -1};
    struct blit *blit = canvas->blits;
    uint32_t pages = bins_page_count(canvas->bins), total = 0;
    int cost = 0;
    for (uint32_t page = 0; page < pages; page++) {
        size_t count = bins_find(canvas->bins, corner, page, canvas->found);
        total += count;
        /* The pages so far foretell the rest, so a crowded tile is given up early. */
        if (total > MAX_SPARSE_BLITS || total * pages > 2 * MAX_SPARSE_BLITS * (page + 1))
            return false;
        for (size_t i = 0; i < count; i++) {
            uint32_t number = page * PAGE_ITEMS + canvas->found[i];
            if (!view.batch || !view_holds(&view, number)) {
                view = view_of(canvas, number);
                if (view.batch->mask || view.batch->mappings)
                    return false;
            }
            if (!make_blit(&view, number, blit))
                continue;
            int area = (blit->right - blit->left) * (blit->bottom - blit->top);
            if (blit->paint <= PAINT_KEY && !blit->picture->has_clear)
                add_to_cover(&cover, canvas->box, blit);
            if (blit->paint <= PAINT_KEY)
                cost += area;
            else if (blit_occludes(blit))
                cost += area * BLEND_COST;
            blit++;
        }
    }
    *list = (struct sparse_blits){cover.whole ? cover.whole : canvas->blits, blit, cover.whole};
    return cost <= MAX_SPARSE_COST;
}

/*
 * The rows of a wide picture are too far apart for the hardware prefetcher. Unless this is inlined,
 * GCC finds that it has no effect, and removes the call.
 */
static inline __attribute__((always_inline)) void prefetch_next_tile(const struct blit *blit)
{
    const struct picture *picture = blit->picture;
    if (blit->x + 2 * TILE_WIDTH > picture->box.width || blit->right - blit->left < TILE_WIDTH)
        return;
    struct tile_source source = blit_source(blit);
    const uint32_t *row = source_pixel(&source, TILE_WIDTH - 1, blit->top);
    for (int rows = blit->bottom - blit->top; rows > 0; rows--, row += source.stride)
#pragma GCC unroll 4
        for (int x = LINE_WIDTH; x <= TILE_WIDTH; x += LINE_WIDTH)
            __builtin_prefetch(row + x, 0, 2);
}

/* Returns NULL, or else a blit that is all that the blocks show, and that has not been painted. */
static const struct blit *compose(struct canvas *canvas, const struct composition *composition,
                                  struct point corner, block_set blocks)
{
    canvas->frame = &composition->frame;
    canvas->bins = &composition->bins;
    struct size output = canvas->frame->output;
    canvas->rect = (struct rect){corner.x, corner.y, min_int(output.width - corner.x, TILE_WIDTH),
                                 min_int(output.height - corner.y, TILE_HEIGHT)};
    struct box wanted = blocks_bounds(blocks);
    canvas->box = (struct box){wanted.left, wanted.top, min_int(wanted.right, canvas->rect.width),
                               min_int(wanted.bottom, canvas->rect.height)};
    bool is_inside = box_bits(canvas->box) == box_bits(wanted);
    if (!is_inside)
        blocks &= blocks_under((struct box){0, 0, canvas->rect.width, canvas->rect.height});

    struct sparse_blits list;
    if (!blocks)
        return NULL;
    if (!list_sparse_blits(canvas, &list)) {
        canvas_compose_occluded(canvas, composition, blocks);
        return NULL;
    }
    if (!list.hide_background) {
        canvas_paint_background(canvas, blocks);
    } else {
        prefetch_next_tile(list.first);
        if (list.first + 1 == list.end && is_inside)
            return list.first;
    }
    for (const struct blit *blit = list.first; blit < list.end; blit++)
        canvas->kernels->paint[blit->paint](&canvas->pixels, blit);
    return NULL;
}

void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks)
{
    const struct blit *only = compose(canvas, composition, corner, blocks);
    if (only)
        canvas->kernels->paint[only->paint](&canvas->pixels, only);
}

struct tile_source canvas_find_pixels(struct canvas *canvas, const struct composition *composition,
                                      struct point corner, block_set blocks)
{
    const struct blit *only = compose(canvas, composition, corner, blocks);
    return only ? blit_source(only) : source_of_tile(&canvas->pixels);
}
