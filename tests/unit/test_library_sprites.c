/* The frames, colours and transforms of the library's sprites. */
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "allocations.h"
#include "encode.h"
#include "library/library.h"

#define SIDE 96
#define MANY 500

/* 3x2 pixels. From the top left, their blue is 10, 20, 30 and then 40, 50, 60. */
static const uint8_t six_bmp[78] = {
    'B',       'M',       78,        [10] = 54, [14] = 40, [18] = 3,  [22] = 2, [26] = 1,
    [28] = 24, [54] = 40, [57] = 50, [60] = 60, [66] = 10, [69] = 20, [72] = 30};

static struct kmsprite *player;
static struct kmsprite_picture *six;
static struct draw_list list;

static int set_up(void **state)
{
    (void)state;
    player = kmsprite_create();
    six = kmsprite_picture_load_memory(player, six_bmp, sizeof six_bmp);
    return kmsprite_open_memory(player, SIDE, SIDE);
}

static int tear_down(void **state)
{
    (void)state;
    allocations_reset();
    kmsprite_destroy(player);
    draw_list_finish(&list);
    return 0;
}

static const uint32_t *step(void)
{
    int stride;
    assert_int_equal(kmsprite_step(player), 1);
    const uint32_t *pixels = kmsprite_pixels(player, &stride);
    assert_int_equal(stride, SIDE);
    return pixels;
}

static uint32_t next_pixel(int x, int y)
{
    return step()[y * SIDE + x] & 0xffffff;
}

static size_t count_batches(void)
{
    draw_list_clear(&list);
    assert_true(sprites_draw(player, (struct size){SIDE, SIDE}, FILTER_SMOOTH, &list));
    return list.batches.count;
}

static void assert_refused(int status, const char *message)
{
    assert_int_equal(status, -1);
    assert_non_null(strstr(kmsprite_error(player), message));
}

TEST(a_grid_is_cut_row_by_row_and_a_sprite_shows_any_frame)
{
    struct kmsprite_picture *grid =
        kmsprite_picture_load_grid_memory(player, six_bmp, sizeof six_bmp, 1, 1);
    struct kmsprite_sprite *sprite = kmsprite_sprite_add(player, grid, 5, 5);
    assert_int_equal(kmsprite_picture_frame_count(grid), 6);
    assert_int_equal(next_pixel(5, 5), 10);
    for (int frame = 5; frame >= 0; frame--) {
        assert_int_equal(kmsprite_sprite_set_frame(sprite, frame), 0);
        assert_int_equal(next_pixel(5, 5), 10 * (frame + 1));
        assert_int_equal(next_pixel(6, 5), 0);
    }
}

TEST(animations_sheets_and_grid_files_keep_all_their_frames)
{
    struct bytes gif = encode_gif((struct size){8, 8}, 5);
    assert_int_equal(
        kmsprite_picture_frame_count(kmsprite_picture_load_memory(player, gif.data, gif.size)), 5);
    bytes_free(&gif);
    assert_int_equal(kmsprite_picture_frame_count(
                         kmsprite_picture_load(player, "tests/unit/everything/sheet.json")),
                     2);
    struct kmsprite_picture *grid =
        kmsprite_picture_load_grid(player, "assets/builtin/ball.png", 32, 16);
    int width, height;
    kmsprite_picture_size(grid, &width, &height);
    assert_true(width == 32 && height == 16 && kmsprite_picture_frame_count(grid) == 8);
    assert_int_equal(kmsprite_picture_frame_count(six), 1);
}

TEST(tint_and_opacity_change_one_sprite_and_keep_the_order)
{
    kmsprite_sprite_add(player, six, 0, 0);
    struct kmsprite_sprite *middle = kmsprite_sprite_add(player, six, 1, 0);
    struct kmsprite_sprite *top = kmsprite_sprite_add(player, six, 2, 0);
    assert_int_equal(kmsprite_sprite_set_tint(middle, 0xffff80), 0);
    assert_true(next_pixel(0, 1) == 40 && next_pixel(1, 1) == 20 && next_pixel(2, 1) == 40);
    assert_int_equal(kmsprite_sprite_set_opacity(top, 0.5), 0);
    assert_int_equal(next_pixel(4, 1), 30);
    assert_int_equal(kmsprite_sprite_set_opacity(top, 0), 0);
    assert_int_equal(next_pixel(2, 1), 25);
}

