/* [box]: its pixels, its memory, and what a bar repaints. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "base/hash.h"
#include "image/rounded_rect.h"
#include "render_fixture.h"
#include "scene_pixels.h"

#define SCREEN ((struct size){400, 200})
#define RED 0xff0000u

static uint32_t rgb_at(const struct bitmap *bitmap, int x, int y)
{
    return bitmap_row(bitmap, y)[x] & 0xffffff;
}

static struct rect red_area(const struct draw_list *list)
{
    struct bitmap bitmap = pixels_of_list(list, SCREEN);
    struct rect area = {0};
    for (int y = 0; y < bitmap.height; y++)
        for (int x = 0; x < bitmap.width; x++)
            if (rgb_at(&bitmap, x, y) == RED)
                area = rect_union(area, (struct rect){x, y, 1, 1});
    free(bitmap.pixels);
    return area;
}

static void expect_red(const char *text, struct rect expected)
{
    struct scene_fixture it = {0};
    scene_fixture_restart(&it, text, 0);
    struct rect area = red_area(&it.list);
    if (memcmp(&area, &expected, sizeof area) != 0)
        fail_msg("%d,%d %dx%d is red in %s", area.x, area.y, area.width, area.height, text);
    scene_fixture_finish(&it);
}

TEST(a_box_has_its_size_or_that_of_its_parent)
{
    expect_red("[box b]|color = red|size = 131x70|anchor = bottom-right",
               (struct rect){269, 130, 131, 70});
    expect_red("[box b]|color = red", rect_of_size(SCREEN));
    expect_red(
        "[container c]|size = 50x40|position = 7, 9|[box b]|parent = c|color = red|size = fill",
        (struct rect){7, 9, 50, 40});
    expect_red("[box b]|color = red|size = 100x80|border = 3px, blue", (struct rect){3, 3, 94, 74});
    expect_red("[box b]|color = red|size = 900x900|position = -850, -800",
               (struct rect){0, 0, 50, 100});
}

static uint32_t pixel_of(const struct picture *picture, int x, int y)
{
    if (!rect_contains(picture->box, (struct point){x, y}))
        return 0;
    return picture->pixels[(y - picture->box.y) * picture->stride + x - picture->box.x];
}

TEST(the_tiles_of_any_rectangle_equal_it_drawn_whole)
{
    const int side = TILED_PICTURE_SIDE;
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t a = mix_bits(seed + 1), b = mix_bits(a), c = mix_bits(b);
        struct rounded_rect rect = {
            .size = {1 + a % 400, 1 + (a >> 16) % 330},
            .radius = seed % 3 ? (a >> 32) % 140 : 0,
            .border_width = seed % 5 ? (a >> 48) % 80 : 0,
            .fill = b,
            .fill_end = b >> 32,
            .border = c,
            .has_gradient = c >> 40 & 1,
            .towards = c >> 41 & 3,
            .samples = 4,
        };
        struct budget budget = {.limit_bytes = UINT64_MAX};
        struct error error;
        struct frame_set frame_set = {0};
        struct tiled_picture tiled;
        struct picture *whole = rounded_rect_draw(&rect, &budget, &error);
        assert_true(whole && rounded_rect_draw_tiled(&rect, &tiled, &frame_set, &budget, &error));
        for (int y = 0; y < rect.size.height; y++)
            for (int x = 0; x < rect.size.width; x++)
                if (pixel_of(whole, x, y) !=
                    pixel_of(tiled.pictures[tiled_picture_index(&tiled, x / side, y / side)],
                             x % side, y % side))
                    fail_msg("seed %d differs at %d,%d", (int)seed, x, y);
        picture_destroy(whole);
        frame_set_finish(&frame_set);
    }
}

TEST(a_gradient_runs_evenly_from_one_side_to_the_other)
{
    static const struct {
        const char *text;
        struct point start, step;
    } cases[] = {
        {"[box b]|size = 86x86|color = red -> blue", {0, 70}, {1, 0}},
        {"[box b]|size = 86x86|color = red→blue|direction = left", {85, 70}, {-1, 0}},
        {"[box b]|size = 86x86|color = red -> blue|direction = down", {70, 0}, {0, 1}},
        {"[box b]|size = 86x86|color = #f00->#00f|direction = up", {70, 85}, {0, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct bitmap bitmap = pixels_of_scene(cases[i].text, 0);
        struct point start = cases[i].start, step = cases[i].step;
        for (int k = 0; k <= 85; k++)
            assert_int_equal(rgb_at(&bitmap, start.x + k * step.x, start.y + k * step.y),
                             (255 - 3 * k) << 16 | 3 * k);
        free(bitmap.pixels);
    }
}

TEST(a_gradient_to_transparent_has_no_dark_fringe)
{
    struct bitmap bitmap = pixels_of_scene(
        "[scene]|background = white|[box b]|size = 256x9|color = red -> transparent", 0);
    for (int x = 0; x < 256; x++)
        assert_int_equal(rgb_at(&bitmap, x, 4), RED | x << 8 | x);
    free(bitmap.pixels);
}

/* Where 4 tiles meet, 4 samples are rounded and summed, which is within 2 levels of exact. */
TEST(a_turned_or_shrunk_box_shows_no_seam_between_its_tiles)
{
    static const char *const texts[] = {
        "[box b]|size = 700x700|anchor = center|color = #f008|angle = 17",
        "[box b]|size = 2500x2500|anchor = center|color = #f008|angle = 5|scale = 0.23",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct bitmap bitmap = pixels_of_scene(texts[i], 0);
        for (int at = 0; at < bitmap.width * bitmap.height; at++)
            assert_in_range(bitmap.pixels[at] >> 16 & 0xff, 0x88 - 2, 0x88 + 2);
        free(bitmap.pixels);
    }
}

