/* What transformed items look like. test_render_pixels.c covers their tiles, damage and masks. */
#include <pixman.h>
#include <stdlib.h>
#include <string.h>

#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

static const struct size screen = {200, 120};

static void init_fixture(struct render_fixture *fixture, color background)
{
    fixture_init(fixture, unscaled(screen), 0);
    fixture->scene.background = background;
}

static struct bitmap shown(const struct render_fixture *fixture)
{
    return (struct bitmap){screen.width, screen.height, (color *)fixture->surfaces[0].pixels};
}

static struct transform placed(double scale_x, double scale_y, double degrees, double x, double y)
{
    struct transform transform = transform_scale_turn(scale_x * FIXED_ONE, scale_y * FIXED_ONE,
                                                      (int64_t)(degrees / 360 * 0x1p32));
    transform.origin = (struct fine_point){x * FIXED_ONE, y * FIXED_ONE};
    return transform;
}

/* Draws picture 0 alone. */
static struct bitmap draw(struct render_fixture *fixture, struct transform transform,
                          enum filter filter)
{
    draw_list_clear(&fixture->scene);
    fixture_add_batch(fixture, &fixture->scene, 1);
    *fixture_transform_batch(&fixture->scene, filter) = transform;
    fixture_draw(fixture, 0);
    return shown(fixture);
}

static struct bitmap copy_of(struct bitmap bitmap, struct rect part)
{
    struct bitmap copy = solid_bitmap(rect_size(part), 0);
    for (int y = 0; y < part.height; y++)
        memcpy(bitmap_row(&copy, y), bitmap_row(&bitmap, part.y + y) + part.x,
               part.width * sizeof(color));
    return copy;
}

/* The number of pixels in which a channel differs by more than `tolerance`. Frees `expected`. */
static int count_differences(struct bitmap got, struct bitmap expected, int tolerance)
{
    int count = 0;
    for (int i = 0; i < got.width * got.height; i++) {
        int worst = 0;
        for (int shift = 0; shift < 32; shift += 8)
            worst = max64(worst, abs((int)(got.pixels[i] >> shift & 0xff) -
                                     (int)(expected.pixels[i] >> shift & 0xff)));
        count += worst > tolerance;
    }
    free(expected.pixels);
    return count;
}

static struct bitmap draw_with_pixman(const struct render_fixture *fixture, struct transform t,
                                      enum filter filter)
{
    const double one = FIXED_ONE;
    struct pixman_f_transform inverse = {{{t.xx / one, t.xy / one, t.origin.x / one},
                                          {t.yx / one, t.yy / one, t.origin.y / one},
                                          {0, 0, 1}}};
    assert_true(pixman_f_transform_invert(&inverse, &inverse));
    pixman_f_transform_translate(&inverse, NULL, -fixture->offsets[0].x, -fixture->offsets[0].y);
    pixman_transform_t matrix;
    assert_true(pixman_transform_from_pixman_f_transform(&matrix, &inverse));

    struct bitmap from = fixture->premultiplied[0],
                  to = solid_bitmap(screen, fixture->scene.background);
    pixman_image_t *source = pixman_image_create_bits(PIXMAN_a8r8g8b8, from.width, from.height,
                                                      from.pixels, from.width * sizeof(color));
    pixman_image_t *target = pixman_image_create_bits(PIXMAN_a8r8g8b8, to.width, to.height,
                                                      to.pixels, to.width * sizeof(color));
    pixman_image_set_transform(source, &matrix);
    pixman_image_set_filter(
        source, filter == FILTER_SMOOTH ? PIXMAN_FILTER_BILINEAR : PIXMAN_FILTER_NEAREST, NULL, 0);
    pixman_image_composite32(PIXMAN_OP_OVER, source, NULL, target, 0, 0, 0, 0, 0, 0, to.width,
                             to.height);
    pixman_image_unref(source);
    pixman_image_unref(target);
    return to;
}

