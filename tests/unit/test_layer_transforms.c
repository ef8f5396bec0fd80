/* The keys that scale, turn, flip and blend a layer. The screen is 400x200. */
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene_pixels.h"
#include "world_fixture.h"

#define BALL "[image ball]|file = ball.png|size = 21x14|"
#define SPRITE BALL "[sprite it]|image = ball|"
#define MAP_FILE "file = ../../tests/unit/everything/map.tmx|"
/* A map of 8x4 pixels, all opaque. */
#define SOLID_MAP "[scene]|background = #f0f|[map it]|file = ../../tests/unit/everything/solid.tmx|"

/* Each has an odd and an even side. */
static const char *const kinds[] = {
    SPRITE,
    BALL "[emitter it]|image = ball|rate = 1|",
    "[text it]|text = Fg|size = 41x36|",
    "[button it]|text = Fg|size = 41x36|do = none|",
    "[map it]|" MAP_FILE "size = 21x14|filter = nearest|",
    SPRITE "parent = box|position = 3, 4|[container box]|size = 41x36|",
};

static struct scene_fixture it;

static void start(const char *text, flicks time)
{
    scene_fixture_restart(&it, text, time);
}

static int finish(void **state)
{
    (void)state;
    scene_fixture_finish(&it);
    return 0;
}

static const struct transform *transform_of(size_t item)
{
    assert_true(item < it.list.transforms.count);
    return &it.list.transforms.items[item];
}

static double degrees_of(size_t item)
{
    return atan2(transform_of(item)->yx, transform_of(item)->xx) * 180 / M_PI;
}

static void assert_maps(size_t item, double x, double y, double to_x, double to_y)
{
    struct fine_point point =
        transform_point(transform_of(item), (struct fine_point){x * FIXED_ONE, y * FIXED_ONE});
    assert_float_equal(point.x / (double)FIXED_ONE, to_x, 0.002);
    assert_float_equal(point.y / (double)FIXED_ONE, to_y, 0.002);
}

static struct rect painted_rect(const struct bitmap *bitmap)
{
    struct rect rect = {0};
    for (int y = 0; y < bitmap->height; y++)
        for (int x = 0; x < bitmap->width; x++)
            if (bitmap_row(bitmap, y)[x] & 0xffffff)
                rect = rect_union(rect, (struct rect){x, y, 1, 1});
    return rect;
}

struct copy {
    const char *keys;
    bool swaps, mirrors[2]; /* the mirrors apply to the result's axes */
    int scale;
};

static void assert_exact_copy(const struct bitmap *plain, const struct bitmap *result,
                              const struct copy *copy)
{
    struct rect from = painted_rect(plain), to = painted_rect(result);
    assert_true(from.width > 10);
    assert_int_equal(to.width, copy->scale * (copy->swaps ? from.height : from.width));
    assert_int_equal(to.height, copy->scale * (copy->swaps ? from.width : from.height));
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            int u = (copy->mirrors[0] ? to.width - 1 - x : x) / copy->scale;
            int v = (copy->mirrors[1] ? to.height - 1 - y : y) / copy->scale;
            assert_int_equal(
                bitmap_row(result, to.y + y)[to.x + x],
                bitmap_row(plain, from.y + (copy->swaps ? u : v))[from.x + (copy->swaps ? v : u)]);
        }
    }
}

TEST(flips_quarter_turns_and_whole_nearest_scales_are_exact_copies_in_every_kind)
{
    static const struct copy copies[] = {
        {"flip = x", false, {true, false}, 1},
        {"flip = y", false, {false, true}, 1},
        {"flip = both|pivot = left", false, {true, true}, 1},
        {"angle = 90", true, {true, false}, 1},
        {"angle = -90", true, {false, true}, 1},
        {"angle = 180|pivot = 2.25, 3", false, {true, true}, 1},
        {"flip = x|angle = 90", true, {true, true}, 1},
        {"scale = 2", false, {false, false}, 2},
        {"scale = 300%|angle = 90", true, {true, false}, 3},
    };
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        char text[400];
        snprintf(text, sizeof text, "%sanchor = center", kinds[kind]);
        struct bitmap plain = pixels_of_scene(text, 0);
        for (const struct copy *copy = copies; copy < copies + COUNT_OF(copies); copy++) {
            snprintf(text, sizeof text, "%sanchor = center|%s%s", kinds[kind], copy->keys,
                     copy->scale > 1 && !strstr(kinds[kind], "filter") ? "|filter = nearest" : "");
            struct bitmap result = pixels_of_scene(text, 0);
            assert_exact_copy(&plain, &result, copy);
            free(result.pixels);
        }
        free(plain.pixels);
    }
}

