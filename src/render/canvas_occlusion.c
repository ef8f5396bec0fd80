#include "render/canvas_occlusion.h"

#include <string.h>

#include "render/batch_view.h"
#include "render/canvas_background.h"
#include "render/canvas_transforms.h"

/*
 * Items are tested this many at a time: enough to overlap their cache misses, and few enough to
 * stop early in a tile that is fully occluded.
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
 * Appends a blit for each visible item among `found`, from front to back. Each of the three loops
 * runs over all remaining items and records its result in a bit mask. No branch or address then
 * depends on the previous item, so the processor can overlap several.
 */
static void collect_chunk(struct canvas *canvas, struct batch_view *view, uint32_t page,
                          const uint16_t *found, size_t count)
{
    const struct kernels *kernels = canvas->kernels;
    struct coverage *coverage = &canvas->coverage;
    struct blit blits[CHUNK_ITEMS];
    block_set blocks[CHUNK_ITEMS];

    /* A tile's items lie far apart in the list, so prefetch them. Usually they are in one batch. */
    view_item(canvas, view, page * PAGE_ITEMS + found[count - 1]);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = page * PAGE_ITEMS + found[i] - view->first;
        if (index < view->count)
            __builtin_prefetch(&view->batch->items[index]);
    }

    uint32_t near = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t number = page * PAGE_ITEMS + found[count - 1 - i];
        view_item(canvas, view, number);
        if (make_blit(view, number, &blits[i])) {
            blocks[i] = blocks_under(blit_box(&blits[i])) & coverage->open_blocks;
            near |= (uint32_t)(blocks[i] != 0) << i;
        }
    }

    uint32_t showing = 0;
    for (; near && coverage->open_blocks; near &= near - 1) {
        unsigned i = __builtin_ctz(near);
        blocks[i] &= coverage->open_blocks;
        if (blocks[i] && blit_occludes(&blits[i]))
            blocks[i] = kernels->occlude(coverage, &blits[i]);
        showing |= (uint32_t)(blocks[i] != 0) << i;
    }

    for (; showing; showing &= showing - 1) {
        unsigned i = __builtin_ctz(showing);
        canvas->blits[canvas->blit_count] = blits[i];
        canvas->visible[canvas->blit_count++] =
            (struct visible_item){page * PAGE_ITEMS + found[count - 1 - i], blocks[i]};
    }
}

/* As collect_chunk(), for items of one transformed batch. */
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

/*
 * Of the `count` items that end at `end`, returns how many at the front can be one chunk with the
 * first, which is in `front`. They share their mask, and a transformed batch is on its own.
 */
static size_t chunk_length(const struct canvas *canvas, const struct placed_batch *front,
                           uint32_t page, const uint16_t *end, size_t count)
{
    const struct placed_batch *batch = front;
    for (size_t taken = 1; taken < count; taken++) {
        uint32_t number = page * PAGE_ITEMS + *(end - 1 - taken);
        if (number >= batch->first)
            continue;
        batch = frame_batch_of_item(canvas->frame, number);
        if (batch->mask != front->mask || batch->mappings || front->mappings)
            return taken;
    }
    return count;
}

/*
 * The front-to-back pass. If `blits` fills up, returns the number of the frame's items, counted
 * from the back, that were not examined. Otherwise returns 0.
 */
static uint32_t collect_blits(struct canvas *canvas)
{
    struct point corner = {canvas->rect.x, canvas->rect.y};
    struct batch_view view = {0};
    canvas->blit_count = 0;

    for (uint32_t page = bins_page_count(canvas->bins); page-- > 0;) {
        for (size_t left = bins_find(canvas->bins, corner, page, canvas->found); left > 0;) {
            size_t count = min_int(left, CHUNK_ITEMS);
            const struct placed_batch *front = NULL;
            if (canvas->frame->mask_depth > 0 || canvas->frame->mappings.count > 0) {
                front =
                    frame_batch_of_item(canvas->frame, page * PAGE_ITEMS + canvas->found[left - 1]);
                count = chunk_length(canvas, front, page, canvas->found + left, count);
                mask_stack_occlude_in(&canvas->masks, front->mask, &canvas->coverage);
            }
            left -= count;
            if (front && front->mappings)
                collect_transformed(canvas, front, page, canvas->found + left, count);
            else if (canvas->coverage.open_blocks)
                collect_chunk(canvas, &view, page, canvas->found + left, count);
            if (!canvas->coverage.open_blocks && canvas->masks.depth == 0)
                return 0;
            if (canvas->blit_count > MAX_BLITS - CHUNK_ITEMS)
                return page * PAGE_ITEMS + canvas->found[left];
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
        size_t found = bins_find(canvas->bins, corner, page, canvas->found);
        for (size_t i = 0; i < found && page * PAGE_ITEMS + canvas->found[i] < count; i++) {
            struct visible_item item = {.number = page * PAGE_ITEMS + canvas->found[i]};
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
