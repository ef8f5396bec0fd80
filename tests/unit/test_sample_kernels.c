/* Compares each tier's kernels for transformed items with the plain C ones. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "guarded.h"
#include "random_art.h"
#include "render/kernels.h"
#include "render/mipmap.h"
#include "unit.h"

static const char *const vector_caps[] = {"sse2", "avx2"}; /* on ARM, both give NEON */

static struct kernels kernels_of(const char *cap)
{
    struct kernels kernels;
    assert_true(kernels_choose(&kernels, cap, &(struct error){0}));
    return kernels;
}

static void fill_with_noise(struct tile_pixels *tile, struct random *random, uint32_t mask)
{
    for (int y = 0; y < TILE_HEIGHT; y++)
        for (int x = 0; x < TILE_WIDTH; x++)
            *tile_pixel(tile, x, y) = premultiply(random_next(random) & mask);
}

/* Coordinates from before the texture to after it, whose terms wrap around. */
static void set_axis(struct sample_axis *axis, struct random *random, int length, fixed per_x,
                     fixed per_y)
{
    uint32_t start = random_between(random, -4 * FIXED_ONE, (length + 4) * FIXED_ONE);
    uint32_t shift = per_y ? random_next(random) : start;
    for (int x = 0; x < TILE_WIDTH; x++)
        axis->columns[x] = shift + (uint32_t)per_x * (x - TILE_WIDTH / 2);
    for (int y = 0; y < TILE_HEIGHT; y++)
        axis->rows[y] = start - shift + (uint32_t)per_y * (y - TILE_HEIGHT / 2);
}

static fixed random_step(struct random *random, int longest)
{
    fixed step = random_between(random, 0, 3) ? random_between(random, 1, longest) : longest;
    return random_between(random, 0, 3) ? step : -step;
}

static void set_grid(struct sample_grid *grid, struct random *random, enum sample_method method)
{
    struct size size = grid->texture.size;
    bool upright = method == SAMPLE_UPRIGHT;
    int longest = upright || random_between(random, 0, 7) ? 2 * FIXED_ONE : 3000 * FIXED_ONE;
    set_axis(&grid->u, random, size.width, random_step(random, longest),
             upright ? 0 : random_step(random, longest));
    set_axis(&grid->v, random, size.height, upright ? 0 : random_step(random, longest),
             random_step(random, longest));
}

static void compare_tiers(struct random *random, struct texture texture)
{
    struct sample_grid grid = {.texture = texture};
    struct tile_pixels back;
    fill_with_noise(&back, random, UINT32_MAX);
    for (int method = 0; method < SAMPLE_METHOD_COUNT; method++) {
        set_grid(&grid, random, method);
        block_set blocks = random_next(random);
        blocks |= random_next(random);
        struct tile_pixels want = back;
        kernels_of("c").sample[method](&want, &grid, blocks);
        for (size_t i = 0; i < COUNT_OF(vector_caps); i++) {
            struct tile_pixels got = back;
            kernels_of(vector_caps[i]).sample[method](&got, &grid, blocks);
            if (memcmp(&got, &want, sizeof got) != 0)
                fail_msg("method %d differs with the cap %s", method, vector_caps[i]);
        }
    }
}

TEST(every_tier_samples_as_plain_c_does_and_stays_between_guard_pages)
{
    struct random random = {1};
    struct guarded memory = guarded_create(MIPMAP_PIXELS(60, 40) * sizeof(uint32_t));
    for (int round = 0; round < 300; round++) {
        struct size size = {random_between(&random, 1, 60), random_between(&random, 1, 40)};
        struct picture *picture = random_picture(&random, size, round / 2 % ART_KINDS);
        size_t pixels = MIPMAP_PIXELS(picture->box.width, picture->box.height);
        uint32_t *place = round % 2 ? (uint32_t *)memory.start : (uint32_t *)memory.end - pixels;
        struct mipmap_level full_size = {{.factor = 1}, {.factor = 1}};
        compare_tiers(&random, mipmap_build(picture, full_size, picture->box, place));
        picture_destroy(picture);
    }
    guarded_destroy(memory);
}

TEST(every_tier_samples_the_longest_pictures_as_plain_c_does)
{
    struct random random = {2};
    const struct size sizes[] = {{MAX_SIDE, 3}, {3, MAX_SIDE}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct picture *picture = random_picture(&random, sizes[i], ART_OPAQUE);
        for (int round = 0; round < 20; round++)
            compare_tiers(&random, texture_of_picture(picture));
        picture_destroy(picture);
    }
}

