#include "render/canvas_grid.h"

/* A solid picture is at least a line wide. Part of a cell lies at each end of a run. */
#define MAX_CELLS (MAX_GRID_RUN_WIDTH / LINE_WIDTH + 2)

/* Where some rows are written. */
struct target {
    uint8_t *corner;
    ptrdiff_t pitch_bytes;
    bool is_surface;
};

/*
 * `rect` is whole cache lines wide, and the grid has all its rows. It may pass the grid's sides by
 * less than a line, and there the outermost cells are repeated.
 */
static inline __attribute__((always_inline)) bool
copy_rect(struct canvas *canvas, struct rect rect, struct target to, enum pixel_format format)
{
    const struct grid *grid = &canvas->frame->grid;
    const struct placed_batch *batch = canvas->frame->batches.items;
    const int pixel_size = pixel_bytes(format);
    const unsigned width = grid->cell.width, height = grid->cell.height;
    const struct picture *any = batch->pictures[batch->items->picture];

    unsigned x = rect.x - grid->corner.x + width, y = rect.y - grid->corner.y;
    const int first_column = (int)(x / width) - 1, last_column = grid->count.width - 1;
    const uint8_t *cells[MAX_CELLS];
    struct cell_row row = {
        .cells = cells,
        .pitch_bytes = (ptrdiff_t)(format == FORMAT_RGB565 ? (int)width : any->stride) * pixel_size,
        .cell_bytes = width * pixel_size,
        .skipped_bytes = x % width * pixel_size,
        .lines = (unsigned)rect.width / line_pixels(format),
    };
    const int count = (x % width + rect.width) / width + 1;
    int offsets[MAX_CELLS]; /* of each column's item from that of the grid's first column */
    for (int i = 0; i < count; i++)
        offsets[i] = min_int(max_int(first_column + i, 0), last_column) * grid->column_step;
    struct picture *const *pictures = batch->pictures;
    struct packed_cache *cache = canvas->packed;
    int index = grid->first + (int)(y / height) * grid->row_step;
    for (int top = y % height, left = rect.height; left > 0; top = 0, index += grid->row_step) {
        const struct draw_item *items = batch->items + index;
        const ptrdiff_t above = top * row.pitch_bytes;
        for (int i = 0; i < count; i++) {
            unsigned number = items[offsets[i]].picture;
            const uint8_t *pixels = format == FORMAT_RGB565
                                        ? packed_cache_get_cell(cache, pictures, number)
                                        : (const uint8_t *)pictures[number]->pixels;
            if (format == FORMAT_RGB565 && !pixels)
                return false;
            cells[i] = pixels + above;
        }
        row.rows = min_int(height - top, left);
        canvas->kernels->copy_cells[format](to.corner, to.pitch_bytes, &row, to.is_surface);
        to.corner += row.rows * to.pitch_bytes;
        left -= row.rows;
    }
    return true;
}

/* Each format gets code of its own. */
static bool copy(struct canvas *canvas, struct rect rect, struct target to,
                 enum pixel_format format)
{
    return format == FORMAT_RGB565 ? copy_rect(canvas, rect, to, FORMAT_RGB565)
                                   : copy_rect(canvas, rect, to, FORMAT_XRGB8888);
}

bool canvas_paint_grid(struct canvas *canvas, struct tile_pixels *tile, struct point corner,
                       block_set blocks, enum pixel_format format)
{
    const struct rect scene = canvas->frame->scene;
    const struct box box = blocks_bounds(blocks);
    const int line = line_pixels(format), left = box.left & -line;
    int top = max_int(box.top, scene.y - corner.y);
    int bottom = min_int(box.bottom, scene.y + scene.height - corner.y);
    struct rect rect = {corner.x + left, corner.y + top, (box.right - left + line - 1) & -line,
                        bottom - top};
    uint8_t *to = (uint8_t *)tile_pixel(tile, 0, top) + left * pixel_bytes(format);
    return copy(canvas, rect, (struct target){to, sizeof(uint32_t[TILE_STRIDE]), false}, format);
}

bool canvas_store_grid(struct canvas *canvas, const struct surface *surface, struct rect run)
{
    uint8_t *to =
        surface->pixels + run.y * surface->pitch_bytes + run.x * pixel_bytes(surface->format);
    return copy(canvas, run, (struct target){to, surface->pitch_bytes, true}, surface->format);
}
