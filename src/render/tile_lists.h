/*
 * For each tile, a linked list of the items of one page that touch it. An item takes a link for
 * each of its tiles, so the lists suit small items, and may run out of links.
 */
#pragma once

#include "render/frame.h"

/* An item's offset in its page, plus the index of the next link times 65536. 0 ends a list. */
typedef uint32_t tile_link;

struct tile_lists {
    int columns;      /* of tiles */
    tile_link *heads; /* the first link of each tile, row by row */
    tile_link *links; /* the others, from index 1 */
    uint32_t link_count, max_links;
};

/*
 * The memory that the lists take, in links. `max_links` is at most 65536. The item that passes it
 * may touch every tile.
 */
static inline size_t tile_lists_size(struct size output, uint32_t max_links)
{
    struct size grid = size_in_tiles(output);
    return (size_t)2 * grid.width * grid.height + max_links;
}

/* Makes empty lists in `memory`, which has tile_lists_size(). */
void tile_lists_init(struct tile_lists *lists, tile_link *memory, struct size output,
                     uint32_t max_links);

/*
 * Adds the `count` items from offset `first` on, behind those that were added before. Returns false
 * if the links ran out, which leaves the lists incomplete.
 */
bool tile_lists_add(struct tile_lists *lists, const struct footprint *footprints, uint32_t first,
                    uint32_t count);

/* Writes the offsets of the items in the tile at `corner`, from back to front, and counts them. */
static inline size_t tile_lists_find(const struct tile_lists *lists, struct point corner,
                                     uint16_t *found)
{
    unsigned x = corner.x, y = corner.y;
    uint16_t *end = found;
    for (tile_link link = lists->heads[y / TILE_HEIGHT * lists->columns + x / TILE_WIDTH]; link;
         link = lists->links[link >> 16])
        *end++ = link;
    return end - found;
}
