/*
 * Some frames are mostly opaque pictures, such as photos or the cells of a map. Where nothing lies
 * over those, their rows go straight to the surface. That reads memory in order, and is up to three
 * times as fast as composing tiles. The pixels are the same.
 *
 * Each function draws those tiles in a row of the pass to which it applies, if any, and removes
 * them from the pass's blocks. It returns the bytes written.
 */
#pragma once

#include "render/rasterizer.h"

/* A fade between two pictures. The pass must have a mix. */
size_t direct_fade_draw_row(struct canvas *canvas, const struct render_pass *pass, int row);

/*
 * A picture that is scaled smoothly and not turned, or a video frame at its own size. The pass must
 * have no mix.
 */
size_t direct_transformed_draw_row(struct canvas *canvas, const struct render_pass *pass, int row);

/* The cells of the frame's grid, in either pixel format. */
size_t direct_grid_draw_row(struct canvas *canvas, const struct render_pass *pass, int row);

/* What follows is shared by those functions and sprite_row.c. */

#define NO_ITEM UINT32_MAX

static inline bool direct_can_write(const struct render_pass *pass)
{
    return pass->surface && pass->degrees == 0 && pass->surface->format == FORMAT_XRGB8888;
}

static inline uint8_t *direct_address(const struct surface *surface, int x, int y)
{
    return surface->pixels + y * surface->pitch_bytes + x * sizeof(uint32_t);
}

/* The tile at a column and a row, cut to the surface's bottom. */
static inline struct rect direct_tile(const struct render_pass *pass, int column, int row)
{
    int y = row * TILE_HEIGHT;
    return (struct rect){column * TILE_WIDTH, y, TILE_WIDTH,
                         min_int(pass->surface->size.height - y, TILE_HEIGHT)};
}

/* The blocks of such a tile. */
static inline block_set direct_blocks(struct rect tile)
{
    return rows_above[(unsigned)(tile.height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT];
}

/* The number of the last item that may touch the tile. */
static inline uint32_t direct_front_item(struct canvas *canvas,
                                         const struct composition *composition, struct rect tile)
{
    const struct bins *bins = &composition->bins;
    for (uint32_t page = bins_page_count(bins); page-- > 0;) {
        size_t count = bins_find(bins, (struct point){tile.x, tile.y}, page, canvas->found[0]);
        if (count > 0)
            return page * PAGE_ITEMS + canvas->found[0][count - 1];
    }
    return NO_ITEM;
}

/* Whether the item's opaque pixels reach all of the tile with their own colours. */
static inline bool direct_is_unchanged(const struct placed_batch *batch, uint32_t number,
                                       struct rect tile)
{
    struct box clip = batch->clip;
    return batch_keeps_colors(batch) && batch->items[number - batch->first].opacity == 0xff &&
           clip.left <= tile.x && clip.top <= tile.y && clip.right >= tile.x + tile.width &&
           clip.bottom >= tile.y + tile.height;
}
