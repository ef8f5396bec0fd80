#include "render/block_map.h"

#include <stdlib.h>
#include <string.h>

bool block_map_init(struct block_map *map, struct size output)
{
    struct size grid = size_in_tiles(output);
    *map = (struct block_map){
        .output = output,
        .grid = grid,
        .tiles = calloc((size_t)grid.width * grid.height, sizeof(block_set)),
        .row_in_use = calloc(grid.height, sizeof(bool)),
    };
    return map->tiles && map->row_in_use;
}

void block_map_finish(struct block_map *map)
{
    free(map->tiles);
    free(map->row_in_use);
}

void block_map_add_box(struct block_map *map, struct box box)
{
    if (box_is_empty(box))
        return;
    unsigned left = box.left & -LINE_WIDTH, right = (box.right - 1) | (LINE_WIDTH - 1);
    unsigned top = box.top, bottom = box.bottom - 1;
    unsigned first = left / TILE_WIDTH, last = right / TILE_WIDTH;
    /*
     * A column of blocks is 8 pixels wide and has 8 bits, so an x in the tile is also a bit number.
     */
    block_set from_left = bit_range(left % TILE_WIDTH, 63);
    block_set to_right = bit_range(0, right % TILE_WIDTH);

    for (unsigned y = top; y <= bottom; y = (y | (TILE_HEIGHT - 1)) + 1) {
        unsigned row = y / TILE_HEIGHT;
        unsigned end = min_int(bottom - row * TILE_HEIGHT, TILE_HEIGHT - 1);
        block_set rows = bit_range(y % TILE_HEIGHT / BLOCK_HEIGHT, end / BLOCK_HEIGHT) * TOP_BLOCKS;
        block_set *tiles = block_map_row(map, row);
        tiles[first] |= rows & from_left & (first == last ? to_right : ALL_BLOCKS);
        tiles[last] |= rows & to_right & (first == last ? from_left : ALL_BLOCKS);
        for (unsigned column = first + 1; column < last; column++)
            tiles[column] |= rows;
        map->row_in_use[row] = true;
    }
}

void block_map_add_map(struct block_map *map, const struct block_map *other)
{
    for (int row = 0; row < map->grid.height; row++) {
        if (!other->row_in_use[row])
            continue;
        for (int column = 0; column < map->grid.width; column++)
            block_map_row(map, row)[column] |= block_map_row(other, row)[column];
        map->row_in_use[row] = true;
    }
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
    for (int shift = 32; shift >= TILE_ROWS; shift /= 2)
        rows |= rows >> shift;

    int left = first * TILE_WIDTH + block_corner(__builtin_ctzll(tiles[first])).x;
    int right = last * TILE_WIDTH + block_corner(63 - __builtin_clzll(tiles[last])).x + BLOCK_WIDTH;
    int top = block_corner(__builtin_ctzll(rows)).y;
    int bottom = block_corner(63 - __builtin_clzll(rows & 0xff)).y + BLOCK_HEIGHT;
    struct rect bounds = {left, row * TILE_HEIGHT + top, right - left, bottom - top};
    return rect_intersect(bounds, rect_of_size(map->output));
}

/* Extends a rectangle directly above `rect`, or else appends `rect`. False if the list is full. */
static bool add_rect(struct damage *damage, struct rect rect)
{
    for (int i = damage->count - 1; i >= 0; i--) {
        struct rect *above = &damage->rects[i];
        if (above->y + above->height == rect.y && above->x == rect.x &&
            above->width == rect.width) {
            above->height += rect.height;
            return true;
        }
    }
    if (damage->count == MAX_DAMAGE_RECTS)
        return false;
    damage->rects[damage->count++] = rect;
    return true;
}

/* Lists one rectangle for each run of neighbouring tiles. False if there are too many. */
static bool list_run_rects(const struct block_map *map, struct damage *damage)
{
    damage->count = 0;
    for (int row = 0; row < map->grid.height; row++) {
        if (!map->row_in_use[row])
            continue;
        const block_set *tiles = block_map_row(map, row);
        for (int column = 0; column < map->grid.width; column++) {
            if (!tiles[column])
                continue;
            int first = column;
            while (column + 1 < map->grid.width && tiles[column + 1])
                column++;
            if (!add_rect(damage, run_bounds(map, row, first, column)))
                return false;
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
            add_rect(damage, bounds);
    }
}

void block_map_to_damage(const struct block_map *map, struct damage *damage)
{
    if (!list_run_rects(map, damage))
        list_band_rects(map, damage);
}