TEST(the_order_is_flip_scale_turn_and_the_pivot_stays_in_place)
{
    start(SPRITE "position = 100, 50|flip = x|scale = 2, 3|angle = 90|pivot = 1, 4", 0);
    assert_maps(0, 20, 4, 101, 54); /* the flip has brought this point to the pivot */
    assert_maps(0, 19, 4, 101, 56);
    assert_maps(0, 20, 5, 98, 54);
    start(SPRITE "anchor = bottom-right|scale = 0.5|pivot = bottom-right", 0);
    assert_maps(0, 21, 14, 400, 200);
}

TEST(a_smooth_spin_or_zoom_keeps_its_pivot_still_even_at_whole_values)
{
    static const char *const scenes[] = {
        SPRITE "position = 100, 50|spin = 90",
        SPRITE "position = 100, 50|[tween t]|layer = it|angle = 0 -> 360|time = 4s|loop = on",
        SPRITE "position = 100, 50|[tween t]|layer = it|scale = 1.5 -> 3.5|time = 4s",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        start(scenes[i], 0);
        for (int frame = 1; frame < 240; frame++) {
            scene_fixture_draw_at(&it, frame * SECOND / 60);
            assert_maps(0, 10.5, 7, 110.5, 57);
        }
    }
}

TEST(a_spin_is_exact_on_day_900)
{
    start(SPRITE "spin = 0.1", 900 * DAY + 900 * SECOND);
    assert_true(transform_of(0)->xx == 0 && transform_of(0)->yx == FIXED_ONE);
    start(SPRITE "spin = -360/7 deg/s", 896 * DAY + 7 * SECOND / 4);
    assert_true(transform_of(0)->xx == 0 && transform_of(0)->yx == -FIXED_ONE);
    start("[text it]|text = I|spin = 1/120|angle = 10", 900 * DAY + 3600 * SECOND);
    assert_float_equal(degrees_of(0), 40, 0.001);
}

TEST(each_sprite_and_particle_spins_by_its_own_age)
{
    start(SPRITE "spin = 10|[timer more]|after = 2s|do = add", 3 * SECOND);
    assert_float_equal(degrees_of(0), 30, 0.001);
    assert_float_equal(degrees_of(1), 10, 0.001);
    start(BALL "[emitter it]|image = ball|rate = 1|life = 2s|spin = 10", 5500 * MS);
    assert_float_equal(degrees_of(0), 15, 0.001);
    assert_float_equal(degrees_of(1), 5, 0.001);
}

#define CROWD SPRITE "count = 50|position = random|speed = 5..50|edge = remove|"
#define SPRAY BALL "[emitter it]|image = ball|rate = 50|position = random|speed = 5..50|"
#define RANGES "angle = 20..40|spin = -5..5"

TEST(a_range_gives_each_its_own_value_and_moves_nothing)
{
    static const char *const scenes[][2] = {{CROWD, CROWD RANGES}, {SPRAY, SPRAY RANGES}};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        struct scene_fixture plain;
        scene_fixture_init(&plain, scenes[i][0], 60);
        scene_fixture_draw_at(&plain, SECOND);
        start(scenes[i][1], SECOND);
        assert_int_equal(it.list.items.count, plain.list.items.count);
        double low = 90, high = 0;
        for (size_t n = 0; n < it.list.items.count; n++) {
            struct draw_item item = plain.list.items.items[n];
            assert_maps(n, 10.5, 7, item.x + 10.5, item.y + 7);
            low = fmin(low, degrees_of(n));
            high = fmax(high, degrees_of(n));
        }
        assert_true(low >= 15 && low < 22 && high > 38 && high <= 45);
        scene_fixture_finish(&plain);
    }
}

