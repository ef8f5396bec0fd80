#include "render/canvas.h"

#include <string.h>

#include "render/canvas_transforms.h"
#include "render/scaler.h"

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
    coverage->open_blocks = blocks & blocks_under((struct box){0, 0, rect.width, rect.height});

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

/* A batch in the coordinates of the current tile. All zeros refers to no batch. */
struct batch_view {
    const struct placed_batch *batch;
    uint32_t first, count;
    struct point origin;
    int left, top, right, bottom; /* the batch's clip, cut to the tile */
    bool clipped;                 /* the clip excludes part of the tile */
    bool plain;                   /* it is not clipped, and has BLEND_NORMAL */
    enum paint_mode paint;        /* for items that are not plain, or have a factor */
};

static struct batch_view view_of(const struct canvas *canvas, uint32_t item)
{
    static const enum paint_mode paints[BLEND_COUNT] = {
        [BLEND_NORMAL] = PAINT_TINT, [BLEND_ADD] = PAINT_ADD, [BLEND_MULTIPLY] = PAINT_MULTIPLY};
    const struct placed_batch *batch = frame_batch_of_item(canvas->frame, item);
    struct rect rect = canvas->rect;
    struct batch_view view = {
        .batch = batch,
        .first = batch->first,
        .count = batch->end - batch->first,
        .origin = {batch->origin.x - rect.x, batch->origin.y - rect.y},
        .left = max_int(batch->clip.left - rect.x, 0),
        .top = max_int(batch->clip.top - rect.y, 0),
        .right = min_int(batch->clip.right - rect.x, rect.width),
        .bottom = min_int(batch->clip.bottom - rect.y, rect.height),
        .paint = paints[batch->blend],
    };
    view.clipped = view.right - view.left < rect.width || view.bottom - view.top < rect.height;
    view.plain = !view.clipped && batch->blend == BLEND_NORMAL;
    return view;
}

/* Returns the item with this number, and points the view at its batch. */
static inline const struct draw_item *view_item(const struct canvas *canvas,
                                                struct batch_view *view, uint32_t number)
{
    if (!view->batch || number - view->first >= view->count)
        *view = view_of(canvas, number);
    return &view->batch->items[number - view->first];
}

/* Fills in a blit for all the blocks under an item. False if the item misses the tile. */
static inline __attribute__((always_inline)) bool
make_blit(const struct canvas *canvas, struct batch_view *view, uint32_t number, struct blit *blit)
{
    struct draw_item item = *view_item(canvas, view, number);
    const struct picture *picture = view->batch->pictures[item.picture];
    struct rect box = picture->box;
    int x = view->origin.x + item.x + box.x, y = view->origin.y + item.y + box.y;
    int left = max_int(x, view->left), right = min_int(x + box.width, view->right);
    int top = max_int(y, view->top), bottom = min_int(y + box.height, view->bottom);
    if (left >= right || top >= bottom)
        return false;

    uint32_t factor = (uint32_t)item.opacity << 24 | view->batch->tint;
    blit->picture = picture;
    blit->bounds = (struct box){left, top, right, bottom};
    blit->blocks = blocks_under(blit->bounds);
    blit->item = number;
    blit->x = -x;
    blit->y = -y;
    blit->factor = item.opacity == 0xff ? factor : premultiply(factor);
    if (factor != COLOR_WHITE || !view->plain)
        blit->paint = view->paint;
    else
        blit->paint = picture->has_translucent ? PAINT_BLEND : PAINT_KEY;
    return true;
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

    /* A tile's items lie far apart in the list, so prefetch them. Usually they are in one batch. */
    view_item(canvas, view, page * PAGE_ITEMS + found[count - 1]);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = page * PAGE_ITEMS + found[i] - view->first;
        if (index < view->count)
            __builtin_prefetch(&view->batch->items[index]);
    }

    uint64_t near = 0;
    for (size_t i = 0; i < count; i++)
        if (make_blit(canvas, view, page * PAGE_ITEMS + found[count - 1 - i], &blits[i]))
            near |= (uint64_t)((blits[i].blocks & coverage->open_blocks) != 0) << i;

    uint64_t showing = 0;
    while (near && coverage->open_blocks) {
        unsigned i = take_lowest_bit(&near);
        struct blit *blit = &blits[i];
        blit->blocks = blit_occludes(blit) ? kernels->occlude(coverage, blit)
                                           : kernels->visible_blocks(coverage, blit);
        showing |= (uint64_t)(blit->blocks != 0) << i;
    }

    while (showing)
        canvas->blits[canvas->blit_count++] = blits[take_lowest_bit(&showing)];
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
            canvas->blits[canvas->blit_count++] = (struct blit){.item = number, .blocks = blocks};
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

/* Paints what lies behind the items. The scene must touch each of the blocks. */
static void paint_scene_background(struct canvas *canvas, block_set blocks)
{
    const struct frame *frame = canvas->frame;
    struct point corner = {canvas->rect.x, canvas->rect.y};
    if (frame->scaler)
        scaler_paint(frame->scaler, &canvas->pixels, corner, blocks_bounds(blocks),
                     canvas->row_buffer);
    else if (frame->backdrop)
        canvas->kernels->copy(&canvas->pixels,
                              &frame->backdrop[frame_backdrop_index(frame, corner)], blocks);
    else
        canvas->kernels->fill(&canvas->pixels, blocks, frame->background);
}

