#include "render/tile_lists.h"

void tile_lists_init(struct tile_lists *lists, uint32_t *memory, struct size output)
{
    struct size grid = size_in_tiles(output);
    size_t tile_count = (size_t)grid.width * grid.height;
    memset(memory, 0, tile_count * sizeof *memory);
    *lists = (struct tile_lists){grid.width, tile_count, memory, (uint16_t *)(memory + tile_count)};
}

bool tile_lists_add(const struct tile_lists *lists, const struct footprint *footprints,
                    uint32_t first, uint32_t count, int max_length)
{
    const size_t columns = lists->columns, tile_count = lists->tile_count;
    const uint32_t max_end = max_length * tile_count;
    uint32_t *ends = lists->ends;
    uint16_t *entries = lists->entries;
    for (uint32_t offset = first; offset < first + count; offset++) {
        struct box box = footprints++->box;
        if (box.right == NO_BOX.right)
            continue;
        size_t left = (uint16_t)box.left / TILE_WIDTH, right = (box.right - 1u) / TILE_WIDTH;
        const size_t top = (uint16_t)box.top / TILE_HEIGHT * columns;
        const size_t last = (box.bottom - 1u) / TILE_HEIGHT * columns + right;
        /*
         * Columns are taken in pairs, since no branch predictor can tell whether a small item
         * touches one or two. A single column is entered twice, in the same place.
         */
        do {
            size_t beside = left < right, tile = top + left;
            do {
                uint32_t end = ends[tile], next_end = ends[tile + beside];
                if (end >= max_end || next_end >= max_end)
                    return false;
                entries[tile + end] = entries[tile + beside + next_end] = offset;
                ends[tile] = end + tile_count;
                ends[tile + beside] = next_end + tile_count;
            } while ((tile += columns) <= last);
        } while ((left += 2) <= right);
    }
    return true;
}
