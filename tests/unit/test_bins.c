/* Each way of binning finds exactly the items that touch a tile. */
#include <stdlib.h>

#include "base/random.h"
#include "render/bins.h"
#include "unit.h"

static const struct size output = {1000, 700};

/* Every tenth item draws nothing. */
static struct footprint *random_footprints(uint32_t count, int max_side)
{
    struct random random = {count};
    struct footprint *footprints = calloc(count, sizeof *footprints);
    assert_non_null(footprints);
    for (uint32_t i = 0; i < count; i++) {
        int x = random_between(&random, 0, output.width - 1);
        int y = random_between(&random, 0, output.height - 1);
        struct box box = {x, y, min_int(x + random_between(&random, 1, max_side), output.width),
                          min_int(y + random_between(&random, 1, max_side), output.height)};
        footprints[i].box = i % 10 == 9 ? NO_BOX : box;
    }
    return footprints;
}

static bool fill_page(struct bins *bins, const struct footprint *footprints, uint32_t page,
                      bool may_list)
{
    struct binner binner;
    binner_start(&binner, bins, page, may_list);
    uint32_t end = min64((page + 1) * PAGE_ITEMS, bins->item_count);
    for (uint32_t first = page * PAGE_ITEMS; first < end; first += 100)
        if (!binner_add(&binner, footprints + first, min_int(end - first, 100)))
            return false;
    return true;
}

static void check_tile(const struct bins *bins, const struct footprint *footprints, uint32_t page,
                       struct point corner)
{
    uint16_t found[PAGE_ITEMS], expected[PAGE_ITEMS];
    size_t count = 0;
    for (uint32_t i = 0; i < PAGE_ITEMS && page * PAGE_ITEMS + i < bins->item_count; i++) {
        struct box box = footprints[page * PAGE_ITEMS + i].box;
        if (box.left < corner.x + TILE_WIDTH && box.right > corner.x &&
            box.top < corner.y + TILE_HEIGHT && box.bottom > corner.y)
            expected[count++] = i;
    }
    assert_int_equal(bins_find(bins, corner, page, found), count);
    assert_memory_equal(found, expected, count * sizeof *found);
}

/* Bins and checks a frame. Returns the number of pages that have lists. */
static int check_frame(struct bins *bins, uint32_t count, int max_side)
{
    struct footprint *footprints = random_footprints(count, max_side);
    int listed = 0;
    assert_true(bins_begin(bins, &(struct frame){.output = output, .item_count = count}));
    for (uint32_t page = 0; page < bins_page_count(bins); page++)
        if (!fill_page(bins, footprints, page, true))
            assert_true(fill_page(bins, footprints, page, false));
    for (uint32_t page = 0; page < bins_page_count(bins); page++) {
        listed += page < MAX_LISTED_PAGES && bins->lists[page].ends;
        for (int y = 0; y < output.height; y += TILE_HEIGHT)
            for (int x = 0; x < output.width; x += TILE_WIDTH)
                check_tile(bins, footprints, page, (struct point){x, y});
    }
    free(footprints);
    return listed;
}

TEST(small_items_at_the_front_are_listed_and_all_others_are_in_the_bands)
{
    struct bins bins = {0};
    assert_int_equal(check_frame(&bins, 1000, 80), 1);
    assert_int_equal(check_frame(&bins, 100, 80), 0);
    assert_int_equal(check_frame(&bins, 9 * PAGE_ITEMS + 1, 20), MAX_LISTED_PAGES);
    assert_int_equal(check_frame(&bins, PAGE_ITEMS + 10, 500), 1);
    assert_int_equal(check_frame(&bins, 2 * PAGE_ITEMS, 500), 0);
    bins_finish(&bins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_items_at_the_front_are_listed_and_all_others_are_in_the_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
