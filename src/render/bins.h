/*
 * Finds the items that may touch a tile. Items are processed in pages of 4096, in one of two ways.
 *
 * Each row and each column of tiles is a band, which has one bit for every item. A tile's items are
 * those whose bit is set in both of its bands. This takes the same time and memory for any position
 * and size of the items, but each tile has to scan the bits of the whole page.
 *
 * Most tiles read the pages at the front. Those have a list for each tile instead (tile_lists.h),
 * unless their items crowd a tile, or are so few that the scan is short.
 */
#pragma once

#include "render/tile_lists.h"

enum {
    WORD_ITEMS = 64,
    PAGE_WORDS = 64,
    PAGE_ITEMS = PAGE_WORDS * WORD_ITEMS,
    MAX_BANDS = MAX_SIDE / TILE_HEIGHT,
    MAX_LISTED_PAGES = 8,
    /* With no more items than this, bins_find() gives only those that do touch the tile. */
    MAX_EXACT_ITEMS = 32768,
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
    struct size output;
    uint32_t item_count;
    ARRAY(uint64_t) memory;

    /* For the pages at the front, counted from the last. A page without `ends` is in the bands. */
    struct tile_lists lists[MAX_LISTED_PAGES];
    uint32_t listed_pages; /* of `lists` that are in use */
    ARRAY(uint32_t) list_memory;
};

/* Allocates for a frame's items. Every page must then be filled. False if memory ran out. */
bool bins_begin(struct bins *bins, const struct frame *frame);
void bins_finish(struct bins *bins);

/* Fills one page. Threads may fill different pages at the same time. */
struct binner {
    const struct bins *bins;
    const struct tile_lists *lists; /* NULL if the page goes into the bands */
    uint32_t item;                  /* the number of the next item */
    /*
     * For the current word: an item's bit is set in its first band, and in the band after its last.
     */
    uint64_t row_edges[MAX_BANDS + 1], column_edges[MAX_BANDS + 1];
};

void binner_start(struct binner *binner, struct bins *bins, uint32_t page, bool may_list);
/*
 * Adds the page's next `count` items, at least one. If they do not fit in the lists it returns
 * false, and the page must be started again without `may_list`.
 */
bool binner_add(struct binner *binner, const struct footprint *footprints, uint32_t count);
/* Passes over the page's first items, `count` at a time. They are then in no tile. */
void binner_skip(struct binner *binner, uint32_t count);

static inline uint32_t bins_page_count(const struct bins *bins)
{
    return (bins->item_count + PAGE_ITEMS - 1) / PAGE_ITEMS;
}

static inline uint32_t bins_pages_in_front(const struct bins *bins, uint32_t page)
{
    return (bins->item_count - 1) / PAGE_ITEMS - page;
}

/* The part of bins_find() for a page that has no lists. */
size_t bins_find_in_bands(const struct bins *bins, struct point corner, uint32_t page,
                          uint16_t found[PAGE_ITEMS]);

/*
 * Writes to `found` the items of one page that may touch the tile at `corner`, from back to front,
 * as offsets from the page's first item. Returns their number.
 */
static inline size_t bins_find(const struct bins *bins, struct point corner, uint32_t page,
                               uint16_t found[PAGE_ITEMS])
{
    uint32_t index = bins_pages_in_front(bins, page);
    if (index < bins->listed_pages && bins->lists[index].ends)
        return tile_lists_find(&bins->lists[index], corner, found);
    return bins_find_in_bands(bins, corner, page, found);
}
