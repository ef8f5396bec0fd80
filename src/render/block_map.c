#include "render/block_map.h"

#include <stdlib.h>
#include <string.h>

bool block_map_init(struct block_map *map, struct size output)
{
    struct size grid = size_in_tiles(output);
    *map = (struct block_map){
        .output = output,
        .grid = grid,
        .tiles =
            calloc((size_t)grid.width * grid.height + 1, sizeof(block_set)), /* see add_lines() */
        .row_in_use = calloc(grid.height, sizeof(bool)),
    };
    return map->tiles && map->row_in_use;
}

void block_map_finish(struct block_map *map)
{
    free(map->tiles);
    free(map->row_in_use);
}

/*
 * In memory, a row of tiles has two bytes for each line from left to right, with a bit for each row
 * of blocks. This works on any four lines, so it may pass the last tile, but changes nothing there.
 */
static void add_lines(uint8_t *first, block_set blocks)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a tile's left blocks come first");
    block_set four;
    memcpy(&four, first, sizeof four);
    four |= blocks;
    memcpy(first, &four, sizeof four);
}

void block_map_add_pixels(struct block_map *map, unsigned left, unsigned top, unsigned right,
                          unsigned bottom)
{
    static const block_set first_lines[] = {0xffff, 0xffffffff, 0xffffffffffff, ALL_BLOCKS};
    unsigned first = left / LINE_WIDTH, more = right / LINE_WIDTH - first;
    const block_set last_lines = first_lines[more % 4];
    const size_t pitch = map->grid.width * sizeof(block_set);
    uint8_t *lines = (uint8_t *)map->tiles + top / TILE_HEIGHT * pitch + 2 * (size_t)first;
    bool *in_use = map->row_in_use + top / TILE_HEIGHT;
    const bool *last = map->row_in_use + bottom / TILE_HEIGHT;

    for (uint8_t rows = 0xff << top % TILE_HEIGHT / BLOCK_HEIGHT;; rows = 0xff, lines += pitch) {
        if (in_use == last)
            rows &= 0xff >> (TILE_ROWS - 1 - bottom % TILE_HEIGHT / BLOCK_HEIGHT);
        uint32_t half = rows * (uint32_t)TOP_BLOCKS;
        block_set blocks = (block_set)half << 32 | half;
        uint8_t *next = lines;
        for (unsigned fours = more / 4; fours > 0; fours--, next += sizeof blocks)
            add_lines(next, blocks);
        add_lines(next, blocks & last_lines);
        *in_use = true;
        if (in_use++ == last)
            return;
    }
}

static void add_row(block_set *restrict to, const block_set *restrict from, size_t count)
{
    /* In pairs, so that the compiler uses vectors. */
    for (; count >= 2; count -= 2, to += 2, from += 2) {
        to[0] |= from[0];
        to[1] |= from[1];
    }
    if (count > 0)
        to[0] |= from[0];
}

void block_map_add_map(struct block_map *map, const struct block_map *other)
{
    size_t bytes = map->grid.width * sizeof(block_set);
    for (int row = 0; row < map->grid.height; row++) {
        if (!other->row_in_use[row])
            continue;
        block_set *to = block_map_row(map, row);
        const block_set *from = block_map_row(other, row);
        if (!map->row_in_use[row])
            memcpy(to, from, bytes);
        else
            add_row(to, from, map->grid.width);
        map->row_in_use[row] = true;
    }
}

int64_t block_map_count(const struct block_map *map)
{
    int64_t blocks = 0;
    for (int row = 0; row < map->grid.height; row++)
        for (int column = 0; map->row_in_use[row] && column < map->grid.width; column++)
            blocks += __builtin_popcountll(block_map_row(map, row)[column]);
    return blocks;
}

void block_map_clear(struct block_map *map)
{
    for (int row = 0; row < map->grid.height; row++) {
        if (map->row_in_use[row])
            memset(block_map_row(map, row), 0, map->grid.width * sizeof(block_set));
        map->row_in_use[row] = false;
    }
}

void block_map_clip(struct block_map *map, struct box box)
{
    int left = box.left & -LINE_WIDTH, right = (box.right + LINE_WIDTH - 1) & -LINE_WIDTH;
    for (int row = 0, y = 0; row < map->grid.height; row++, y += TILE_HEIGHT) {
        if (!map->row_in_use[row])
            continue;
        block_set *tiles = block_map_row(map, row), kept = 0;
        for (int column = 0, x = 0; column < map->grid.width; column++, x += TILE_WIDTH) {
            struct box part = {
                clamp64(left - x, 0, TILE_WIDTH), clamp64(box.top - y, 0, TILE_HEIGHT),
                clamp64(right - x, 0, TILE_WIDTH), clamp64(box.bottom - y, 0, TILE_HEIGHT)};
            tiles[column] &= box_is_empty(part) ? 0 : blocks_under(part);
            kept |= tiles[column];
        }
        map->row_in_use[row] = kept != 0;
    }
}