/* From half size to four times, often flipped, and turned in half of the cases. */
static struct transform random_transform(struct random *random)
{
    return placed(pick(501, 4000) / (pick(0, 3) ? 1e3 : -1e3),
                  pick(501, 4000) / (pick(0, 3) ? 1e3 : -1e3), pick(0, 1) * pick(0, 35999) / 100.0,
                  pick(50000, 150000) / 1e3, pick(30000, 90000) / 1e3);
}

static void set_random_picture(struct render_fixture *fixture, struct random *random, enum art art)
{
    struct size size = {pick(1, 60), pick(1, 60)};
    fixture_set_picture(fixture, 0, random_bitmap(random, size, art),
                        (struct point){pick(-30, 0), pick(-30, 0)});
}

/*
 * Both place a sample to 1/128 pixel, but pixman rounds down and we round to the nearest. Between
 * noisy pixels that is up to 2 levels on each axis. pixman also rounds the colour down, we round it
 * twice, and blending rounds once more.
 */
#define PIXMAN_TOLERANCE 5

TEST(smooth_pixels_are_within_5_levels_of_pixmans_bilinear_filter)
{
    struct random *random = &(struct random){1};
    struct render_fixture fixture;
    init_fixture(&fixture, 0xff204060);
    for (int round = 0; round < 120; round++) {
        set_random_picture(&fixture, random, round % ART_KINDS);
        struct transform transform =
            round % 5 ? random_transform(random) : placed(1, 1, 0, pick(0, 9999) / 100.0, 40.5);
        assert_int_equal(count_differences(draw(&fixture, transform, FILTER_SMOOTH),
                                           draw_with_pixman(&fixture, transform, FILTER_SMOOTH),
                                           PIXMAN_TOLERANCE),
                         0);
    }
    fixture_finish(&fixture);
}

/* pixman's inverse has 16 bits of fraction, so here it is off by up to 1/500 pixel on each axis. */
TEST(nearest_pixels_are_pixmans_except_where_a_centre_is_on_an_edge)
{
    struct random *random = &(struct random){2};
    struct render_fixture fixture;
    init_fixture(&fixture, 0xff204060);
    int differences = 0, rounds = 120;
    for (int round = 0; round < rounds; round++) {
        set_random_picture(&fixture, random, round % ART_KINDS);
        struct transform transform = random_transform(random);
        differences += count_differences(draw(&fixture, transform, FILTER_NEAREST),
                                         draw_with_pixman(&fixture, transform, FILTER_NEAREST), 0);
    }
    assert_in_range(differences, 0, rounds * screen.width * screen.height / 5000);
    fixture_finish(&fixture);
}

TEST(flips_quarter_turns_and_whole_nearest_scales_are_exact_copies)
{
    struct random *random = &(struct random){3};
    struct render_fixture fixture;
    init_fixture(&fixture, 0xff204060);
    for (int round = 0; round < 64; round++) {
        set_random_picture(&fixture, random, round % ART_KINDS);
        bool smooth = round < 32;
        int scale_x = smooth ? 1 : pick(1, 7), scale_y = smooth ? 1 : pick(1, 7);
        struct transform transform = placed(round & 4 ? -scale_x : scale_x, scale_y,
                                            90 * (round >> 3), pick(80, 120), pick(40, 80));
        assert_int_equal(
            count_differences(draw(&fixture, transform, smooth ? FILTER_SMOOTH : FILTER_NEAREST),
                              draw_with_pixman(&fixture, transform, FILTER_NEAREST), 0),
            0);
    }
    fixture_finish(&fixture);
}

/* White lines one pixel thick on black, `period` apart, in a square around the origin. */
static void set_lines(struct render_fixture *fixture, int side, int period)
{
    struct bitmap bitmap = solid_bitmap((struct size){side, side}, COLOR_BLACK);
    for (int y = period / 2; y < side; y += period)
        for (int x = 0; x < side; x++)
            bitmap_row(&bitmap, y)[x] = COLOR_WHITE;
    fixture_set_picture(fixture, 0, bitmap, (struct point){-side / 2, -side / 2});
}

static const double small_scales[] = {0.49, 0.41, 0.4, 1 / 3.0, 0.29, 0.26, 0.2, 0.15, 0.1};