static void assert_maps(int x, int y, int to_x, int to_y)
{
    struct fine_point point = transform_point(
        list.transforms.items, (struct fine_point){fixed_from_int(x), fixed_from_int(y)});
    assert_int_equal(point.x, fixed_from_int(to_x));
    assert_int_equal(point.y, fixed_from_int(to_y));
}

TEST(a_sprite_is_flipped_then_scaled_then_turned_about_its_centre)
{
    struct kmsprite_picture *ball = kmsprite_picture_load(player, "assets/builtin/ball.png");
    struct kmsprite_sprite *sprite = kmsprite_sprite_add(player, ball, 0, 0);
    kmsprite_sprite_set_angle(sprite, 90 - 360 * 1e9);
    kmsprite_sprite_set_scale(sprite, 2, 0.5);
    kmsprite_sprite_set_flip(sprite, KMSPRITE_FLIP_X);
    kmsprite_sprite_move(sprite, 100, 200);
    assert_int_equal(count_batches(), 1);
    assert_maps(32, 32, 132, 232);
    assert_maps(0, 32, 132, 232 + 64);
    assert_maps(32, 0, 132 + 16, 232);
}

/* The blue of each pixel that is not black, in tens, row by row. */
static int64_t visible_digits(void)
{
    const uint32_t *pixels = step();
    int64_t digits = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_int_equal((pixels[i] & 0xffffff) % 10, 0);
        if (pixels[i] & 0xffffff)
            digits = 10 * digits + (pixels[i] & 0xffffff) / 10;
    }
    return digits;
}

TEST(flips_and_quarter_turns_are_exact_copies)
{
    static const struct {
        int flip, degrees, digits;
    } cases[] = {{KMSPRITE_FLIP_X, 0, 321654},      {KMSPRITE_FLIP_Y, 0, 456123},
                 {KMSPRITE_FLIP_BOTH, 0, 654321},   {KMSPRITE_FLIP_NONE, 90, 415263},
                 {KMSPRITE_FLIP_NONE, -90, 362514}, {KMSPRITE_FLIP_NONE, 540, 654321},
                 {KMSPRITE_FLIP_X, 90, 635241},     {KMSPRITE_FLIP_BOTH, 180, 123456}};
    struct kmsprite_sprite *sprite = kmsprite_sprite_add(player, six, 10, 10);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        kmsprite_sprite_set_flip(sprite, cases[i].flip);
        kmsprite_sprite_set_angle(sprite, cases[i].degrees);
        assert_int_equal(visible_digits(), cases[i].digits);
    }
}

struct look {
    const char *filter;
    double scale_x, scale_y, angle, opacity;
    int flip;
    uint32_t tint;
};

static void load_scene(const struct look *look, bool visible)
{
    static const char *const flips[] = {"off", "x", "y", "both"};
    char text[400];
    int size = snprintf(text, sizeof text,
                        "[scene]\nbackground = teal\nfilter = %s\n"
                        "[image ball]\nfile = assets/builtin/ball.png\nframe-size = 31x20\n"
                        "[sprite it]\nimage = ball\nframes = 1\nposition = 30, 41\nvisible = %s\n"
                        "flip = %s\nscale = %g, %g\nangle = %g\nopacity = %g\ntint = #%06x\n",
                        look->filter, visible ? "on" : "off", flips[look->flip], look->scale_x,
                        look->scale_y, look->angle, look->opacity, look->tint);
    assert_int_equal(kmsprite_load_memory(player, text, size), 0);
}

