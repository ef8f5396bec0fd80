/*
 * Finds the items that may touch a tile. Each row and each column of tiles is a band, which has one
 * bit for every item. A tile's items are those whose bit is set in both of its bands. Unlike a list
 * for each tile, this takes the same time and memory for any position and size of the items. Items
 * are processed in pages of 4096.
 */
#pragma once

#include "render/frame.h"

enum {
    WORD_ITEMS = 64,
    PAGE_WORDS = 64,
    PAGE_ITEMS = PAGE_WORDS * WORD_ITEMS,
    MAX_BANDS = MAX_SIDE / TILE_HEIGHT,
};

/* The bands of all rows, or of all columns. */
struct bands {
    uint64_t *words; /* band_words for each band */
    int count;
    int shift; /* pixel >> shift is the pixel's band */
};

/* All zeros is ready for bins_begin(). */
struct bins {
    struct bands rows, columns;
    size_t band_words;
    uint32_t item_count;
    ARRAY(uint64_t) memory;
};

/* Allocates for a frame's items. Every page must then be filled. False if memory ran out. */
bool bins_begin(struct bins *bins, const struct frame *frame);
void bins_finish(struct bins *bins);

/* Fills one page. Threads may fill different pages at the same time. */
struct binner {
    const struct bins *bins;
    uint32_t item; /* the number of the next item */
    /*
     * For the current word: an item's bit is set in its first band, and in the band after its last.
     */
    uint64_t row_edges[MAX_BANDS + 1], column_edges[MAX_BANDS + 1];
};

void binner_start(struct binner *binner, const struct bins *bins, uint32_t page);
/* Adds the page's next `count` items, at least one. */
void binner_add(struct binner *binner, const struct footprint *footprints, uint32_t count);

static inline uint32_t bins_page_count(const struct bins *bins)
{
    return (bins->item_count + PAGE_ITEMS - 1) / PAGE_ITEMS;
}

/*
 * Writes to `found` the items of one page that may touch the tile at `corner`, from back to front,
 * as offsets from the page's first item. Returns their number.
 */
size_t bins_find(const struct bins *bins, struct point corner, uint32_t page,
                 uint16_t found[PAGE_ITEMS]);