bool block_map_move_tiles(struct block_map *to, struct block_map *from,
                          const struct block_map *where)
{
    bool any_moved = false;
    for (int row = 0; row < from->grid.height; row++) {
        if (!from->row_in_use[row] || !where->row_in_use[row])
            continue;
        block_set *tiles = block_map_row(from, row), left = 0;
        for (int column = 0; column < from->grid.width; column++) {
            if (tiles[column] && block_map_row(where, row)[column]) {
                block_map_row(to, row)[column] |= tiles[column];
                tiles[column] = 0;
                any_moved = to->row_in_use[row] = true;
            }
            left |= tiles[column];
        }
        from->row_in_use[row] = left != 0;
    }
    return any_moved;
}

/* The bounds of the blocks in tiles `first` to `last` of a row. Both end tiles have blocks. */
static struct rect run_bounds(const struct block_map *map, int row, int first, int last)
{
    const block_set *tiles = block_map_row(map, row);
    block_set rows = 0;
    for (int column = first; column <= last; column++)
        rows |= tiles[column];
    struct box all = blocks_bounds(rows);
    int left = first * TILE_WIDTH + block_corner(lowest_bit(tiles[first])).x;
    int right = last * TILE_WIDTH + block_corner(63 - __builtin_clzll(tiles[last])).x + BLOCK_WIDTH;
    struct rect bounds = {left, row * TILE_HEIGHT + all.top, right - left, all.bottom - all.top};
    return rect_intersect(bounds, rect_of_size(map->output));
}

/*
 * Extends a rectangle directly above `rect`, or else appends `rect`. Only those from index `from`
 * on can be above it. Returns the rectangle's index, or -1 if the list is full.
 */
static int add_rect(struct damage *damage, int from, struct rect rect)
{
    for (int i = from; i < damage->count; i++) {
        struct rect *above = &damage->rects[i];
        if (above->x == rect.x && above->width == rect.width &&
            above->y + above->height == rect.y) {
            above->height += rect.height;
            return i;
        }
    }
    if (damage->count == MAX_DAMAGE_RECTS)
        return -1;
    damage->rects[damage->count] = rect;
    return damage->count++;
}

/* Lists one rectangle for each run of neighbouring tiles. False if there are too many. */
static bool list_run_rects(const struct block_map *map, struct damage *damage)
{
    damage->count = 0;
    int first_in_row = 0; /* the lowest index of a rectangle that reaches into the row */
    for (int row = 0; row < map->grid.height; row++) {
        if (!map->row_in_use[row])
            continue;
        const block_set *tiles = block_map_row(map, row);
        int first_above = first_in_row;
        first_in_row = damage->count;
        for (int column = 0; column < map->grid.width; column++) {
            if (!tiles[column])
                continue;
            int first = column;
            while (column + 1 < map->grid.width && tiles[column + 1])
                column++;
            int index = add_rect(damage, first_above, run_bounds(map, row, first, column));
            if (index < 0)
                return false;
            first_in_row = min_int(first_in_row, index);
        }
    }
    return true;
}

static struct rect row_bounds(const struct block_map *map, int row)
{
    if (!map->row_in_use[row])
        return (struct rect){0};
    int first = 0, last = map->grid.width - 1;
    while (!block_map_row(map, row)[first])
        first++;
    while (!block_map_row(map, row)[last])
        last--;
    return run_bounds(map, row, first, last);
}

/*
 * Lists one rectangle for each band of rows. Bands are tall enough that the list cannot overflow.
 */
static void list_band_rects(const struct block_map *map, struct damage *damage)
{
    int band_rows = (map->grid.height + MAX_DAMAGE_RECTS - 1) / MAX_DAMAGE_RECTS;
    damage->count = 0;
    for (int top = 0; top < map->grid.height; top += band_rows) {
        struct rect bounds = {0};
        for (int row = top; row < min_int(top + band_rows, map->grid.height); row++)
            bounds = rect_union(bounds, row_bounds(map, row));
        if (!rect_is_empty(bounds))
            add_rect(damage, max_int(damage->count - 1, 0), bounds);
    }
}

void block_map_to_damage(const struct block_map *map, struct damage *damage)
{
    if (!list_run_rects(map, damage))
        list_band_rects(map, damage);
}