TEST(a_sprite_looks_the_same_as_one_in_a_scene_with_the_same_keys)
{
    static const struct look looks[] = {
        {"smooth", 1, 1, 90, 1, 0, 0xffffff},        {"smooth", 1, 1, 270, 0.5, 1, 0xff8040},
        {"smooth", 1.5, 0.75, 33, 0.3, 2, 0x80ffff}, {"nearest", 2, 2, 0, 1, 3, 0xffffff},
        {"smooth", 2, 2, 0, 1, 0, 0xffffff},         {"nearest", 1.25, 2, -100.5, 1, 1, 0xffffff},
        {"nearest", 1.5, 1.5, 0, 1, 0, 0xffffff},    {"smooth", 0.25, 0.3, 10, 1, 0, 0xffffff},
        {"smooth", 0, 0, 0, 1, 0, 0xffffff},         {"smooth", 1000, 1000, 45, 1, 0, 0xffffff}};
    static uint32_t expected[SIDE * SIDE];
    struct kmsprite_picture *ball =
        kmsprite_picture_load_grid(player, "assets/builtin/ball.png", 31, 20);
    for (const struct look *look = looks; look < looks + COUNT_OF(looks); look++) {
        load_scene(look, true);
        memcpy(expected, step(), sizeof expected);
        load_scene(look, false);
        struct kmsprite_sprite *sprite = kmsprite_sprite_add(player, ball, 30, 41);
        kmsprite_sprite_set_frame(sprite, 1);
        kmsprite_sprite_set_flip(sprite, look->flip);
        kmsprite_sprite_set_scale(sprite, look->scale_x, look->scale_y);
        kmsprite_sprite_set_angle(sprite, look->angle);
        kmsprite_sprite_set_opacity(sprite, look->opacity);
        kmsprite_sprite_set_tint(sprite, look->tint);
        if (memcmp(step(), expected, sizeof expected) != 0)
            fail_msg("look %td differs", look - looks);
        kmsprite_sprite_remove(sprite);
    }
}

TEST(a_bad_value_is_refused_and_changes_nothing)
{
    struct kmsprite_sprite *sprite = kmsprite_sprite_add(player, six, 0, 0);
    const double bad[] = {NAN, INFINITY, -INFINITY, 1e300, -1e16};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_refused(kmsprite_sprite_set_scale(sprite, 2, bad[i]), "scale cannot be");
        assert_refused(kmsprite_sprite_set_angle(sprite, bad[i]), "angle cannot be");
        assert_refused(kmsprite_sprite_set_scale(sprite, bad[i], 2), "scale cannot be");
        assert_refused(kmsprite_sprite_set_opacity(sprite, bad[i]), "opacity cannot be");
    }
    assert_refused(kmsprite_sprite_set_scale(sprite, -1, 1), "be -1; give 0 to 1000");
    assert_refused(kmsprite_sprite_set_scale(sprite, 1, 1000.5), "be 1000.5; give 0 to 1000");
    assert_refused(kmsprite_sprite_set_opacity(sprite, 255), "be 255; give 0 to 1");
    assert_refused(kmsprite_sprite_set_frame(sprite, 1), "frame cannot be 1; give 0 to 0");
    assert_refused(kmsprite_sprite_set_frame(sprite, -1), "frame cannot be -1");
    assert_refused(kmsprite_sprite_set_flip(sprite, 4), "flip cannot be 4");
    assert_refused(kmsprite_sprite_set_tint(sprite, 0xff0000ff), "0xff0000ff; give 0xRRGGBB");
    assert_true(next_pixel(0, 0) == 10 && next_pixel(2, 1) == 60);

    assert_refused(kmsprite_picture_load_grid(player, "a.png", 0, 4) ? 0 : -1, "cannot be 0x4");
    assert_refused(kmsprite_picture_load_grid_memory(player, six_bmp, 78, 1, INT32_MAX) ? 0 : -1,
                   "cannot be 1x");
    assert_refused(kmsprite_picture_load_grid_memory(player, six_bmp, 78, 4, 1) ? 0 : -1,
                   "does not fit");
}

TEST(grids_and_setters_take_the_null_of_a_failed_call)
{
    assert_null(kmsprite_picture_load_grid(NULL, "assets/builtin/ball.png", 1, 1));
    assert_null(kmsprite_picture_load_grid_memory(NULL, six_bmp, sizeof six_bmp, 1, 1));
    assert_int_equal(kmsprite_picture_frame_count(NULL), 0);
    assert_true(kmsprite_sprite_set_frame(NULL, 0) == -1 &&
                kmsprite_sprite_set_flip(NULL, 0) == -1);
    assert_true(kmsprite_sprite_set_opacity(NULL, 1) == -1 &&
                kmsprite_sprite_set_tint(NULL, 0) == -1);
    assert_true(kmsprite_sprite_set_scale(NULL, 1, 1) == -1 &&
                kmsprite_sprite_set_angle(NULL, 0) == -1);
}

