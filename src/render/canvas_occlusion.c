#include "render/canvas_occlusion.h"

#include <string.h>

#include "render/batch_view.h"
#include "render/canvas_background.h"
#include "render/canvas_transforms.h"

/*
 * The items of a batch are tested this many at a time: enough to overlap their cache misses, and
 * few enough to stop early in a tile that is fully occluded.
 */
#define CHUNK_ITEMS 32

/*
 * Marks the pixels of these blocks as open. Pixels outside the output stay closed, so that a tile
 * at the edge can become fully occluded.
 */
static void open_blocks(struct canvas *canvas, block_set blocks)
{
    struct coverage *coverage = &canvas->coverage;
    struct rect rect = canvas->rect;
    coverage->open_blocks = blocks;

    if (blocks == ALL_BLOCKS && rect.width == TILE_WIDTH && rect.height == TILE_HEIGHT) {
        memset(coverage->open, 0xff, sizeof coverage->open);
        return;
    }
    /* The 32 pixels of a block are one 32-bit word, so a vector of four words sets four blocks. */
    typedef uint32_t four_blocks __attribute__((vector_size(4 * BLOCK_HEIGHT)));
    uint8_t *to = (uint8_t *)coverage->open;
    block_set rest = coverage->open_blocks;
#pragma GCC unroll 16
    for (int block = 0; block < TILE_BLOCKS; block += 4, rest >>= 4) {
        four_blocks open = ((four_blocks){1, 2, 4, 8} & (uint32_t)rest) != 0;
        memcpy(to + block * BLOCK_HEIGHT, &open, sizeof open);
    }

    for (int y = rect.height; y % BLOCK_HEIGHT != 0; y++)
        for (int column = 0; column < TILE_COLUMNS; column++)
            coverage->open[column][y] = 0;
    if (rect.width % BLOCK_WIDTH != 0)
        for (int y = 0; y < TILE_HEIGHT; y++)
            coverage->open[rect.width / BLOCK_WIDTH][y] &= (1 << rect.width % BLOCK_WIDTH) - 1;
}

/* Narrows a blit to the box around these of its blocks, of which there is at least one. */
static void narrow_blit(struct blit *blit, block_set blocks)
{
    struct box box = blocks_bounds(blocks);
    blit->left = max_int(blit->left, box.left);
    blit->top = max_int(blit->top, box.top);
    blit->right = min_int(blit->right, box.right);
    blit->bottom = min_int(blit->bottom, box.bottom);
}

/*
 * Returns a bit for each of these items of the view's batch that touches the box around the open
 * blocks. No branch depends on an item, so the processor can overlap their cache misses.
 */
static uint32_t items_near(const struct canvas *canvas, const struct batch_view *view,
                           uint32_t page, const uint16_t *found, size_t count)
{
    struct box open = blocks_bounds(canvas->coverage.open_blocks);
    int left = open.left - view->origin.x, width = open.right - open.left;
    int top = open.top - view->origin.y, height = open.bottom - open.top;
    const struct draw_item *items = view->batch->items;
    struct picture *const *pictures = view->batch->pictures;
    uint32_t page_start = page * PAGE_ITEMS - view->first, near = 0;
    for (size_t i = 0; i < count; i++) {
        const struct draw_item *item = &items[page_start + found[i]];
        struct rect box = pictures[item->picture]->box;
        unsigned past_left = item->x + box.x + box.width - 1 - left;
        unsigned past_top = item->y + box.y + box.height - 1 - top;
        near = 2 * near + ((past_left < (unsigned)(width + box.width - 1)) &
                           (past_top < (unsigned)(height + box.height - 1)));
    }
    return near;
}