TEST(every_tier_joins_as_plain_c_does)
{
    struct random random = {3};
    for (int round = 0; round < 20; round++) {
        struct tile_pixels part, want, got;
        fill_with_noise(&part, &random, round % 4 < 2 ? UINT32_MAX : 0x9fffffff);
        fill_with_noise(&want, &random, 0x7fffffff);
        got = want;
        block_set blocks = random_next(&random);
        kernels_of("c").join(&want, &part, blocks);
        kernels_of(vector_caps[round % 2]).join(&got, &part, blocks);
        assert_true(memcmp(&got, &want, sizeof got) == 0);
    }
}

TEST(joined_parts_add_up_until_they_are_opaque_and_then_the_front_one_wins)
{
    assert_int_equal(disjoint_over(0x40400000, 0xbf00bf00), 0xff40bf00);
    assert_int_equal(disjoint_over(0x40400000, 0xff00ff00), 0xff40bf00);
    assert_int_equal(disjoint_over(0xff112233, 0xffffffff), 0xff112233);
    for (uint32_t front = 0; front < 256; front++)
        for (uint32_t back = 256 - front; back < 256; back++)
            assert_int_equal(disjoint_over(front * 0x01010101, back * 0x01010101), UINT32_MAX);
}

TEST(a_mipmap_averages_from_the_pictures_origin_and_is_clear_beyond_its_box)
{
    color pixels[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff};
    struct picture *picture = picture_create(&(struct bitmap){4, 1, pixels},
                                             (struct rect){0, 0, 4, 1}, (struct point){-1, 0});
    struct mipmap_level level = {{.factor = 2}, {.factor = 1}};
    struct rect whole = mipmap_outer_rect(level, picture->box);
    assert_memory_equal(&whole, (&(struct rect){-1, 0, 3, 1}), sizeof whole);
    uint32_t memory[MIPMAP_PIXELS(3, 1)];
    const uint32_t expected[] = {0x80800000, 0xff008080, 0x80808080};
    assert_memory_equal(mipmap_build(picture, level, whole, memory).pixels, expected,
                        sizeof expected);
    picture_destroy(picture);
}

static uint32_t plain_average(const struct picture *picture, struct mipmap_level level,
                              struct point at)
{
    struct rect box = picture->box;
    struct rect under = rect_intersect(box, (struct rect){at.x * level.x.factor - level.x.phase,
                                                          at.y * level.y.factor - level.y.phase,
                                                          level.x.factor, level.y.factor});
    uint32_t pixel = 0, area = level.x.factor * level.y.factor;
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t sum = area / 2;
        for (int y = under.y; y < under.y + under.height; y++)
            for (int x = under.x; x < under.x + under.width; x++)
                sum += picture->pixels[(y - box.y) * picture->stride + x - box.x] >> shift & 0xff;
        pixel |= sum / area << shift;
    }
    return pixel;
}

TEST(each_pixel_of_a_mipmap_is_the_rounded_average_of_its_area)
{
    static const int factors[] = {1, 2, 3, 4, 6, 16, 24, 192, 256, 384};
    struct random random = {4};
    struct picture *picture = random_picture(&random, (struct size){601, 50}, ART_SOFT);
    uint32_t *memory = calloc(MIPMAP_PIXELS(601, 50), sizeof *memory);
    for (size_t i = 0; i < COUNT_OF(factors) * COUNT_OF(factors); i++) {
        int across = factors[i % COUNT_OF(factors)], down = factors[i / COUNT_OF(factors)];
        struct mipmap_level level = {{across, random_between(&random, 0, across - 1)},
                                     {down, random_between(&random, 0, down - 1)}};
        struct rect whole = mipmap_outer_rect(level, picture->box);
        struct texture mipmap = mipmap_build(picture, level, whole, memory);
        for (int y = 0; y < whole.height; y++)
            for (int x = 0; x < whole.width; x++)
                assert_int_equal(
                    sample_row(mipmap, y)[x],
                    plain_average(picture, level, (struct point){whole.x + x, whole.y + y}));
    }
    free(memory);
    picture_destroy(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tier_samples_as_plain_c_does_and_stays_between_guard_pages),
        cmocka_unit_test(every_tier_samples_the_longest_pictures_as_plain_c_does),
        cmocka_unit_test(every_tier_joins_as_plain_c_does),
        cmocka_unit_test(joined_parts_add_up_until_they_are_opaque_and_then_the_front_one_wins),
        cmocka_unit_test(a_mipmap_averages_from_the_pictures_origin_and_is_clear_beyond_its_box),
        cmocka_unit_test(each_pixel_of_a_mipmap_is_the_rounded_average_of_its_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