TEST(a_sprite_keeps_its_angle_when_others_end)
{
    start(SPRITE "count = 9|angle = 0..170|loop = once|frame-time = 2s|"
                 "[timer more]|after = 1s|do = add",
          SECOND);
    double angle = degrees_of(9);
    scene_fixture_draw_at(&it, 2500 * MS);
    assert_int_equal(it.list.items.count, 1);
    assert_float_equal(degrees_of(0), angle, 0);
}

/* Counts the frames in which the first item moves left, and checks that just these are mirrored. */
static int check_facing(const char *text, int width)
{
    int steps[3] = {0}, mirrored = 0;
    bool was_mirrored = false;
    int64_t last = 0;
    start(text, 0);
    for (int frame = 0; frame < 100; frame++) {
        scene_fixture_draw_at(&it, frame * 40 * MS);
        int64_t x = transform_point(transform_of(0), (struct fine_point){width * 32768LL, 0}).x;
        steps[0] = steps[1];
        steps[1] = steps[2];
        steps[2] = (x > last) - (x < last);
        if (frame > 3 && steps[0] == steps[1] && steps[1] == steps[2]) /* not at a turn */
            assert_int_equal(was_mirrored, steps[1] < 0);
        was_mirrored = transform_of(0)->xx < 0;
        mirrored += was_mirrored;
        last = x;
    }
    return mirrored;
}

#define AUTO "flip = auto|subpixel = on|"

TEST(flip_auto_mirrors_whatever_is_moving_left)
{
    assert_in_range(check_facing(SPRITE AUTO "velocity = 300, 20", 21), 25, 75);
    assert_int_equal(check_facing(SPRITE AUTO "velocity = -9, 0|edge = wrap", 21), 100);
    assert_int_equal(check_facing(SPRITE AUTO "velocity = 0, -20", 21), 0);
    assert_in_range(check_facing(SPRITE AUTO "velocity = 50, 0|collide = wall|"
                                             "[sprite wall]|image = ball|position = 120, 0",
                                 21),
                    45, 55);
    assert_in_range(check_facing(SPRITE AUTO "map = town|path = 0,0 1,1|step = 1s|"
                                             "[map town]|" MAP_FILE "size = 80x80",
                                 40),
                    24, 26);
    assert_in_range(check_facing(SPRITE AUTO "[tween t]|layer = it|position = 0, 0 -> 90, 0|"
                                             "loop = pingpong|ease = in-out-sine",
                                 21),
                    48, 52);
    assert_int_equal(check_facing(SPRITE AUTO "[tween t]|layer = it|position = 0, 0 -> 90, 0|"
                                              "time = 1.0001s|loop = on",
                                  21),
                     0);
    assert_in_range(check_facing("[text it]|text = I|size = 30x30|position = 0.5, 0.5|" AUTO
                                 "velocity = 300, 0|edge = bounce",
                                 30),
                    25, 75);
}

TEST(flip_auto_mirrors_the_particles_that_fly_left)
{
    start(BALL "[emitter it]|image = ball|rate = 40|speed = 90|position = 200, 0|" AUTO, SECOND);
    int left = 0;
    for (size_t n = 0; n + 1 < it.list.items.count; n++) {
        int64_t x = transform_point(transform_of(n), (struct fine_point){21 * 32768LL, 0}).x;
        assert_int_equal(transform_of(n)->xx < 0, x < 421 * 32768LL);
        left += transform_of(n)->xx < 0;
    }
    assert_in_range(left, 10, 30);
}

