#include "render/tile_lists.h"

void tile_lists_init(struct tile_lists *lists, tile_link *memory, struct size output,
                     uint32_t max_links)
{
    struct size grid = size_in_tiles(output);
    size_t tiles = grid.width * grid.height;
    memset(memory, 0, tiles * sizeof *memory);
    *lists = (struct tile_lists){
        .columns = grid.width,
        .heads = memory,
        .links = memory + tiles,
        .link_count = 1,
        .max_links = max_links,
    };
}

bool tile_lists_add(struct tile_lists *lists, const struct footprint *footprints, uint32_t first,
                    uint32_t count)
{
    const size_t columns = lists->columns;
    const uint32_t max_links = lists->max_links;
    tile_link *heads = lists->heads, *links = lists->links;
    size_t next = lists->link_count;
    uint32_t offset = first + count;
    for (const struct footprint *item = footprints + count;
         item > footprints && next <= max_links;) {
        struct box box = (--item)->box;
        offset--;
        if (box.right == NO_BOX.right)
            continue;
        size_t top = (uint16_t)box.top / TILE_HEIGHT * columns;
        size_t bottom = (box.bottom - 1u) / TILE_HEIGHT * columns;
        tile_link *column = heads + (uint16_t)box.left / TILE_WIDTH;
        tile_link *last_column = heads + (box.right - 1u) / TILE_WIDTH;
        do {
            size_t row = top;
            do {
                links[next] = column[row];
                column[row] = offset | next++ << 16;
                row += columns;
            } while (row <= bottom);
        } while (++column <= last_column);
    }
    lists->link_count = next;
    return next <= max_links;
}
