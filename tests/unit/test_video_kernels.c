/* Compares the kernels for video frames with the standards' formulas, and each tier with C. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "random_video.h"
#include "render/kernels.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

static const char *const vector_caps[] = {"sse2", "avx2"}; /* on ARM, both give NEON */

static struct kernels kernels_of(const char *cap)
{
    struct kernels kernels;
    assert_true(kernels_choose(&kernels, cap, &(struct error){0}));
    return kernels;
}

/* What U and V add to blue, green and red, in 1/256 of a level. */
static void exact_chroma(const struct video_frame *frame, int u, int v, int terms[3])
{
    double kr = frame->matrix == VIDEO_BT709 ? 0.2126 : 0.299;
    double kb = frame->matrix == VIDEO_BT709 ? 0.0722 : 0.114;
    double scale = 256 * (frame->is_full_range ? 1 : 255.0 / 224);
    double blue = 2 * (1 - kb) * (u - 128) * scale, red = 2 * (1 - kr) * (v - 128) * scale;
    terms[0] = lround(blue);
    terms[1] = lround(-(kr * red + kb * blue) / (1 - kr - kb));
    terms[2] = lround(red);
}

/* Over every U, in 1/256 of a level. */
static int largest_error(const struct kernels *kernels, const struct test_video *video, int v,
                         int y_step)
{
    const struct video_frame *frame = &video->frame;
    int terms[256][3], largest = 0;
    for (int u = 0; u < 256; u++) {
        *test_video_at(video, VIDEO_U, u, 0) = u;
        *test_video_at(video, VIDEO_V, u, 0) = v;
        exact_chroma(frame, u, v, terms[u]);
    }
    for (int y = v % y_step; y < 256; y += y_step) {
        uint32_t pixels[512];
        memset(test_video_at(video, VIDEO_Y, 0, 0), y, COUNT_OF(pixels));
        kernels->convert_video(pixels, 0, frame, rect_of_size(frame->size));
        int grey = frame->is_full_range ? y * 256 : (y - 16) * 255 * 256 / 219;
        for (size_t u = 0; u < 256; u++)
            for (int i = 0; i < 3; i++) {
                int exact = min_int(max_int(grey + terms[u][i], 0), 255 * 256);
                largest = max_int(largest, abs((int)(pixels[2 * u] >> 8 * i & 0xff) * 256 - exact));
            }
    }
    return largest;
}

/* Every U and V meet every 17th Y. With ALL_YUV in the environment they meet all, which is slow. */
TEST(each_channel_is_less_than_three_quarters_of_a_level_from_the_formula)
{
    struct kernels kernels = kernels_of(NULL);
    struct test_video video = random_video(&(struct random){1}, (struct size){512, 1}, false);
    for (int kind = 0; kind < 4; kind++) {
        video.frame.matrix = kind / 2;
        video.frame.is_full_range = kind % 2;
        for (int v = 0; v < 256; v++)
            assert_in_range(largest_error(&kernels, &video, v, getenv("ALL_YUV") ? 1 : 17), 0, 191);
    }
    test_video_finish(&video);
}

TEST(black_white_and_full_range_greys_are_exact_and_alpha_is_premultiplied)
{
    static const struct {
        bool is_full_range;
        uint8_t y, alpha;
        uint32_t pixel;
    } cases[] = {{false, 16, 255, 0xff000000},
                 {false, 235, 255, 0xffffffff},
                 {true, 0, 255, 0xff000000},
                 {true, 255, 255, 0xffffffff},
                 {true, 0x41, 255, 0xff414141},
                 {true, 200, 51, 0x33282828},
                 {false, 235, 0, 0}};
    struct kernels kernels = kernels_of("c");
    struct test_video video = random_video(&(struct random){1}, (struct size){1, 1}, true);
    *test_video_at(&video, VIDEO_U, 0, 0) = *test_video_at(&video, VIDEO_V, 0, 0) = 128;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t pixels[LINE_WIDTH];
        video.frame.is_full_range = cases[i].is_full_range;
        *test_video_at(&video, VIDEO_Y, 0, 0) = cases[i].y;
        *test_video_at(&video, VIDEO_ALPHA, 0, 0) = cases[i].alpha;
        kernels.convert_video(pixels, 0, &video.frame, (struct rect){0, 0, LINE_WIDTH, 1});
        assert_int_equal(pixels[0], cases[i].pixel);
    }
    test_video_finish(&video);
}