/* Without mipmaps, the pixels would reach from black to white. */
TEST(fine_stripes_turn_grey_below_half_size_also_along_one_axis)
{
    struct render_fixture fixture;
    init_fixture(&fixture, COLOR_BLACK);
    set_lines(&fixture, 400, 2);
    for (size_t i = 0; i < 4 * COUNT_OF(small_scales); i++) {
        double scale = small_scales[i / 4];
        struct bitmap bitmap = draw(
            &fixture, placed(i & 1 ? 1 : scale, scale, i & 2 ? 30 : 0, 100, 60.3), FILTER_SMOOTH);
        for (int y = 50; y < 70; y++)
            assert_in_range(bitmap_row(&bitmap, y)[100] & 0xff, 255 / 3, 255 * 2 / 3);
    }
    fixture_finish(&fixture);
}

TEST(a_thin_line_keeps_its_brightness_within_a_quarter_as_it_moves)
{
    struct render_fixture fixture;
    init_fixture(&fixture, COLOR_BLACK);
    set_lines(&fixture, 101, 101);
    for (size_t i = 0; i < COUNT_OF(small_scales); i++) {
        for (int sixteenths = 0; sixteenths < 16; sixteenths++) {
            struct bitmap bitmap =
                draw(&fixture, placed(1, small_scales[i], 0, 100, 60 + sixteenths / 16.0),
                     FILTER_SMOOTH);
            int sum = 0;
            for (int y = 0; y < screen.height; y++)
                sum += bitmap_row(&bitmap, y)[100] & 0xff;
            assert_in_range(sum, 255 * small_scales[i] * 0.75, 255 * small_scales[i] * 1.25);
        }
    }
    fixture_finish(&fixture);
}

TEST(a_small_picture_does_not_shift_when_its_trimmed_box_changes)
{
    struct render_fixture fixture;
    init_fixture(&fixture, COLOR_BLACK);
    struct bitmap frames[2];
    for (int i = 0; i < 2; i++) {
        struct bitmap art = random_bitmap(&(struct random){4}, (struct size){90, 90}, ART_OPAQUE);
        for (int at = 0; at < 90; at++)
            bitmap_row(&art, 0)[at] = bitmap_row(&art, at)[0] = 0;
        art.pixels[0] = i ? 0x01000000 : 0;
        fixture_set_picture(&fixture, 0, art, (struct point){0, 0});
        frames[i] = copy_of(draw(&fixture, placed(0.25, 0.25, 10, 50, 50), FILTER_SMOOTH),
                            rect_of_size(screen));
    }
    assert_int_equal(count_differences(frames[0], frames[1], 0), 0);
    free(frames[0].pixels);
    fixture_finish(&fixture);
}

/* Draws picture 0 as 3x3 parts of one size, which are pictures 1 to 9. */
static struct bitmap draw_in_parts(struct render_fixture *fixture, struct bitmap whole,
                                   struct transform transform, enum filter filter, bool joined)
{
    struct size part = {whole.width / 3, whole.height / 3};
    draw_list_clear(&fixture->scene);
    struct draw_item *items = fixture_add_batch(fixture, &fixture->scene, 9);
    struct transform *transforms = fixture_transform_batch(&fixture->scene, filter);
    fixture->scene.batches.items[0].joined = joined;
    for (int i = 0; i < 9; i++) {
        struct rect rect = {i % 3 * part.width, i / 3 * part.height, part.width, part.height};
        fixture_set_picture(fixture, 1 + i, copy_of(whole, rect), (struct point){0, 0});
        items[i].picture = 1 + i;
        transforms[i] = transform;
        transforms[i].origin = transform_point(
            &transform, (struct fine_point){fixed_from_int(rect.x), fixed_from_int(rect.y)});
    }
    fixture_draw(fixture, 0);
    return shown(fixture);
}

/* Each of up to four parts is rounded twice, and once more in a mipmap. */
#define SEAM_TOLERANCE 4