static void paint_background(struct canvas *canvas)
{
    struct rect rect = canvas->rect, part = rect_intersect(rect, canvas->frame->scene);
    block_set open = canvas->coverage.open_blocks;
    if (!open || canvas->frame->keeps_pixels)
        return;
    if (part.width == rect.width && part.height == rect.height) {
        paint_scene_background(canvas, open);
        return;
    }
    struct box scene =
        box_of_rect((struct rect){part.x - rect.x, part.y - rect.y, part.width, part.height});
    block_set inside = box_is_empty(scene) ? 0 : open & blocks_under(scene);
    if (inside)
        paint_scene_background(canvas, inside);
    canvas->kernels->fill(&canvas->pixels, open & ~inside, COLOR_BLACK);
    tile_fill_outside(&canvas->pixels, inside, scene, COLOR_BLACK);
}

/* Paints a blit of the view's batch, with any blend mode, masks and transform. */
static void paint_blit(struct canvas *canvas, const struct batch_view *view,
                       const struct blit *blit)
{
    const struct kernels *kernels = canvas->kernels;
    const struct placed_batch *batch = view->batch;
    if (canvas->summed && canvas->summed != batch)
        canvas_paint_sum(canvas);
    if (batch->mask || canvas->masks.depth > 0)
        mask_stack_paint_in(&canvas->masks, batch->mask, &canvas->pixels, blit->blocks);
    if (batch->mappings) {
        canvas_paint_samples(canvas, batch, blit->item, blit->blocks);
        return;
    }
    if (batch->blend == BLEND_NORMAL || !view->clipped) {
        kernels->paint[blit->paint](&canvas->pixels, blit);
        return;
    }
    /* Only PAINT_TINT can clip. */
    kernels->fill(&canvas->scratch, blit->blocks, 0);
    kernels->paint[PAINT_TINT](&canvas->scratch, blit);
    kernels->blend[batch->blend](&canvas->pixels, &canvas->scratch, blit->blocks, COLOR_WHITE);
}

/* Paints the frame's first `count` items, in the blocks where they touch an open pixel. */
static void paint_items(struct canvas *canvas, uint32_t count)
{
    struct point corner = {canvas->rect.x, canvas->rect.y};
    struct batch_view view = {0};
    for (uint32_t page = 0; page * PAGE_ITEMS < count; page++) {
        size_t found = bins_find(canvas->bins, corner, page, canvas->found);
        for (size_t i = 0; i < found && page * PAGE_ITEMS + canvas->found[i] < count; i++) {
            struct blit blit = {.item = page * PAGE_ITEMS + canvas->found[i]};
            view_item(canvas, &view, blit.item);
            if (view.batch->mappings)
                blit.blocks = canvas_visible_samples(canvas, view.batch, blit.item);
            else if (make_blit(canvas, &view, blit.item, &blit))
                blit.blocks = canvas->kernels->visible_blocks(&canvas->coverage, &blit);
            if (blit.blocks)
                paint_blit(canvas, &view, &blit);
        }
    }
}

/*
 * The rows of a wide picture are too far apart for the hardware prefetcher. Unless this is inlined,
 * GCC finds that it has no effect, and removes the call.
 */
static inline __attribute__((always_inline)) void prefetch_next_tile(const struct blit *blit)
{
    const struct picture *picture = blit->picture;
    if (blit->x + 2 * TILE_WIDTH > picture->box.width ||
        (blit->blocks & RIGHT_BLOCKS) != RIGHT_BLOCKS)
        return;
    for (int y = blit->bounds.top; y < blit->bounds.bottom; y++) {
        const uint32_t *row = picture->pixels + (ptrdiff_t)(blit->y + y) * picture->stride;
        for (int x = LINE_WIDTH; x <= TILE_WIDTH; x += LINE_WIDTH)
            __builtin_prefetch(row + (blit->x + TILE_WIDTH + x - 1), 0, 2);
    }
}

/* For a frame with no blend modes, masks or transforms. */
static void paint_plain_blits(struct canvas *canvas)
{
    for (size_t i = canvas->blit_count; i-- > 0;) {
        const struct blit *blit = &canvas->blits[i];
        prefetch_next_tile(blit);
        canvas->kernels->paint[blit->paint](&canvas->pixels, blit);
    }
}

static void paint_blits(struct canvas *canvas)
{
    struct batch_view view = {0};
    for (size_t i = canvas->blit_count; i-- > 0;) {
        const struct blit *blit = &canvas->blits[i];
        view_item(canvas, &view, blit->item);
        if (!view.batch->mappings)
            prefetch_next_tile(blit);
        paint_blit(canvas, &view, blit);
    }
    if (canvas->summed)
        canvas_paint_sum(canvas);
    if (canvas->masks.depth > 0)
        mask_stack_paint_in(&canvas->masks, NULL, &canvas->pixels, 0);
}

void canvas_compose(struct canvas *canvas, const struct composition *composition,
                    struct point corner, block_set blocks)
{
    canvas->frame = &composition->frame;
    canvas->bins = &composition->bins;
    struct size output = canvas->frame->output;
    canvas->rect = (struct rect){corner.x, corner.y, min_int(output.width - corner.x, TILE_WIDTH),
                                 min_int(output.height - corner.y, TILE_HEIGHT)};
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

    paint_background(canvas);
    if (overflow > 0)
        paint_items(canvas, overflow);
    if (canvas->frame->plain)
        paint_plain_blits(canvas);
    else
        paint_blits(canvas);
}