TEST(a_plain_box_that_fills_a_4k_screen_takes_under_64_kib)
{
    struct error error;
    struct scene *scene = scene_of_text("[box b]|color = #000a", (struct size){3840, 2160}, &error);
    assert_non_null(scene);
    assert_in_range(scene->budget.peak_bytes, 1, 64 << 10);
    scene_destroy(scene);
}

#define BAR "|[box b]|color = red|size = 200x100|fill = v|"

TEST(a_bar_fills_from_min_to_max_along_its_direction)
{
    expect_red("[var v]|value = 25" BAR, (struct rect){0, 0, 50, 100});
    expect_red("[var v]|value = 25" BAR "direction = left", (struct rect){150, 0, 50, 100});
    expect_red("[var v]|value = 25" BAR "direction = down", (struct rect){0, 0, 200, 25});
    expect_red("[var v]|value = 25" BAR "direction = up", (struct rect){0, 75, 200, 25});
    expect_red("[var v]|value = 0.25|min = -0.5|max = 0.5" BAR, (struct rect){0, 0, 150, 100});
    expect_red("[var v]|value = 450000000000|max = 900000000000" BAR,
               (struct rect){0, 0, 100, 100});
    expect_red("[var v]|value = 101" BAR, (struct rect){0, 0, 200, 100});
    expect_red("[var v]|value = -1" BAR, (struct rect){0});
    expect_red("[var v]|value = soon" BAR, (struct rect){0});
}

TEST(a_bar_keeps_its_whole_border_and_fills_what_is_inside)
{
    expect_red("[var v]|value = 10" BAR "border = 10 blue", (struct rect){10, 10, 18, 80});
    assert_same_pixels(
        "[var v]|value = 0" BAR "border = 4 #00f8|radius = 30|angle = 9",
        "[box b]|color = transparent|size = 200x100|border = 4 #00f8|radius = 30|angle = 9", 0);
    assert_same_pixels("[var v]|value = 100" BAR "border = 4 #00f8|radius = 30|angle = 9",
                       "[box b]|color = red|size = 200x100|border = 4 #00f8|radius = 30|angle = 9",
                       0);
}

TEST(a_moving_bar_allocates_nothing_and_repaints_only_the_tiles_at_its_end)
{
    struct scene_fixture it;
    struct render_fixture fixture;
    scene_fixture_init(
        &it,
        "[box back]|color = navy -> teal|[var v]|[box b]|size = 400x32|color = red -> lime|radius "
        "= 9|border = 2 white|fill = v|[timer t]|every = 1s|do = inc v",
        60);
    fixture_init(&fixture, unscaled(SCREEN), 0);
    for (int second = 0; second <= 100; second++) {
        allocations_reset();
        assert_true(world_advance(it.world, second * FLICKS_PER_SECOND));
        assert_true(world_draw(it.world, &fixture.scene));
        uint64_t bytes = fixture_draw(&fixture, 0);
        if (second > 1) {
            assert_int_equal(allocations_count(), 0);
            assert_in_range(bytes, 1, 2 * TILED_PICTURE_SIDE * 32 * sizeof(color));
        }
        struct bitmap whole = pixels_of_list(&fixture.scene, SCREEN);
        fixture_assert_surface(&fixture, 0, &whole);
        free(whole.pixels);
    }
    fixture_finish(&fixture);
    scene_fixture_finish(&it);
}

TEST(a_bar_takes_a_tap_on_its_empty_part_too)
{
    struct scene_fixture it = {0};
    scene_fixture_restart(&it, "[var v]" BAR "on-tap = inc v 10", 0);
    scene_fixture_do(&it, "tap 199, 99");
    scene_fixture_do(&it, "tap 200, 99");
    scene_fixture_draw_at(&it, 0);
    assert_int_equal(red_area(&it.list).width, 20);
    scene_fixture_finish(&it);
}

TEST(a_mistake_in_a_box_is_named_with_its_cure)
{
    static const char *const cases[][2] = {
        {"[box b]|color = red -> lime -> blue", "two colours, such as navy -> teal"},
        {"[box b]|color = red ->", "two colours, such as navy -> teal"},
        {"[box b]|color = red -> bleu", "\"bleu\""},
        {"[box b]|border = red", "such as 2 white"},
        {"[box b]|border = 1.5 red", "such as 2 white"},
        {"[box b]|fill = red", "color = red"},
        {"[var level]|[box b]|fill = levl", "did you mean \"level\""},
        {"[var v]|min = 100|value = 100|[box b]|fill = v", "give [var v] a max"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_null(scene_of_text(cases[i][0], SCREEN, &error));
        if (!strstr(error.message, cases[i][1]))
            fail_msg("%s", error.message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_box_has_its_size_or_that_of_its_parent),
        cmocka_unit_test(the_tiles_of_any_rectangle_equal_it_drawn_whole),
        cmocka_unit_test(a_gradient_runs_evenly_from_one_side_to_the_other),
        cmocka_unit_test(a_gradient_to_transparent_has_no_dark_fringe),
        cmocka_unit_test(a_turned_or_shrunk_box_shows_no_seam_between_its_tiles),
        cmocka_unit_test(a_plain_box_that_fills_a_4k_screen_takes_under_64_kib),
        cmocka_unit_test(a_bar_fills_from_min_to_max_along_its_direction),
        cmocka_unit_test(a_bar_keeps_its_whole_border_and_fills_what_is_inside),
        cmocka_unit_test(a_moving_bar_allocates_nothing_and_repaints_only_the_tiles_at_its_end),
        cmocka_unit_test(a_bar_takes_a_tap_on_its_empty_part_too),
        cmocka_unit_test(a_mistake_in_a_box_is_named_with_its_cure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