TEST(subpixel_draws_between_pixels_and_without_it_a_moved_layer_stays_plain)
{
    start(SPRITE "subpixel = on|velocity = 1, 0", 250 * MS);
    assert_maps(0, 0, 0, 0.25, 0);
    start("[text it]|text = I|subpixel = on|velocity = 1, 0", 0);
    struct draw_item item = it.list.items.items[0];
    scene_fixture_draw_at(&it, 750 * MS);
    assert_maps(0, 0, 0, item.x + 0.75, item.y);
    start(SOLID_MAP "subpixel = on|velocity = -1, 0", 250 * MS);
    assert_int_equal(floor_mod(transform_of(0)->origin.x, fixed_from_int(4)), 3.75 * FIXED_ONE);

    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        char moved[400], placed[400];
        snprintf(moved, sizeof moved,
                 "%sanchor = center|[timer t]|after = 1ms|do = move %s 30.3, -9.5", kinds[kind],
                 strstr(kinds[kind], "[container") ? "box" : "it");
        snprintf(placed, sizeof placed, "%sanchor = center|position = 30, -9", kinds[kind]);
        assert_same_pixels(moved, placed, 500 * MS);
        start(moved, 500 * MS);
        assert_int_equal(it.list.transforms.count + it.list.masks.count, 0);
    }
}

TEST(a_moved_layer_takes_along_its_area_its_paths_and_its_collisions)
{
#define MOVE(what) "|[timer t]|after = 1ms|do = move " what
#define TICKER "[text it]|text = A long line of news|velocity = -90, 0|"
    assert_same_pixels(TICKER "area = 0, 0, 99x30" MOVE("it 40, 20"),
                       TICKER "area = 40, 20, 99x30|position = 40, 20", 500 * MS);
#define TOWN SPRITE "map = town|path = 0,0 1,1|[map town]|" MAP_FILE "size = 80x80"
    assert_same_pixels(TOWN MOVE("town 40, 20"), TOWN "|position = 40, 20", 700 * MS);
#define GAME SPRITE "velocity = 100, 0|collide = wall|[sprite wall]|image = ball|position = "
    assert_same_pixels(GAME "300, 90" MOVE("wall 80, 0"), GAME "80, 0", SECOND);
}

TEST(a_still_transformed_scene_is_steady_and_a_spinning_one_is_not)
{
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (int spins = 0; spins < 2 && !strstr(kinds[kind], "rate"); spins++) {
            char text[400];
            snprintf(text, sizeof text, "%sscale = 1.3|angle = 5..9|flip = auto|spin = %d",
                     kinds[kind], spins);
            start(text, SECOND);
            assert_int_equal(world_steady_until(it.world), spins ? SECOND + 1 : NEVER);
            assert_int_equal(it.list.batches.items[0].still, !spins);
        }
    }
    start(SPRITE "count = 0|spin = 90", SECOND);
    assert_int_equal(world_steady_until(it.world), NEVER);
}

TEST(a_layer_that_cannot_be_seen_is_steady_until_its_tween_brings_it_back)
{
    static const char *const stops[] = {"opacity = 100% -> 0% -> 0% -> 100%",
                                        "tint = red -> transparent -> transparent -> red",
                                        "scale = 1 -> 1, 0 -> 1, 0 -> 1"};
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(stops); i++) {
        const char *kind = kinds[i / COUNT_OF(stops)];
        const char *name = strstr(kind, "container") ? "box" : "it";
        char text[500];
        snprintf(text, sizeof text,
                 "%sspin = 90|[tween out]|layer = %s|time = 3s|%s|"
                 "[tween sway]|layer = %s|position = 0, 0 -> 9, 0|loop = pingpong",
                 kind, name, stops[i % COUNT_OF(stops)], name);
        start(text, 1500 * MS);
        assert_int_equal(world_steady_until(it.world), 2 * SECOND);
        scene_fixture_draw_at(&it, 2 * SECOND);
        assert_int_equal(world_steady_until(it.world), 2 * SECOND + 1);
    }
    start(SPRITE "spin = 90|[tween out]|layer = it|opacity = -> 0%", SECOND);
    assert_int_equal(world_steady_until(it.world), NEVER);
}

TEST(a_scrolling_map_covers_the_screen_at_any_scale_and_angle)
{
    static const char *const keys[] = {"scale = 0.4", "angle = 33", "scale = 7.3|angle = -100",
                                       "flip = both|pivot = 900, -900|scale = 0.8",
                                       "subpixel = on"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        char text[400];
        snprintf(text, sizeof text, SOLID_MAP "velocity = 7, -3|%s", keys[i]);
        struct bitmap magenta = pixels_of_scene(text, 1234 * MS);
        start(text, 1234 * MS);
        assert_true(it.list.batches.items[0].joined);
        it.list.background = 0xff00ff00;
        struct bitmap green = pixels_of_list(&it.list, it.scene->plan.size);
        assert_memory_equal(magenta.pixels, green.pixels, sizeof(color) * 400 * 200);
        free(magenta.pixels);
        free(green.pixels);
    }
}

