#include "render/bins.h"

#include <stdlib.h>
#include <string.h>

/* To stay within the larger of these, neighbouring tiles share a lane. */
#define BUDGET_WORDS (4 * 1024 * 1024 / sizeof(uint64_t))
#define BUDGET_LANES 96 /* bits for each item */

static void set_lanes(struct lanes *lanes, int length, int lane_length)
{
    lanes->count = (length + lane_length - 1) / lane_length;
    lanes->shift = __builtin_ctz(lane_length);
}

/* Returns how many words it takes. */
static size_t lay_out(struct bins *bins, struct size output, int tiles_per_lane)
{
    set_lanes(&bins->rows, output.height, TILE_HEIGHT * tiles_per_lane);
    set_lanes(&bins->columns, output.width, TILE_WIDTH * tiles_per_lane);
    return (bins->rows.count + bins->columns.count) * bins->lane_words;
}

bool bins_begin(struct bins *bins, const struct frame *frame)
{
    /* An odd length keeps the lanes in different sets of the cache. */
    bins->lane_words = (frame->item_count + WORD_ITEMS - 1) / WORD_ITEMS | 1;
    bins->item_count = frame->item_count;

    size_t budget = max64(BUDGET_WORDS, BUDGET_LANES * bins->lane_words);
    size_t words = lay_out(bins, frame->output, 1);
    /* Not the size after sharing, which can be larger for a frame with fewer items. */
    if (!array_reserve(&bins->memory, min64(words, budget)))
        return false;
    for (int tiles_per_lane = 2; words > budget; tiles_per_lane *= 2)
        words = lay_out(bins, frame->output, tiles_per_lane);

    bins->rows.words = bins->memory.items;
    bins->columns.words = bins->memory.items + bins->rows.count * bins->lane_words;
    return true;
}

void binner_start(struct binner *binner, const struct bins *bins, uint32_t page)
{
    binner->bins = bins;
    binner->item = page * PAGE_ITEMS;
    memset(binner->row_edges, 0, (bins->rows.count + 1) * sizeof(uint64_t));
    memset(binner->column_edges, 0, (bins->columns.count + 1) * sizeof(uint64_t));
}

static void close_lanes(const struct lanes *lanes, uint64_t *edges, size_t word, size_t lane_words)
{
    uint64_t inside = 0, *to = lanes->words + word;
    for (int lane = 0, count = lanes->count; lane < count; lane++, to += lane_words) {
        inside ^= edges[lane];
        edges[lane] = 0;
        *to = inside;
    }
    edges[lanes->count] = 0;
}

static void close_word(struct binner *binner, size_t word)
{
    const struct bins *bins = binner->bins;
    close_lanes(&bins->rows, binner->row_edges, word, bins->lane_words);
    close_lanes(&bins->columns, binner->column_edges, word, bins->lane_words);
}

/* Each box is read a step early, so that the read does not queue behind the scattered writes. */
void binner_add(struct binner *binner, const struct footprint *footprints, uint32_t count)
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
            close_word(binner, (first + i) / WORD_ITEMS - 1);
            bit = 1;
        }
    }
    binner->item += count;
    if (binner->item == binner->bins->item_count && bit != 1)
        close_word(binner, binner->item / WORD_ITEMS);
}

void bins_finish(struct bins *bins)
{
    free(bins->memory.items);
}

static const uint64_t *lane_at(const struct bins *bins, const struct lanes *lanes, int pixel)
{
    return lanes->words + (pixel >> lanes->shift) * bins->lane_words;
}

size_t bins_find(const struct bins *bins, struct point corner, uint32_t page,
                 uint16_t found[PAGE_ITEMS])
{
    const uint64_t *row = lane_at(bins, &bins->rows, corner.y) + page * PAGE_WORDS;
    const uint64_t *column = lane_at(bins, &bins->columns, corner.x) + page * PAGE_WORDS;
    int items_left = bins->item_count - page * PAGE_ITEMS;
    int word_count = min_int((items_left + WORD_ITEMS - 1) / WORD_ITEMS, PAGE_WORDS);

    /* Most words are empty, in no pattern that a branch could learn. */
    uint64_t busy_words = 0;
    for (int word = word_count - 1; word >= 0; word--)
        busy_words = 2 * busy_words + ((row[word] & column[word]) != 0);

    size_t count = 0;
    while (busy_words) {
        unsigned word = take_lowest_bit(&busy_words);
        uint64_t items = row[word] & column[word];
        do
            found[count++] = word * WORD_ITEMS + take_lowest_bit(&items);
        while (items);
    }
    return count;
}
