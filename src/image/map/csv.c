#include "image/map/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FLIPS_SHIFT 29
#define FLIP_COMBINATIONS 8

struct span {
    const char *at, *end;
};

struct csv {
    struct map_builder *builder;
    const struct frame_set *tiles;
    uint32_t (*variants)[FLIP_COMBINATIONS]; /* for each tile; 0 until it is used */
    char separator;
    const char *next_line;
    int line;
};

/* Removes spaces, tabs, quotes and the no-break spaces of spreadsheets from both ends. */
static struct span trimmed(struct span span)
{
    static const char padding[] = " \t\"\xc2\xa0";
    while (span.at < span.end && strchr(padding, *span.at))
        span.at++;
    while (span.at < span.end && strchr(padding, span.end[-1]))
        span.end--;
    return span;
}

/*
 * Finds the next row. Skips blank lines, comments that start with "# " (so not #N/A), and Excel's
 * "sep=" line.
 */
static bool next_row(struct csv *csv, struct span *row)
{
    while (*csv->next_line) {
        const char *start = csv->next_line, *end = start + strcspn(start, "\r\n");
        csv->next_line = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        csv->line++;
        *row = (struct span){start, end};
        const char *first = start + strspn(start, csv->separator == '\t' ? " " : " \t");
        if (first < end && strncmp(first, "# ", 2) != 0 && strncasecmp(first, "sep=", 4) != 0)
            return true;
    }
    return false;
}

static bool next_field(const struct csv *csv, struct span *row, struct span *field)
{
    if (!row->at)
        return false;
    const char *separator = memchr(row->at, csv->separator, row->end - row->at);
    *field = trimmed((struct span){row->at, separator ? separator : row->end});
    row->at = separator ? separator + 1 : NULL;
    return true;
}

static char find_separator(struct csv csv)
{
    for (struct span row; next_row(&csv, &row);)
        for (const char *separator = ";,\t|"; *separator; separator++)
            if (memchr(row.at, *separator, row.end - row.at))
                return *separator;
    return ',';
}

/* Finds the last row and column that are not empty, since spreadsheets add empty ones. */
static bool measure(struct csv csv, struct size *cells)
{
    *cells = (struct size){0};
    struct span row, field;
    for (int y = 1; next_row(&csv, &row); y++) {
        if (!budget_poll(csv.builder->budget, row.end - row.at, csv.builder->error))
            return false;
        for (int x = 1; next_field(&csv, &row, &field); x++)
            if (field.at < field.end)
                *cells = (struct size){max64(cells->width, x), y};
    }
    return true;
}

static bool add_tile(const struct csv *csv, uint32_t number, uint32_t *variant)
{
    struct map_builder *builder = csv->builder;
    const struct frame_set *frame_set = csv->tiles;
    struct picture *picture =
        frame_set->pictures.items[frame_set->all.frames.items[number & TILE_NUMBER_BITS]];
    struct rect whole = rect_of_size(frame_set->size), box = picture->box;
    struct rect shown = rect_intersect(box, whole);
    const struct tile_transform transform = {.flips = number, .box = whole};
    if (!map_builder_add_variant(builder, variant))
        return false;
    if (tile_transform_is_upright(&transform) && size_equal(rect_size(shown), rect_size(box)) &&
        size_equal(builder->map->size, builder->map->native_size))
        return map_builder_add_shared_frame(builder, picture, whole);

    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, frame_set->size.width, frame_set->size.height, builder->budget,
                     builder->error))
        return false;
    bool added = true;
    for (int y = shown.y; added && y < shown.y + shown.height; y++) {
        added = budget_poll(builder->budget, shown.width, builder->error);
        for (int x = shown.x; x < shown.x + shown.width; x++)
            bitmap_row(&bitmap, y)[x] =
                unpremultiply(picture->pixels[(y - box.y) * picture->stride + x - box.x]);
    }
    added = added && map_builder_add_frame(builder, &bitmap, whole, transform, NEVER);
    bitmap_finish(&bitmap, builder->budget);
    return added;
}

