/*
 * For each tile, a list of the items of one page that touch it. The first entries of all tiles lie
 * together, then the second ones, and so on. So short lists touch little memory, and neighbouring
 * tiles share cache lines.
 */
#pragma once

#include "render/frame.h"

#define MAX_LIST_LENGTH 64

struct tile_lists {
    size_t columns, tile_count;
    uint32_t *ends;    /* for each tile: the length of its list, times tile_count */
    uint16_t *entries; /* items' offsets in the page; tile_count * MAX_LIST_LENGTH of them */
};

/* The memory that the lists take, in words of 32 bits. */
static inline size_t tile_lists_words(struct size output)
{
    struct size grid = size_in_tiles(output);
    return (size_t)grid.width * grid.height * (1 + MAX_LIST_LENGTH / 2);
}

/* Makes empty lists in `memory`, which has tile_lists_words(). */
void tile_lists_init(struct tile_lists *lists, uint32_t *memory, struct size output);

/*
 * Appends the `count` items from offset `first` on. Returns false, and leaves the lists incomplete,
 * if one would get longer than `max_length`, which is at most MAX_LIST_LENGTH.
 */
bool tile_lists_add(const struct tile_lists *lists, const struct footprint *footprints,
                    uint32_t first, uint32_t count, int max_length);

/* Copies the list of the tile at `corner`, and returns its length. */
static inline size_t tile_lists_find(const struct tile_lists *lists, struct point corner,
                                     uint16_t *found)
{
    size_t tile =
        (unsigned)corner.y / TILE_HEIGHT * lists->columns + (unsigned)corner.x / TILE_WIDTH;
    const uint16_t *entries = lists->entries + tile;
    uint16_t *next = found;
    for (size_t i = 0, end = lists->ends[tile]; i < end; i += lists->tile_count)
        *next++ = entries[i];
    return next - found;
}
