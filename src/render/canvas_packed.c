#include "render/canvas_packed.h"

#include "render/canvas_background.h"
#include "render/canvas_grid.h"

/* Two packed pixels take the place of one in XRGB, so the right half of the tile moves left. */
static void fill_packed(struct canvas *canvas, block_set blocks)
{
    uint32_t left = (uint8_t)blocks, right = (uint8_t)(blocks >> TILE_BLOCKS / 2);
    canvas->kernels->fill(&canvas->pixels, left | right << TILE_BLOCKS / 4,
                          to_rgb565(canvas->frame->background) * UINT32_C(0x10001));
}

bool canvas_compose_packed(struct canvas *canvas, const struct blit *blits, size_t count,
                           block_set uncovered)
{
    bool has_grid = canvas->frame->grid.item_count && canvas_is_inside_scene(canvas);
    if (uncovered && !has_grid && !canvas_has_plain_background(canvas))
        return false;
    const uint8_t *copies[MAX_SPARSE_BLITS];
    /* What is translucent is usually in front, so start there. */
    for (size_t i = count; i-- > 0;) {
        if (blits[i].paint > PAINT_KEY)
            return false;
        copies[i] = packed_cache_get(canvas->packed, blits[i].picture);
        if (!copies[i])
            return false;
    }
    struct point corner = {canvas->rect.x, canvas->rect.y};
    if (uncovered && !has_grid)
        fill_packed(canvas, uncovered);
    else if (uncovered &&
             !canvas_paint_grid(canvas, &canvas->pixels, corner, uncovered, FORMAT_RGB565))
        return false;
    if (count > 0)
        canvas->kernels->paint_packed(&canvas->pixels, blits, copies, count);
    canvas->totals.packed_tiles++;
    return true;
}