/* Appends a blit for each visible item among `found`, from front to back. */
static void collect_chunk(struct canvas *canvas, const struct batch_view *view, uint32_t page,
                          const uint16_t *found, size_t count)
{
    struct coverage *coverage = &canvas->coverage;
    uint32_t near = items_near(canvas, view, page, found, count);
    for (; near && coverage->open_blocks; near &= near - 1) {
        uint32_t number = page * PAGE_ITEMS + found[count - 1 - __builtin_ctz(near)];
        struct blit *blit = &canvas->blits[canvas->blit_count];
        if (!make_blit(view, number, blit))
            continue;
        block_set blocks = blocks_under(blit_box(blit)) & coverage->open_blocks;
        if (blocks && blit_occludes(blit))
            blocks = canvas->kernels->occlude(coverage, blit);
        canvas->visible[canvas->blit_count] = (struct visible_item){number, blocks};
        canvas->blit_count += blocks != 0;
    }
}

/* As collect_chunk(), for a transformed batch. */
static void collect_transformed(struct canvas *canvas, const struct placed_batch *batch,
                                uint32_t page, const uint16_t *found, size_t count)
{
    while (count-- > 0 && canvas->coverage.open_blocks) {
        uint32_t number = page * PAGE_ITEMS + found[count];
        block_set blocks = canvas_visible_samples(canvas, batch, number);
        if (blocks) {
            canvas_occlude_samples(canvas, batch, number, blocks);
            canvas->visible[canvas->blit_count++] = (struct visible_item){number, blocks};
        }
    }
}

/* Of the `count` items that end at `end`, returns how many at the front are in the view's batch. */
static size_t chunk_length(const struct batch_view *view, uint32_t page, const uint16_t *end,
                           size_t count)
{
    if (view_holds(view, page * PAGE_ITEMS + *(end - count)))
        return count;
    size_t taken = 1;
    while (view_holds(view, page * PAGE_ITEMS + *(end - 1 - taken)))
        taken++;
    return taken;
}

/*
 * The front-to-back pass. If `blits` fills up, returns the number of the frame's items, counted
 * from the back, that were not examined. Otherwise returns 0.
 */
static uint32_t collect_blits(struct canvas *canvas)
{
    struct batch_view view = {0};
    uint32_t pages = bins_page_count(canvas->bins);
    size_t counts[FOUND_PAGES];
    canvas->blit_count = 0;

    for (uint32_t page = pages, first_found = pages; page-- > 0;) {
        /* Deep in a crowd the items are not in the cache, so pages are found before their turn. */
        uint32_t ahead = min_int((pages - 1 - page) / 4, FOUND_PAGES - 1);
        while (first_found > 0 && first_found + ahead > page) {
            uint32_t slot = --first_found % FOUND_PAGES;
            counts[slot] = find_ahead(canvas, &view, first_found, canvas->found[slot]);
        }
        const uint16_t *found = canvas->found[page % FOUND_PAGES];
        for (size_t left = counts[page % FOUND_PAGES]; left > 0;) {
            view_item(canvas, &view, page * PAGE_ITEMS + found[left - 1]);
            size_t count = chunk_length(&view, page, found + left, min_int(left, CHUNK_ITEMS));
            left -= count;
            if (canvas->frame->mask_depth > 0)
                mask_stack_occlude_in(&canvas->masks, view.batch->mask, &canvas->coverage);
            if (view.batch->mappings)
                collect_transformed(canvas, view.batch, page, found + left, count);
            else if (canvas->coverage.open_blocks)
                collect_chunk(canvas, &view, page, found + left, count);
            if (!canvas->coverage.open_blocks && canvas->masks.depth == 0)
                return 0;
            if (canvas->blit_count > MAX_BLITS - CHUNK_ITEMS)
                return page * PAGE_ITEMS + found[left];
        }
    }
    return 0;
}

/* The blocks that painting a blit may change. */
static block_set blocks_painted(const struct blit *blit)
{
    struct box box = blit_box(blit);
    box.left = max_int(box.left - LINE_WIDTH + 1, 0);
    box.right = min_int(box.right + LINE_WIDTH - 1, TILE_WIDTH);
    return blocks_under(box);
}