TEST(joined_parts_look_like_the_whole_picture_at_any_scale_and_angle)
{
    static const double scales[] = {1, 1.5, 3, 0.7, 0.45, 0.25, 0.125, 1.37};
    struct random *random = &(struct random){5};
    struct render_fixture fixture;
    init_fixture(&fixture, 0xffff00ff);
    for (int round = 0; round < 128; round++) {
        struct size size = {3 * pick(5, 30), 3 * pick(5, 30)};
        struct bitmap whole = random_bitmap(random, size, round & 8 ? ART_OPAQUE : ART_SOFT);
        fixture_set_picture(&fixture, 0, copy_of(whole, rect_of_size(size)), (struct point){0, 0});
        enum filter filter = round & 16 ? FILTER_NEAREST : FILTER_SMOOTH;
        struct transform transform =
            placed(scales[round % 8], scales[round % 8], round & 32 ? pick(1, 80) : 0,
                   pick(200, 300) / 4.0, pick(0, 40) / 4.0);
        struct bitmap expected = copy_of(draw(&fixture, transform, filter), rect_of_size(screen));
        assert_int_equal(count_differences(draw_in_parts(&fixture, whole, transform, filter, true),
                                           expected, filter == FILTER_SMOOTH ? SEAM_TOLERANCE : 0),
                         0);
        free(whole.pixels);
    }
    fixture_finish(&fixture);
}

TEST(parts_that_are_not_joined_show_the_background_between_them)
{
    struct render_fixture fixture;
    init_fixture(&fixture, COLOR_BLACK);
    struct bitmap white = solid_bitmap((struct size){30, 30}, COLOR_WHITE);
    for (int joined = 0; joined < 2; joined++) {
        struct bitmap bitmap =
            draw_in_parts(&fixture, white, placed(1, 1, 0, 0.5, 0), FILTER_SMOOTH, joined);
        assert_int_equal(bitmap_row(&bitmap, 5)[10] & 0xff, joined ? 255 : 192);
    }
    free(white.pixels);
    fixture_finish(&fixture);
}

static int count_pixels(struct bitmap bitmap, color pixel)
{
    return bitmap.width * bitmap.height - count_differences(bitmap, solid_bitmap(screen, pixel), 0);
}

TEST(no_size_draws_nothing_and_the_largest_fills_the_screen)
{
    struct render_fixture fixture;
    init_fixture(&fixture, COLOR_BLACK);
    fixture_set_picture(&fixture, 0, solid_bitmap((struct size){MAX_SIDE, 4}, COLOR_WHITE),
                        (struct point){0, -2});
    const int all = screen.width * screen.height;
    const struct transform invisible[] = {
        placed(0, 0, 0, 50, 50),
        placed(1, 0, 30, 50, 50),
        {1, 0, 0, 1, {0, 0}},
        {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX, {0, 0}},
        transform_translation((struct fine_point){-MAX_TRANSLATION, MAX_TRANSLATION}),
    };
    /* The last pixels of the picture, 2^29 pixels from its origin. */
    struct transform largest = {
        INT32_MAX, 0, 0, -INT32_MAX, {-(int64_t)INT32_MAX * (MAX_SIDE - 2), 0}};
    for (enum filter filter = FILTER_SMOOTH; filter <= FILTER_NEAREST; filter++) {
        for (size_t i = 0; i < COUNT_OF(invisible); i++)
            assert_int_equal(count_pixels(draw(&fixture, invisible[i], filter), COLOR_BLACK), all);
        assert_int_equal(count_pixels(draw(&fixture, largest, filter), COLOR_WHITE), all);
        struct bitmap bitmap = draw(&fixture, placed(1 / 4096.0, 1, 0, 50, 50), filter);
        assert_int_equal(count_pixels(bitmap, COLOR_WHITE), 4 * 4);
        assert_int_equal(count_pixels(bitmap, COLOR_BLACK), all - 4 * 4);
    }
    fixture_finish(&fixture);
}

/* Any length in bits is as likely as any other, and the limit is common. */
static int64_t any_magnitude(struct random *random, int64_t limit)
{
    int64_t value = pick(0, 7)
                        ? random_between(random, 0, limit) >> pick(0, 64 - __builtin_clzll(limit))
                        : limit;
    return pick(0, 1) ? value : -value;
}

