#include "render/direct.h"

#include "render/canvas_grid.h"

/* Counts the stale tiles from `tile` on, up to `limit`, that have no item over the grid. */
static int count_bare_tiles(struct canvas *canvas, const struct render_pass *pass, struct rect tile,
                            const block_set *stale, int limit)
{
    const block_set all = direct_blocks(tile);
    int count = 0;
    for (; count < limit; count++, tile.x += TILE_WIDTH)
        if (all & ~stale[count] || direct_front_item(canvas, pass->composition, tile) != NO_ITEM)
            break;
    return count;
}

size_t direct_grid_draw_row(struct canvas *canvas, const struct render_pass *pass, int row)
{
    const struct frame *frame = &pass->composition->frame;
    const struct rect scene = frame->scene;
    if (frame->grid.item_count == 0 || !pass->surface || pass->degrees != 0)
        return 0;
    struct rect run = direct_tile(pass, 0, row);
    if (run.y < scene.y || run.y + run.height > scene.y + scene.height)
        return 0;
    canvas->frame = frame;
    block_set *stale = block_map_row(pass->blocks, row);
    size_t tiles = 0;
    const int end = (scene.x + scene.width) / TILE_WIDTH;
    for (int column = (scene.x + TILE_WIDTH - 1) / TILE_WIDTH; column < end;) {
        int limit = min_int(end - column, MAX_GRID_RUN_WIDTH / TILE_WIDTH);
        run = direct_tile(pass, column, row);
        int count = count_bare_tiles(canvas, pass, run, stale + column, limit);
        run.width *= count;
        if (count > 0 && canvas_store_grid(canvas, pass->surface, run)) {
            memset(stale + column, 0, count * sizeof *stale);
            tiles += count;
        }
        column += min_int(count + 1, limit);
    }

    size_t bytes = tiles * TILE_WIDTH * run.height * pixel_bytes(pass->surface->format);
    canvas->totals.grid_bytes += bytes;
    if (pass->surface->format == FORMAT_RGB565)
        canvas->totals.packed_tiles += tiles;
    return bytes;
}
