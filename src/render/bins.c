#include "render/bins.h"

#include <stdlib.h>
#include <string.h>

/* The bins take at most the larger of these two. To fit, neighbouring tiles share a band. */
#define MAX_WORDS (4 * 1024 * 1024 / sizeof(uint64_t))
#define MAX_BANDS_PER_ITEM 96 /* one bit each */
_Static_assert((MAX_BANDS + MAX_SIDE / TILE_WIDTH) * (size_t)(MAX_EXACT_ITEMS / WORD_ITEMS + 1) <=
                   MAX_WORDS,
               "so few items never share a band");

/* The bands are prefetched this far ahead, and followed by as many spare words. */
#define LINE_WORDS (LINE_BYTES / sizeof(uint64_t))

/* The memory for lists: enough for every listed page at 1080p, and for three at 3840x2160. */
#define MAX_LIST_WORDS (1792 * 1024 / sizeof(uint32_t))

/* A frame with fewer items than this has no lists. */
#define MIN_LISTED_ITEMS 256

/*
 * The length allowed for a list rises from this to MAX_LIST_LENGTH along a page, so that one which
 * will not fit is given up early.
 */
#define FIRST_LIST_LENGTH 24

/* Up to this many words of a band are simply read in turn. */
#define FEW_WORDS 2

static void set_bands(struct bands *bands, int length, int band_length)
{
    bands->count = (length + band_length - 1) / band_length;
    bands->shift = __builtin_ctz(band_length);
}

/* Sets the number and size of the bands. Returns the number of words that they take. */
static size_t lay_out(struct bins *bins, struct size output, int tiles_per_band)
{
    set_bands(&bins->rows, output.height, TILE_HEIGHT * tiles_per_band);
    set_bands(&bins->columns, output.width, TILE_WIDTH * tiles_per_band);
    return (bins->rows.count + bins->columns.count) * bins->band_words;
}

bool bins_begin(struct bins *bins, const struct frame *frame)
{
    /* An odd length puts neighbouring bands in different cache sets. */
    bins->band_words = (frame->item_count + WORD_ITEMS - 1) / WORD_ITEMS | 1;
    bins->output = frame->output;
    bins->item_count = frame->item_count;

    size_t list_words = tile_lists_words(frame->output);
    bins->listed_pages =
        min64(min64(bins_page_count(bins), MAX_LISTED_PAGES), MAX_LIST_WORDS / list_words);

    size_t max_words = max64(MAX_WORDS, MAX_BANDS_PER_ITEM * bins->band_words);
    size_t words = lay_out(bins, frame->output, 1);
    /*
     * Reserve the limit, and not the size after sharing bands: that size can be larger for a later
     * frame with fewer items, which must not allocate.
     */
    if (!array_reserve(&bins->memory, min64(words, max_words) + LINE_WORDS) ||
        !array_reserve(&bins->list_memory, bins->listed_pages * list_words))
        return false;
    for (int tiles_per_band = 2; words > max_words; tiles_per_band *= 2)
        words = lay_out(bins, frame->output, tiles_per_band);

    bins->rows.words = bins->memory.items;
    bins->columns.words = bins->memory.items + bins->rows.count * bins->band_words;
    return true;
}

/* Empties a page's lists and returns them, or leaves it without lists and returns NULL. */
static const struct tile_lists *start_lists(struct bins *bins, uint32_t page, bool may_list)
{
    uint32_t index = bins_pages_in_front(bins, page);
    if (index >= bins->listed_pages)
        return NULL;
    struct tile_lists *lists = &bins->lists[index];
    lists->ends = NULL;
    if (!may_list || bins->item_count < MIN_LISTED_ITEMS)
        return NULL;
    tile_lists_init(lists, bins->list_memory.items + index * tile_lists_words(bins->output),
                    bins->output);
    return lists;
}

void binner_start(struct binner *binner, struct bins *bins, uint32_t page, bool may_list)
{
    binner->lists = start_lists(bins, page, may_list);
    binner->bins = bins;
    binner->item = page * PAGE_ITEMS;
    memset(binner->row_edges, 0, (bins->rows.count + 1) * sizeof(uint64_t));
    memset(binner->column_edges, 0, (bins->columns.count + 1) * sizeof(uint64_t));
}