static void compare_conversions(const struct kernels *tier, struct random *random,
                                const struct video_frame *frame)
{
    struct rect part = {pick(0, frame->size.width - 1) & -2, pick(0, frame->size.height - 1), 0, 0};
    part.width = (pick(1, frame->size.width - part.x) + LINE_WIDTH - 1) & -LINE_WIDTH;
    part.height = pick(1, frame->size.height - part.y);
    ptrdiff_t stride = part.width + pick(0, 1) * pick(1, 20);
    size_t bytes = (stride * (part.height - 1) + part.width) * sizeof(uint32_t);
    struct guarded expected = guarded_create(bytes), got = guarded_create(bytes);
    kernels_of("c").convert_video((uint32_t *)(expected.end - bytes), stride, frame, part);
    bool stores = !frame->planes[VIDEO_ALPHA] && pick(0, 1);
    (stores ? tier->store_video : tier->convert_video)((uint32_t *)(got.end - bytes), stride, frame,
                                                       part);
    tier->flush();
    assert_memory_equal(got.start, expected.start, got.end - got.start);
    guarded_destroy(expected);
    guarded_destroy(got);
}

TEST(every_tier_converts_as_plain_c_does_and_stays_between_guard_pages)
{
    struct random *random = &(struct random){2};
    for (int round = 0; round < 400; round++) {
        struct kernels tier = kernels_of(vector_caps[round % 2]);
        struct size size = {pick(0, 3) ? pick(1, 200) : 128, pick(1, 9)};
        struct test_video video = random_video(random, size, pick(0, 2) == 0);
        compare_conversions(&tier, random, &video.frame);
        test_video_finish(&video);
    }
}

TEST(every_tier_shrinks_a_plane_to_the_rounded_averages_of_its_areas)
{
    struct random *random = &(struct random){3};
    for (int round = 0; round < 200; round++) {
        struct kernels tier = kernels_of(round % 2 ? NULL : "c");
        struct size area = {pick(1, 16), pick(1, 16)};
        if (round % 3 == 0)
            area.width = area.height = pick(2, 4);
        int count = pick(1, 1100 / area.width), pixels = area.width * area.height;
        struct test_video video =
            random_video(random, (struct size){count * area.width, area.height}, false);
        struct guarded memory = guarded_create(count + SHRINK_STEP);
        uint8_t *row = memory.end - ((count + SHRINK_STEP - 1) & -SHRINK_STEP);
        tier.shrink_plane(row, video.frame.planes[VIDEO_Y], video.frame.strides[VIDEO_Y], area,
                          count);
        for (int x = 0; x < count; x++) {
            int sum = 0;
            for (int i = 0; i < pixels; i++)
                sum += *test_video_at(&video, VIDEO_Y, x * area.width + i % area.width,
                                      i / area.width);
            assert_int_equal(row[x], (sum + pixels / 2) / pixels);
        }
        guarded_destroy(memory);
        test_video_finish(&video);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_channel_is_less_than_three_quarters_of_a_level_from_the_formula),
        cmocka_unit_test(black_white_and_full_range_greys_are_exact_and_alpha_is_premultiplied),
        cmocka_unit_test(every_tier_converts_as_plain_c_does_and_stays_between_guard_pages),
        cmocka_unit_test(every_tier_shrinks_a_plane_to_the_rounded_averages_of_its_areas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
