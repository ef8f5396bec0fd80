/*
 * Finds the items that may touch a tile. Each row and each column of tiles is a band with a bit
 * for every item, and a tile's items are those set in both of its bands. Unlike a list for each
 * tile, this takes the same time and memory wherever the items are and however large.
 */
#pragma once

#include "render/frame.h"

enum {
    WORD_ITEMS = 64,
    PAGE_WORDS = 64,
    PAGE_ITEMS = PAGE_WORDS * WORD_ITEMS,
    MAX_BANDS = MAX_SIDE / TILE_HEIGHT,
};

/* The rows or the columns. */
struct bands {
    uint64_t *words; /* band after band */
    int count;
    int shift; /* from a pixel to its band */
};

/* All zeros is ready for bins_begin(). */
struct bins {
    struct bands rows, columns;
    size_t band_words;
    uint32_t item_count;
    ARRAY(uint64_t) memory;
};

/* Makes room for a frame's items, all of whose pages must then be filled. False if memory ran out.
 */
bool bins_begin(struct bins *bins, const struct frame *frame);
void bins_finish(struct bins *bins);

/* Fills one page. Different pages may be filled at the same time. */
struct binner {
    const struct bins *bins;
    uint32_t item; /* the next */
    /* Of the word being filled: an item's bit is set in its first band and after its last. */
    uint64_t row_edges[MAX_BANDS + 1], column_edges[MAX_BANDS + 1];
};

void binner_start(struct binner *binner, const struct bins *bins, uint32_t page);
/* Takes the page's next items, at least one. The page is filled once it has had them all. */
void binner_add(struct binner *binner, const struct footprint *footprints, uint32_t count);

static inline uint32_t bins_page_count(const struct bins *bins)
{
    return (bins->item_count + PAGE_ITEMS - 1) / PAGE_ITEMS;
}

/*
 * Lists, from the back, the items of one page that may touch the tile with this corner, as offsets
 * from the page's first item. Returns how many.
 */
size_t bins_find(const struct bins *bins, struct point corner, uint32_t page,
                 uint16_t found[PAGE_ITEMS]);