/* Paints an item with any blend mode, masks and transform. A transformed item has no blit. */
static void paint_item(struct canvas *canvas, const struct placed_batch *batch,
                       struct visible_item item, struct blit *blit)
{
    if (!batch->mappings)
        narrow_blit(blit, item.blocks);
    if (canvas->summed && canvas->summed != batch)
        canvas_paint_sum(canvas);
    if (batch->mask || canvas->masks.depth > 0)
        mask_stack_paint_in(&canvas->masks, batch->mask, &canvas->pixels,
                            batch->mappings ? item.blocks : blocks_painted(blit));
    if (batch->mappings)
        canvas_paint_samples(canvas, batch, item.number, item.blocks);
    else
        canvas->kernels->paint[blit->paint](&canvas->pixels, blit);
}

/* Paints the frame's first `count` items, in the blocks where they touch open ones. */
static void paint_overflow(struct canvas *canvas, uint32_t count)
{
    struct point corner = {canvas->rect.x, canvas->rect.y};
    struct batch_view view = {0};
    for (uint32_t page = 0; page * PAGE_ITEMS < count; page++) {
        size_t found = bins_find(canvas->bins, corner, page, canvas->found[0]);
        for (size_t i = 0; i < found && page * PAGE_ITEMS + canvas->found[0][i] < count; i++) {
            struct visible_item item = {.number = page * PAGE_ITEMS + canvas->found[0][i]};
            struct blit blit;
            view_item(canvas, &view, item.number);
            if (view.batch->mappings)
                item.blocks = canvas_visible_samples(canvas, view.batch, item.number);
            else if (make_blit(&view, item.number, &blit))
                item.blocks = blocks_under(blit_box(&blit)) & canvas->coverage.open_blocks;
            if (item.blocks)
                paint_item(canvas, view.batch, item, &blit);
        }
    }
}

/* For a frame with no blend modes, masks or transforms. */
static void paint_plain_blits(struct canvas *canvas)
{
    for (size_t i = canvas->blit_count; i-- > 0;) {
        struct blit *blit = &canvas->blits[i];
        narrow_blit(blit, canvas->visible[i].blocks);
        canvas->kernels->paint[blit->paint](&canvas->pixels, blit);
    }
}

static void paint_blits(struct canvas *canvas)
{
    const struct placed_batch *batch = NULL;
    for (size_t i = canvas->blit_count; i-- > 0;) {
        struct visible_item item = canvas->visible[i];
        if (!batch || item.number >= batch->end)
            batch = frame_batch_of_item(canvas->frame, item.number);
        paint_item(canvas, batch, item, &canvas->blits[i]);
    }
    if (canvas->summed)
        canvas_paint_sum(canvas);
    if (canvas->masks.depth > 0)
        mask_stack_paint_in(&canvas->masks, NULL, &canvas->pixels, 0);
}

void canvas_compose_occluded(struct canvas *canvas, const struct composition *composition,
                             block_set blocks)
{
    struct point corner = {canvas->rect.x, canvas->rect.y};
    if (canvas->frame->mask_depth > 0)
        canvas->masks =
            mask_stack_of(&composition->mask_memory, canvas->thread, canvas->kernels, corner);
    if (canvas->frame->mappings.count > 0) {
        canvas->sampler = &composition->samplers[canvas->thread];
        sampler_init(canvas->sampler, canvas->kernels);
    }
    open_blocks(canvas, blocks);
    uint32_t overflow = collect_blits(canvas);
    if (canvas->masks.depth > 0)
        mask_stack_occlude_in(&canvas->masks, NULL, &canvas->coverage);

    canvas_paint_background(canvas, canvas->coverage.open_blocks);
    if (overflow > 0)
        paint_overflow(canvas, overflow);
    if (canvas->frame->plain)
        paint_plain_blits(canvas);
    else
        paint_blits(canvas);
}