TEST(a_setter_survives_a_failed_allocation)
{
    struct kmsprite_sprite *sprite = kmsprite_sprite_add(player, six, 0, 0);
    allocations_fail_nth(1);
    assert_refused(kmsprite_sprite_set_tint(sprite, 0), "memory");
    assert_int_equal(next_pixel(0, 0), 10);
    assert_int_equal(kmsprite_sprite_set_tint(sprite, 0), 0);
    assert_int_equal(next_pixel(0, 0), 0);
}

static void add_many(struct kmsprite_sprite *sprites[MANY])
{
    for (int i = 0; i < MANY; i++)
        sprites[i] = kmsprite_sprite_add(player, six, i % 25 * 3, i / 25 * 4);
}

TEST(sprites_that_are_alike_share_one_batch)
{
    struct kmsprite_sprite *sprites[MANY];
    add_many(sprites);
    for (int i = 0; i < MANY; i++)
        kmsprite_sprite_set_opacity(sprites[i], (double)i / MANY);
    assert_true(count_batches() == 1 && list.transforms.count == 0);
    for (int i = 0; i < MANY; i++)
        kmsprite_sprite_set_tint(sprites[i], 0xff8000);
    assert_true(count_batches() == 1 && list.transforms.count == 0);
    for (int i = 0; i < MANY; i++)
        kmsprite_sprite_set_angle(sprites[i], 1 + i * 0.7);
    assert_true(count_batches() == 1 && list.transforms.count == MANY);
    kmsprite_sprite_set_angle(sprites[7], 360);
    assert_int_equal(count_batches(), 1);
}

TEST(a_blinking_sprite_leaves_the_batches_of_the_others_as_they_are)
{
    struct kmsprite_sprite *sprites[MANY];
    add_many(sprites);
    for (int i = 0; i < MANY; i++)
        kmsprite_sprite_set_tint(sprites[i], 0xff8000);
    for (int blink = 0; blink < 3; blink++) {
        kmsprite_sprite_set_tint(sprites[7], blink % 2 ? 0xff8000 : 0x0000ff);
        assert_int_equal(count_batches(), 3);
        assert_int_equal(list.batches.items[2].id, draw_batch_id(DRAW_OWNER_LIBRARY, 8));
    }
}

TEST(a_steady_frame_of_changing_sprites_allocates_nothing)
{
    struct kmsprite_sprite *sprites[MANY];
    add_many(sprites);
    for (int frame = 0; frame < 30; frame++) {
        if (frame == 3)
            allocations_reset();
        for (int i = 0; i < MANY; i++) {
            kmsprite_sprite_set_tint(sprites[i], 1000 * i + frame);
            kmsprite_sprite_set_angle(sprites[i], 0.5 + i + 7 * frame);
        }
        step();
    }
    assert_int_equal(allocations_count(), 0);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_grid_is_cut_row_by_row_and_a_sprite_shows_any_frame),
        CASE(animations_sheets_and_grid_files_keep_all_their_frames),
        CASE(tint_and_opacity_change_one_sprite_and_keep_the_order),
        CASE(a_sprite_is_flipped_then_scaled_then_turned_about_its_centre),
        CASE(flips_and_quarter_turns_are_exact_copies),
        CASE(a_sprite_looks_the_same_as_one_in_a_scene_with_the_same_keys),
        CASE(a_bad_value_is_refused_and_changes_nothing),
        CASE(grids_and_setters_take_the_null_of_a_failed_call),
        CASE(a_setter_survives_a_failed_allocation),
        CASE(sprites_that_are_alike_share_one_batch),
        CASE(a_blinking_sprite_leaves_the_batches_of_the_others_as_they_are),
        CASE(a_steady_frame_of_changing_sprites_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