TEST(transforms_of_any_magnitude_are_drawn_as_pixel_by_pixel)
{
    struct random *random = &(struct random){6};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled((struct size){70, 40}), 0);
    const struct size sizes[] = {{MAX_SIDE, 2}, {2, MAX_SIDE}, {1, 1}, {150, 100}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        fixture_set_picture(&fixture, i, random_bitmap(random, sizes[i], ART_OPAQUE),
                            (struct point){-sizes[i].width / 2, 0});
    for (int round = 0; round < 1500; round++) {
        draw_list_clear(&fixture.scene);
        fixture_add_batch(&fixture, &fixture.scene, 1)->picture = round % COUNT_OF(sizes);
        struct transform *t =
            fixture_transform_batch(&fixture.scene, pick(FILTER_SMOOTH, FILTER_NEAREST));
        fixture.scene.batches.items[0].joined = pick(0, 1);
        fixed *factors[] = {&t->xx, &t->xy, &t->yx, &t->yy};
        for (size_t i = 0; i < COUNT_OF(factors); i++)
            *factors[i] = any_magnitude(random, INT32_MAX);
        if (pick(0, 1))
            *t = transform_scale_turn(t->xx, t->yy, random_next(random));
        t->origin.x = any_magnitude(random, MAX_TRANSLATION);
        t->origin.y = any_magnitude(random, MAX_TRANSLATION);
        fixture_check(&fixture, 0);
    }
    fixture_finish(&fixture);
}

/* Runs of tiles go straight to the surface, between the picture's edges and under a sprite. */
TEST(a_zoomed_photo_has_the_same_pixels_on_every_tier)
{
    static const char *const caps[] = {"c", "sse2", "avx2"};
    struct random *random = &(struct random){7};
    for (int round = 0; round < 18; round++) {
        struct renderer_config setup = unscaled((struct size){round % 2 ? 704 : 715, 75});
        setup.cpu = caps[round % 3];
        struct render_fixture fixture;
        fixture_init(&fixture, setup, 0);
        fixture_set_picture(&fixture, 0, random_bitmap(random, (struct size){900, 160}, ART_OPAQUE),
                            (struct point){-450, -80});
        fixture_set_picture(&fixture, 1, random_bitmap(random, (struct size){9, 9}, ART_SOFT),
                            (struct point){0, 0});
        fixture_add_batch(&fixture, &fixture.scene, 1);
        *fixture_transform_batch(&fixture.scene, FILTER_SMOOTH) =
            placed(pick(400, 2000) / (pick(0, 3) ? 1e3 : -1e3),
                   pick(400, 3000) / (pick(0, 3) ? 1e3 : -1e3), 0, pick(300000, 400000) / 1e3,
                   pick(30000, 50000) / 1e3);
        *fixture_add_batch(&fixture, &fixture.scene, 1) =
            (struct draw_item){.x = pick(0, 700), .y = pick(0, 70), .picture = 1, .opacity = 0xff};
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smooth_pixels_are_within_5_levels_of_pixmans_bilinear_filter),
        cmocka_unit_test(nearest_pixels_are_pixmans_except_where_a_centre_is_on_an_edge),
        cmocka_unit_test(flips_quarter_turns_and_whole_nearest_scales_are_exact_copies),
        cmocka_unit_test(fine_stripes_turn_grey_below_half_size_also_along_one_axis),
        cmocka_unit_test(a_thin_line_keeps_its_brightness_within_a_quarter_as_it_moves),
        cmocka_unit_test(a_small_picture_does_not_shift_when_its_trimmed_box_changes),
        cmocka_unit_test(joined_parts_look_like_the_whole_picture_at_any_scale_and_angle),
        cmocka_unit_test(parts_that_are_not_joined_show_the_background_between_them),
        cmocka_unit_test(no_size_draws_nothing_and_the_largest_fills_the_screen),
        cmocka_unit_test(transforms_of_any_magnitude_are_drawn_as_pixel_by_pixel),
        cmocka_unit_test(a_zoomed_photo_has_the_same_pixels_on_every_tier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