TEST(a_long_text_lists_the_parts_that_are_in_view)
{
    char line[1500], text[1700];
    snprintf(line, sizeof line, "[text it]|anchor = center|text = %01400d", 0);
    start(line, 0);
    size_t in_view = it.list.items.count, all = it.list.batches.items[0].picture_count;
    assert_true(2 * in_view < all);
    snprintf(text, sizeof text, "%s|scale = 1%%", line);
    start(text, 0);
    assert_int_equal(it.list.items.count, all);
    snprintf(text, sizeof text, "%s|angle = 90", line);
    start(text, 0);
    assert_in_range(it.list.items.count, 1, in_view);

    /* It has left the screen, but for its scale. */
    start("[text it]|text = Wide|velocity = -100, 0|edge = none|scale = 9", SECOND);
    assert_int_equal(it.list.items.count, 1);
    scene_fixture_draw_at(&it, 60 * SECOND);
    assert_int_equal(world_steady_until(it.world), NEVER);
}

TEST(extreme_values_give_a_list_of_bounded_size)
{
    static const char *const keys[] = {"scale = 0", "scale = 1, 0", "scale = 0.00002|angle = 1",
                                       "scale = 1000|spin = 32000",
                                       "scale = 1000|pivot = -16384, 16384|angle = 45"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        for (size_t kind = 0; kind <= COUNT_OF(kinds); kind++) {
            char text[400];
            snprintf(text, sizeof text, "%s%s",
                     kind < COUNT_OF(kinds) ? kinds[kind] : SOLID_MAP "velocity = 1, 1|", keys[i]);
            start(text, 900 * DAY);
            assert_true(it.list.items.capacity <= 1 << 20);
            assert_true(i >= 2 || it.list.items.count == 0);
            free(pixels_of_list(&it.list, it.scene->plan.size).pixels);
        }
    }
}

TEST(only_a_tween_fades_a_button_as_one_picture)
{
#define BUTTON "[button it]|text = Go|do = none|"
    start(BUTTON "opacity = 50%", 0);
    assert_int_equal(it.list.masks.count, 0);
    assert_same_pixels(BUTTON "[tween t]|layer = it|opacity = 0 -> 1",
                       BUTTON "parent = box|[container box]|opacity = 50%", 500 * MS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            flips_quarter_turns_and_whole_nearest_scales_are_exact_copies_in_every_kind),
        cmocka_unit_test(the_order_is_flip_scale_turn_and_the_pivot_stays_in_place),
        cmocka_unit_test(a_smooth_spin_or_zoom_keeps_its_pivot_still_even_at_whole_values),
        cmocka_unit_test(a_spin_is_exact_on_day_900),
        cmocka_unit_test(each_sprite_and_particle_spins_by_its_own_age),
        cmocka_unit_test(a_range_gives_each_its_own_value_and_moves_nothing),
        cmocka_unit_test(a_sprite_keeps_its_angle_when_others_end),
        cmocka_unit_test(flip_auto_mirrors_whatever_is_moving_left),
        cmocka_unit_test(flip_auto_mirrors_the_particles_that_fly_left),
        cmocka_unit_test(subpixel_draws_between_pixels_and_without_it_a_moved_layer_stays_plain),
        cmocka_unit_test(a_moved_layer_takes_along_its_area_its_paths_and_its_collisions),
        cmocka_unit_test(a_still_transformed_scene_is_steady_and_a_spinning_one_is_not),
        cmocka_unit_test(a_layer_that_cannot_be_seen_is_steady_until_its_tween_brings_it_back),
        cmocka_unit_test(a_scrolling_map_covers_the_screen_at_any_scale_and_angle),
        cmocka_unit_test(a_long_text_lists_the_parts_that_are_in_view),
        cmocka_unit_test(extreme_values_give_a_list_of_bounded_size),
        cmocka_unit_test(only_a_tween_fades_a_button_as_one_picture),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