static void flush_bands(const struct bands *bands, uint64_t *edges, size_t word, size_t band_words)
{
    uint64_t inside = 0, *to = bands->words + word;
    for (int band = 0, count = bands->count; band < count; band++, to += band_words) {
        inside ^= edges[band];
        edges[band] = 0;
        *to = inside;
        /* There are more bands than the hardware prefetcher follows. */
        __builtin_prefetch(to + LINE_WORDS, 1);
    }
    edges[bands->count] = 0;
}

static void flush_word(struct binner *binner, size_t word)
{
    const struct bins *bins = binner->bins;
    flush_bands(&bins->rows, binner->row_edges, word, bins->band_words);
    flush_bands(&bins->columns, binner->column_edges, word, bins->band_words);
}

/* Reads each box one iteration early, so that the load does not wait for the scattered stores. */
static void add_to_bands(struct binner *binner, const struct footprint *footprints, uint32_t count)
{
    int row_shift = binner->bins->rows.shift, column_shift = binner->bins->columns.shift;
    uint32_t first = binner->item;
    uint64_t bit = UINT64_C(1) << first % WORD_ITEMS;
    struct box next = footprints[0].box;
    for (uint32_t i = 1; i <= count; i++) {
        struct box box = next;
        next = footprints[i < count ? i : 0].box;
        if (box.left < box.right) {
            binner->row_edges[box.top >> row_shift] ^= bit;
            binner->row_edges[((box.bottom - 1) >> row_shift) + 1] ^= bit;
            binner->column_edges[box.left >> column_shift] ^= bit;
            binner->column_edges[((box.right - 1) >> column_shift) + 1] ^= bit;
        }
        bit *= 2;
        if (bit == 0) {
            flush_word(binner, (first + i) / WORD_ITEMS - 1);
            bit = 1;
        }
    }
    if (first + count == binner->bins->item_count && bit != 1)
        flush_word(binner, (first + count) / WORD_ITEMS);
}

bool binner_add(struct binner *binner, const struct footprint *footprints, uint32_t count)
{
    uint32_t offset = binner->item % PAGE_ITEMS;
    int max_length =
        FIRST_LIST_LENGTH + (MAX_LIST_LENGTH - FIRST_LIST_LENGTH) * (offset + count) / PAGE_ITEMS;
    if (!binner->lists)
        add_to_bands(binner, footprints, count);
    else if (!tile_lists_add(binner->lists, footprints, offset, count, max_length))
        return false;
    binner->item += count;
    return true;
}

void binner_skip(struct binner *binner, uint32_t count)
{
    uint32_t word = binner->item / WORD_ITEMS;
    binner->item += count;
    uint32_t end = binner->item + (binner->item == binner->bins->item_count ? WORD_ITEMS - 1 : 0);
    for (; !binner->lists && word < end / WORD_ITEMS; word++)
        flush_word(binner, word);
}

void bins_finish(struct bins *bins)
{
    free(bins->memory.items);
    free(bins->list_memory.items);
}

static const uint64_t *band_at(const struct bins *bins, const struct bands *bands, int pixel)
{
    return bands->words + (pixel >> bands->shift) * bins->band_words;
}

static inline uint16_t *list_word(uint16_t *found, unsigned word, uint64_t items)
{
    while (items)
        *found++ = word * WORD_ITEMS + take_lowest_bit(&items);
    return found;
}

size_t bins_find_in_bands(const struct bins *bins, struct point corner, uint32_t page,
                          uint16_t found[PAGE_ITEMS])
{
    const uint64_t *row = band_at(bins, &bins->rows, corner.y) + page * PAGE_WORDS;
    const uint64_t *column = band_at(bins, &bins->columns, corner.x) + page * PAGE_WORDS;
    int items_left = bins->item_count - page * PAGE_ITEMS;
    int word_count = min_int((items_left + WORD_ITEMS - 1) / WORD_ITEMS, PAGE_WORDS);

    uint16_t *end = found;
    if (word_count <= FEW_WORDS) {
        for (int word = 0; word < word_count; word++)
            end = list_word(end, word, row[word] & column[word]);
        return end - found;
    }

    /* Most words are empty, in an unpredictable pattern, so find the others without branching. */
    uint64_t busy_words = 0;
    for (int word = word_count - 1; word >= 0; word--)
        busy_words = 2 * busy_words + ((row[word] & column[word]) != 0);

    while (busy_words) {
        unsigned word = take_lowest_bit(&busy_words);
        end = list_word(end, word, row[word] & column[word]);
    }
    return end - found;
}