/* Reads a whole number, which may be written as 3, 3.0, 3,0 or, as NumPy does, 3.00e+00. */
static bool parse_whole(const struct csv *csv, struct span field, int64_t *value)
{
    char *end;
    *value = strtoll(field.at, &end, 10);
    if (end > field.at && (*end == '.' || (*end == ',' && csv->separator != ',')))
        end += 1 + strspn(end + 1, "0");
    if (end == field.end)
        return true;
    if (field.at + strspn(field.at, "0123456789+-.eE") != field.end)
        return false;
    double number = strtod(field.at, &end);
    *value = fabs(number) <= UINT32_MAX ? (int64_t)number : INT64_MAX;
    return end == field.end && number == floor(number);
}

/* Tiled writes a flipped tile as a 32-bit number, signed or unsigned. */
static bool read_cell(const struct csv *csv, struct span field, struct tile_grid *grid,
                      uint32_t *cell)
{
    if (field.at == field.end)
        return true;
    int64_t value;
    int length = min64(field.end - field.at, 40);
    if (!parse_whole(csv, field, &value))
        return fail_input(csv->builder->error,
                          "\"%.*s\" is not a tile's number; a map has only whole numbers with "
                          "commas between them, and no headings",
                          length, field.at);
    if (value == -1)
        return true;

    uint32_t number = value;
    size_t count = csv->tiles->all.frames.count;
    if (value < INT32_MIN || value > UINT32_MAX || (number & TILE_NUMBER_BITS) >= count)
        return fail_input(csv->builder->error,
                          "there is no tile %.*s; the image has 0 to %zu, and -1 is none%s", length,
                          field.at, count - 1, count == 1 ? "; cut it up with frame-size" : "");
    uint32_t *variant = &csv->variants[number & TILE_NUMBER_BITS][number >> FLIPS_SHIFT];
    if (*variant == 0) {
        if (!add_tile(csv, number, variant))
            return false;
        map_builder_use_variant(csv->builder, grid, *variant);
    }
    *cell = *variant;
    return true;
}

static bool read_row(const struct csv *csv, struct span row, struct tile_grid *grid, int y)
{
    int width = grid->cells.width;
    if (!budget_poll(csv->builder->budget, width, csv->builder->error))
        return false;
    for (int x = 0; x < width; x++) {
        struct span field;
        if (!next_field(csv, &row, &field))
            return fail_input(csv->builder->error,
                              "this row ends after %d of the %d cells that the longest has; fill "
                              "it up with -1",
                              x, width);
        if (!read_cell(csv, field, grid, &grid->variants[y * width + x])) {
            error_locate(csv->builder->error, "column %d", x + 1);
            return false;
        }
    }
    return true;
}

bool csv_read(struct map_builder *builder, struct map_arena *arena, const char *path,
              const struct frame_set *tiles)
{
    struct csv csv = {
        .builder = builder, .tiles = tiles, .next_line = map_arena_read_file(arena, path)};
    if (!csv.next_line)
        return false;
    csv.separator = find_separator(csv);
    struct size cells;
    if (!measure(csv, &cells))
        return false;
    if (cells.width == 0)
        return fail_input(builder->error, "%s: the file has no cells; write rows such as 0,1,-1",
                          path);

    struct tile_grid *grid = NULL;
    csv.variants = map_arena_alloc(arena, tiles->all.frames.count, sizeof *csv.variants);
    if (csv.variants && check_cells(cells.width, cells.height, builder->error) &&
        map_builder_start(builder, cells, tiles->size))
        grid = map_builder_add_grid(
            builder, (struct tile_grid){.cells = cells, .step = tiles->size, .tint = COLOR_WHITE});
    if (!grid) {
        error_locate(builder->error, "%s", path);
        return false;
    }
    struct span row;
    for (int y = 0; y < cells.height && next_row(&csv, &row); y++) {
        if (!read_row(&csv, row, grid, y)) {
            error_locate(builder->error, "%s:%d", path, csv.line);
            return false;
        }
    }
    return true;
}
