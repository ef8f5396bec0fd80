#include "render/canvas.h"

#include "render/batch_view.h"
#include "render/canvas_background.h"
#include "render/canvas_crowd.h"
#include "render/canvas_occlusion.h"
#include "render/canvas_packed.h"

/* The blits of a tile with few items, from back to front. */
struct sparse_blits {
    struct blit *end; /* they start at canvas->blits */
    int cost;
    bool has_copy; /* only such blits can cover the tile */
};

/* Adds the leading items that are in one batch, and returns how many they are; or 0 to give up. */
static __attribute__((noinline)) size_t add_blits(const struct canvas *canvas, uint32_t page_start,
                                                  const uint16_t *found, size_t count,
                                                  struct sparse_blits *list)
{
    const struct batch_view view = view_of(canvas, page_start + found[0]);
    if (view.batch->mask || view.batch->mappings)
        return 0;
    struct blit *blit = list->end;
    int cost = list->cost;
    /* The items are in order, and most often all in one batch. */
    while (!view_holds(&view, page_start + found[count - 1]))
        count--;
    const uint16_t *end = found + count;
    do {
        if (!make_blit(&view, page_start + *found, blit))
            continue;
        int area = (blit->right - blit->left) * (blit->bottom - blit->top);
        if (blit->paint == PAINT_KEY) {
            cost += area;
        } else if (blit->paint == PAINT_COPY) {
            cost += area;
            list->has_copy = true;
        } else if (blit_occludes(blit)) {
            cost += area * BLEND_COST;
        }
        blit++;
    } while (++found < end);
    list->end = blit;
    list->cost = cost;
    return cost <= MAX_SPARSE_COST ? count : 0;
}

/* Lists the blits in canvas->blits. False if occlusion is needed. */
static inline __attribute__((always_inline)) bool list_sparse_blits(struct canvas *canvas,
                                                                    struct sparse_blits *list)
{
    struct point corner = {canvas->rect.x, canvas->rect.y};
    *list = (struct sparse_blits){.end = canvas->blits};
    uint32_t pages = bins_page_count(canvas->bins), total = 0;
    for (uint32_t page = 0; page < pages; page++) {
        size_t count = bins_find(canvas->bins, corner, page, canvas->found[0]);
        total += count;
        /* The pages so far foretell the rest, so a crowded tile is given up early. */
        if (total > MAX_SPARSE_BLITS || total * pages > 2 * MAX_SPARSE_BLITS * (page + 1))
            return false;
        for (size_t i = 0, added; i < count; i += added)
            if (!(added =
                      add_blits(canvas, page * PAGE_ITEMS, canvas->found[0] + i, count - i, list)))
                return false;
    }
    return true;
}

/*
 * Finds the last solid pictures that together cover the canvas's box in reading order, as a photo
 * or the cells of a map do. Returns the first of them, or NULL.
 */
static const struct blit *find_cover(const struct canvas *canvas, const struct blit *end)
{
    const struct blit *first = NULL, *cover = NULL;
    const int left = canvas->left, top = canvas->top, right = canvas->right,
              bottom = canvas->bottom;
    /* All above `y` is covered, and so is all left of `x` down to `next_y`. */
    int x = 0, y = -1, next_y = 0;
    for (const struct blit *blit = canvas->blits; blit < end; blit++) {
        if (blit->paint != PAINT_COPY)
            continue;
        if (blit->top == top && blit->left == left) {
            first = blit;
            x = blit->left;
            y = blit->top;
            next_y = blit->bottom;
        } else if (blit->left > x || blit->top > y || blit->bottom <= y) {
            continue;
        }
        x = max_int(x, blit->right);
        next_y = min_int(next_y, blit->bottom);
        if (x < right)
            continue;
        x = left;
        y = next_y;
        next_y = bottom;
        if (y == bottom)
            cover = first;
    }
    return cover;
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
#pragma GCC unroll 4
    for (int rows = blit->bottom - blit->top; rows > 0; rows--, row += source.stride)
#pragma GCC unroll 4
        for (int x = LINE_WIDTH; x <= TILE_WIDTH; x += LINE_WIDTH)
            __builtin_prefetch(row + x, 0, 2);
}

/*
 * Returns NULL, or else a blit that is all that the blocks show, and that has not been painted.
 * Unless `is_packed` is NULL, it may compose a packed tile, and then sets that to true.
 */
static inline __attribute__((always_inline)) const struct blit *
compose(struct canvas *canvas, const struct composition *composition, struct point corner,
        block_set blocks, bool *is_packed)
{
    canvas->frame = &composition->frame;
    canvas->bins = &composition->bins;
    struct size output = canvas->frame->output;
    canvas->rect = (struct rect){corner.x, corner.y, min_int(output.width - corner.x, TILE_WIDTH),
                                 min_int(output.height - corner.y, TILE_HEIGHT)};
    struct box box =
        blocks == ALL_BLOCKS ? (struct box){0, 0, TILE_WIDTH, TILE_HEIGHT} : blocks_bounds(blocks);
    bool is_inside = box.right <= canvas->rect.width && box.bottom <= canvas->rect.height;
    if (!is_inside) {
        blocks &= blocks_under((struct box){0, 0, canvas->rect.width, canvas->rect.height});
        if (!blocks)
            return NULL;
        box.right = min_int(box.right, canvas->rect.width);
        box.bottom = min_int(box.bottom, canvas->rect.height);
    }
    canvas->left = box.left;
    canvas->top = box.top;
    canvas->right = box.right;
    canvas->bottom = box.bottom;

    if (canvas_has_crowd(canvas) && canvas_compose_crowd(canvas, blocks))
        return NULL;
    struct sparse_blits list;
    if (!list_sparse_blits(canvas, &list)) {
        canvas_compose_occluded(canvas, composition, blocks);
        return NULL;
    }
    const struct blit *end = list.end, *cover = list.has_copy ? find_cover(canvas, end) : NULL;
    const struct blit *first = cover ? cover : canvas->blits;
    if (cover) {
        prefetch_next_tile(cover);
        if (cover + 1 == end && is_inside)
            return cover;
    }
    if (is_packed && is_inside &&
        canvas_compose_packed(canvas, first, end - first, cover ? 0 : blocks)) {
        *is_packed = true;
        return NULL;
    }
    if (!cover)
        canvas_paint_background(canvas, blocks);
    for (const struct blit *blit = first; blit < end; blit++)
        canvas->kernels->paint[blit->paint](&canvas->pixels, blit);
    return NULL;
}

void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks)
{
    const struct blit *only = compose(canvas, composition, corner, blocks, NULL);
    if (only)
        canvas->kernels->paint[only->paint](&canvas->pixels, only);
}

struct tile_source canvas_find_pixels(struct canvas *canvas, const struct composition *composition,
                                      struct point corner, block_set blocks)
{
    const struct blit *only = compose(canvas, composition, corner, blocks, NULL);
    return only ? blit_source(only) : source_of_tile(&canvas->pixels);
}

bool canvas_find_packed_pixels(struct canvas *canvas, const struct composition *composition,
                               struct point corner, block_set blocks, struct tile_source *source)
{
    bool is_packed = false;
    const struct blit *only = compose(canvas, composition, corner, blocks, &is_packed);
    if (!is_packed)
        *source = only ? blit_source(only) : source_of_tile(&canvas->pixels);
    return is_packed;
}
