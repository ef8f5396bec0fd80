#include "render/sprite_row.h"

#include "render/batch_view.h"
#include "render/canvas_background.h"
#include "render/canvas_crowd.h"
#include "render/direct.h"
#include "render/store.h"

_Static_assert(MAX_EXACT_ITEMS <= UINT16_MAX + 1, "a sprite_kernel takes numbers of 16 bits");

/* The tile that is being composed, and the batch of sprites that was painted last. */
struct painter {
    struct canvas *canvas;
    struct point corner;
    struct sprite_view view;
    sprite_kernel *kernel;
};

/* Appends the items of the pages after the first. Returns more than MAX_SPARSE_BLITS to give up. */
static __attribute__((noinline)) size_t find_in_later_pages(struct canvas *canvas,
                                                            struct point corner, size_t total)
{
    for (uint32_t page = 1; page < bins_page_count(canvas->bins); page++) {
        size_t count = bins_find(canvas->bins, corner, page, canvas->found[1]);
        if (total + count > MAX_SPARSE_BLITS)
            return total + count;
        for (size_t i = 0; i < count; i++)
            canvas->found[0][total++] = page * PAGE_ITEMS + canvas->found[1][i];
    }
    return total;
}

static bool is_in_view(const struct sprite_view *view, uint32_t number)
{
    return number - view->first < view->count;
}

static __attribute__((noinline)) bool are_in_sprite_batches(const struct frame *frame,
                                                            const uint16_t *numbers, size_t count)
{
    while (count > 0) {
        const struct placed_batch *batch = frame_batch_of_item(frame, numbers[count - 1]);
        if (batch->sprite_mode == SPRITES_NONE)
            return false;
        while (count > 0 && numbers[count - 1] >= batch->first)
            count--;
    }
    return true;
}

static void paint_as_blit(struct canvas *canvas, struct point corner, uint32_t number)
{
    canvas->rect = (struct rect){corner.x, corner.y, TILE_WIDTH, TILE_HEIGHT};
    canvas->left = canvas->top = 0;
    canvas->right = TILE_WIDTH;
    canvas->bottom = TILE_HEIGHT;
    struct batch_view view = view_of(canvas, number);
    struct blit blit;
    if (make_blit(&view, number, &blit))
        canvas->kernels->paint[blit.paint](&canvas->pixels, &blit);
}

/*
 * For an item at which the kernel stopped: paints it if it is in the view, or else turns the view
 * to its batch. Returns the next item to paint.
 */
static __attribute__((noinline)) const uint16_t *take_other_item(struct painter *painter,
                                                                 const uint16_t *number)
{
    struct sprite_view *view = &painter->view;
    if (is_in_view(view, *number)) {
        paint_as_blit(painter->canvas, painter->corner, *number);
        return number + 1;
    }
    const struct placed_batch *batch = frame_batch_of_item(painter->canvas->frame, *number);
    struct point origin = {batch->origin.x - painter->corner.x,
                           batch->origin.y - painter->corner.y};
    *view = (struct sprite_view){batch->items,    batch->first, batch->end - batch->first,
                                 batch->pictures, origin,       view->rows};
    const struct kernels *kernels = painter->canvas->kernels;
    painter->kernel =
        batch->sprite_mode == SPRITES_KEYED ? kernels->key_sprites : kernels->blend_sprites;
    return number;
}

/* A bit for each row of pixels from the set's top to its bottom. */
static uint32_t rows_spanned(block_set blocks)
{
    unsigned rows = blocks_rows(blocks);
    return UINT32_MAX << __builtin_ctz(rows) * BLOCK_HEIGHT &
           UINT32_MAX >> __builtin_clz(rows << (32 - TILE_ROWS)) * BLOCK_HEIGHT;
}

/* Returns false, with nothing painted, if the tile has to be composed in another way. */
static bool compose(struct canvas *canvas, struct painter *painter, block_set blocks)
{
    const struct frame *frame = canvas->frame;
    struct point corner = painter->corner;
    size_t count = bins_find(canvas->bins, corner, 0, canvas->found[0]);
    if (frame->item_count > PAGE_ITEMS)
        count = find_in_later_pages(canvas, corner, count);
    if (count > frame->max_sprites)
        return false;
    const uint16_t *next = canvas->found[0], *end = next + count;
    if (count > 0 && !(is_in_view(&painter->view, *next) && is_in_view(&painter->view, end[-1])) &&
        !are_in_sprite_batches(frame, next, count))
        return false;

    painter->view.rows = rows_spanned(blocks);
    canvas_paint_scene_background(canvas, corner, blocks);
    while (next != end) {
        next = painter->kernel(&canvas->pixels, &painter->view, next, end);
        if (next != end)
            next = take_other_item(painter, next);
    }
    return true;
}

/* The row's blocks must be whole, and in the scene. */
static bool suits_row(const struct canvas *canvas, const struct render_pass *pass, int top)
{
    const struct frame *frame = canvas->frame;
    if (frame->max_sprites == 0 || frame->item_count > MAX_EXACT_ITEMS || frame->keeps_pixels ||
        !direct_can_write(pass) || canvas_has_crowd(canvas))
        return false;
    int bottom = min_int(top + TILE_HEIGHT, frame->output.height);
    return top >= frame->scene.y && bottom <= frame->scene.y + frame->scene.height &&
           bottom % BLOCK_HEIGHT == 0;
}

size_t sprite_row_draw(struct canvas *canvas, const struct render_pass *pass, int row)
{
    canvas->frame = &pass->composition->frame;
    canvas->bins = &pass->composition->bins;
    if (!suits_row(canvas, pass, row * TILE_HEIGHT))
        return 0;
    const struct rect scene = canvas->frame->scene;
    const int first = (scene.x + TILE_WIDTH - 1) / TILE_WIDTH;
    const struct tile_source source = source_of_tile(&canvas->pixels);
    struct painter painter = {
        canvas, {first * TILE_WIDTH, row * TILE_HEIGHT}, .kernel = canvas->kernels->key_sprites};
    uint8_t *line = direct_address(pass->surface, 0, painter.corner.y);
    const size_t pitch_bytes = pass->surface->pitch_bytes;
    block_set *tiles = block_map_row(pass->blocks, row);
    size_t bytes = 0;
    for (block_set *stale = tiles + first, *end = tiles + (scene.x + scene.width) / TILE_WIDTH;
         stale < end; stale++) {
        if (*stale && compose(canvas, &painter, *stale)) {
            canvas->kernels->store[FORMAT_XRGB8888](line + painter.corner.x * sizeof(uint32_t),
                                                    pitch_bytes, &source, *stale);
            bytes += store_bytes(*stale, FORMAT_XRGB8888);
            *stale = 0;
        }
        painter.corner.x += TILE_WIDTH;
        painter.view.origin.x -= TILE_WIDTH;
    }
    canvas->totals.sprite_bytes += bytes;
    return bytes;
}
