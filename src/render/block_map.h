/* A set of blocks over the whole output. Blocks are added in pairs, which fill cache lines. */
#pragma once

#include "base/surface.h"
#include "render/tile.h"

struct block_map {
    struct size output, grid;
    block_set *tiles; /* row by row */
    bool *row_in_use; /* whether a row of tiles has any block */
};

/* Makes an empty map. False if memory ran out; block_map_finish() is safe either way. */
bool block_map_init(struct block_map *map, struct size output);
void block_map_finish(struct block_map *map);

static inline block_set *block_map_row(const struct block_map *map, int row)
{
    return map->tiles + row * map->grid.width;
}

/* Adds the blocks from one pixel to another, both included. */
void block_map_add_pixels(struct block_map *map, unsigned left, unsigned top, unsigned right,
                          unsigned bottom);

/* The box must be inside the output, or empty. */
static inline void block_map_add_box(struct block_map *map, struct box box)
{
    if (!box_is_empty(box))
        block_map_add_pixels(map, box.left, box.top, box.right - 1, box.bottom - 1);
}

void block_map_add_map(struct block_map *map, const struct block_map *other);
void block_map_clear(struct block_map *map);
int64_t block_map_count(const struct block_map *map);

/* Removes the blocks that block_map_add_box() would not add for this box. */
void block_map_clip(struct block_map *map, struct box box);

/* Moves the blocks of `from` to `to`, in each tile in which `where` has a block. False if none
 * moved. */
bool block_map_move_tiles(struct block_map *to, struct block_map *from,
                          const struct block_map *where);

/* Sets `damage` to rectangles that cover the set, lie inside the output and do not overlap. */
void block_map_to_damage(const struct block_map *map, struct damage *damage);
