/* Reads Tiled's tile layers. */
#include <stdlib.h>
#include <string.h>

#include "image/map/cells.h"
#include "image/map/tiled.h"

#define MAX_CHUNK_POSITION (1 << 28)
#define RECENT_SLOTS 2039 /* a prime, so that a tile's flips do not share a slot */

/* XML keeps the cells in a child of the layer, and JSON in the layer itself. */
static const struct element *data_of(const struct element *layer)
{
    const struct element *data = element_child(layer, "data");
    return data ? data : layer;
}

static bool read_box(const struct element *element, struct rect *box, struct error *error)
{
    *box = (struct rect){0};
    return element_int(element, "x", -MAX_CHUNK_POSITION, MAX_CHUNK_POSITION, &box->x, error) &&
           element_int(element, "y", -MAX_CHUNK_POSITION, MAX_CHUNK_POSITION, &box->y, error) &&
           element_int(element, "width", 0, INT_MAX, &box->width, error) &&
           element_int(element, "height", 0, INT_MAX, &box->height, error) &&
           (check_cells(box->width, box->height, error) || element_locate_error(element, error));
}

bool add_chunk_bounds(const struct element *layer, struct rect *bounds, struct error *error)
{
    for (const struct element *chunk = element_child(data_of(layer), "chunk"); chunk;
         chunk = element_next(chunk)) {
        struct rect box;
        if (!read_box(chunk, &box, error))
            return false;
        *bounds = rect_union(*bounds, box);
    }
    return true;
}

static bool read_chunk(const struct element *data, const struct element *chunk, struct rect bounds,
                       uint32_t *cells, struct budget *budget, struct error *error)
{
    struct rect box;
    if (!read_box(chunk, &box, error))
        return false;
    size_t count = (size_t)box.width * box.height;
    uint32_t *numbers = calloc(count, sizeof *numbers);
    if (!numbers)
        return fail_memory(error);
    bool decoded =
        cells_decode(data, chunk->text ? chunk->text : "", numbers, count, budget, error);
    cells += (ptrdiff_t)(box.y - bounds.y) * bounds.width + box.x - bounds.x;
    for (ptrdiff_t y = 0; decoded && y < box.height; y++)
        memcpy(cells + y * bounds.width, numbers + y * box.width, box.width * sizeof *numbers);
    free(numbers);
    return decoded || element_locate_error(chunk, error);
}

static bool read_numbers(const struct element *data, struct rect bounds, uint32_t *cells,
                         struct budget *budget, struct error *error)
{
    const struct element *chunk = element_child(data, "chunk");
    if (!chunk)
        return cells_decode(data, data->text ? data->text : "", cells,
                            (size_t)bounds.width * bounds.height, budget, error) ||
               element_locate_error(data, error);
    for (; chunk; chunk = element_next(chunk))
        if (!read_chunk(data, chunk, bounds, cells, budget, error))
            return false;
    return true;
}

static bool numbers_to_variants(struct tiled *tiled, struct tile_grid *grid)
{
    struct {
        uint32_t number, variant;
    } recent[RECENT_SLOTS] = {0};
    int width = grid->cells.width;
    for (int i = 0; i < width * grid->cells.height; i++) {
        if (!budget_poll(tiled->builder->budget, 1, tiled->error))
            return false;
        uint32_t number = grid->variants[i] & TILE_NUMBER_BITS ? grid->variants[i] : 0;
        uint32_t slot = number % RECENT_SLOTS;
        if (number && recent[slot].number != number) {
            if (!tilesets_get_variant(&tiled->tilesets, (struct tile_use){.number = number},
                                      &recent[slot].variant)) {
                error_locate(tiled->error, "cell %d, %d", i % width, i / width);
                return false;
            }
            recent[slot].number = number;
            map_builder_use_variant(tiled->builder, grid, recent[slot].variant);
        }
        grid->variants[i] = number ? recent[slot].variant : 0;
    }
    return true;
}

bool read_tile_layer(struct tiled *tiled, const struct element *layer, struct layer_style style)
{
    struct error *error = tiled->error;
    const struct element *data = data_of(layer);
    struct rect bounds = {0};
    if (!add_chunk_bounds(layer, &bounds, error))
        return false;
    if (rect_is_empty(bounds)) {
        bool blank = !data->text || !data->text[strspn(data->text, " \t\r\n")];
        if (blank && tiled->infinite)
            return true;
        if (!read_box(layer, &bounds, error))
            return false;
    }
    if (!check_cells(bounds.width, bounds.height, error))
        return element_locate_error(layer, error);

    style.x += (double)bounds.x * tiled->cell_size.width;
    style.y += (double)bounds.y * tiled->cell_size.height;
    struct tile_grid fields = grid_of_style(style);
    fields.cells = (struct size){bounds.width, bounds.height};
    fields.step = tiled->cell_size;
    memcpy(fields.backward, tiled->backward, sizeof fields.backward);
    struct tile_grid *grid = map_builder_add_grid(tiled->builder, fields);
    if (!grid)
        return element_locate_error(layer, error);
    return read_numbers(data, bounds, grid->variants, tiled->builder->budget, error) &&
           (numbers_to_variants(tiled, grid) || element_locate_error(layer, error));
}
