/* A video frame looks like a picture of its converted pixels, however it is drawn. */
#include <stdlib.h>
#include <string.h>

#include "random_video.h"
#include "render/kernels.h"
#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

enum {
    FRAME, /* the index of the picture under test */
    SPRITE,
};

/* Two renderers that are given the same lists, one with the frame and one with its pixels. */
struct twins {
    struct render_fixture video, plain;
    struct test_video source;
    struct picture picture;
};

static void twins_init(struct twins *twins, struct renderer_config setup, enum pixel_format format)
{
    *twins = (struct twins){0};
    struct render_fixture *both[] = {&twins->video, &twins->plain};
    for (int i = 0; i < 2; i++) {
        fixture_init_format(both[i], setup, 0, format);
        fixture_set_picture(
            both[i], SPRITE,
            random_bitmap(&(struct random){1}, (struct size){40, 30}, ART_KINDS - 1),
            (struct point){0});
    }
    picture_destroy(twins->video.pictures[FRAME]);
    twins->video.pictures[FRAME] = &twins->picture;
}

static void twins_finish(struct twins *twins)
{
    twins->video.pictures[FRAME] = NULL;
    fixture_finish(&twins->video);
    fixture_finish(&twins->plain);
    test_video_finish(&twins->source);
}

/* Takes over the video. */
static void twins_show(struct twins *twins, struct test_video video)
{
    test_video_finish(&twins->source);
    twins->source = video;
    twins->picture = picture_of_video(&twins->source.frame);

    struct kernels kernels;
    assert_true(kernels_choose(&kernels, "c", &(struct error){0}));
    struct size size = video.frame.size;
    struct bitmap bitmap = solid_bitmap((struct size){size.width + LINE_WIDTH, size.height}, 0);
    for (int y = 0; y < size.height; y++)
        kernels.convert_video(bitmap.pixels + (ptrdiff_t)y * size.width, 0, &video.frame,
                              (struct rect){0, y, (size.width + LINE_WIDTH - 1) & -LINE_WIDTH, 1});
    bitmap.width = size.width;
    picture_destroy(twins->plain.pictures[FRAME]);
    twins->plain.pictures[FRAME] =
        picture_create_premultiplied(&bitmap, (struct cancel){0}, &(struct error){0});
    free(bitmap.pixels);
}

static void assert_twins_agree(const struct twins *twins, int surface, int tolerance)
{
    const struct surface *got = &twins->video.surfaces[surface];
    const uint8_t *expected = twins->plain.surfaces[surface].pixels;
    size_t bytes = got->pitch_bytes * got->size.height;
    if (memcmp(got->pixels, expected, bytes) == 0)
        return;
    for (size_t i = 0; i < bytes; i++)
        if (abs(got->pixels[i] - expected[i]) > tolerance)
            fail_msg("byte %zu of row %zu is %d, not %d", i % got->pitch_bytes,
                     i / got->pitch_bytes, got->pixels[i], expected[i]);
}

/* In thousandths. */
struct scales {
    int least, most;
};

static void transform_at_random(struct draw_list *list, struct random *random, struct scales scales,
                                enum filter filter)
{
    struct transform *transforms = fixture_transform_batch(list, filter);
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    bool is_moved_only = scales.most >= 1000 && pick(0, 4) == 0;
    batch->joined = batch->count > 1 && scales.least > 500;
    for (size_t i = 0; i < batch->count; i++) {
        fixed x = (int64_t)pick(scales.least, scales.most) * FIXED_ONE / 1000;
        fixed y = (int64_t)pick(scales.least, scales.most) * FIXED_ONE / 1000;
        if (!is_moved_only)
            transforms[i] = transform_scale_turn(pick(0, 7) ? x : -x, pick(0, 1) ? x : y,
                                                 pick(0, 3) ? 0 : random_next(random));
        transforms[i].origin.x =
            pick(-40, 40) * FIXED_ONE + (transforms[i].xx < 0) * 200 * FIXED_ONE;
        transforms[i].origin.y = (int64_t)pick(-20, 20) * FIXED_ONE;
        transforms[i].origin.x += is_moved_only ? 0 : pick(0, FIXED_ONE);
    }
}

static void style_at_random(struct draw_list *list, struct random *random)
{
    struct draw_batch *batch = &list->batches.items[list->batches.count - 1];
    batch->still = pick(0, 3) == 0;
    if (pick(0, 4) == 0)
        batch->clip = rect_intersect(batch->clip, (struct rect){pick(0, 30), pick(0, 30), 170, 70});
    if (pick(0, 6) == 0)
        batch->tint = random_next(random) & 0xffffff;
    if (pick(0, 6) == 0)
        batch->blend = pick(BLEND_ADD, BLEND_MULTIPLY);
    if (pick(0, 6) == 0)
        batch->mask = draw_list_add_mask(
            list,
            (struct draw_mask){.opacity = pick(100, 255),
                               .has_shape = true,
                               .rect = {10, 0, 180, 80},
                               .transform = transform_scale_turn(FIXED_ONE, FIXED_ONE, 1 << 27)});
}

static void list_at_random(struct render_fixture *fixture, uint64_t seed, struct scales scales)
{
    struct random *random = &(struct random){seed};
    struct draw_list *list = &fixture->scene;
    draw_list_clear(list);
    list->background = 0xff204060;
    int count = pick(0, 3) ? 1 : 2;
    struct draw_item *items = fixture_add_batch(fixture, list, count);
    for (int i = 0; i < count; i++)
        items[i] = (struct draw_item){pick(-40, 40), pick(-20, 20), i ? pick(FRAME, SPRITE) : FRAME,
                                      pick(0, 4) ? 255 : pick(0, 255)};
    if (scales.most < 1000)
        transform_at_random(list, random, scales, FILTER_SMOOTH);
    else if (pick(0, 2))
        transform_at_random(list, random, scales, pick(0, 3) ? FILTER_SMOOTH : FILTER_NEAREST);
    style_at_random(list, random);
    for (int i = pick(0, 2); i > 0; i--)
        *fixture_add_batch(fixture, list, 1) =
            (struct draw_item){pick(0, 300), pick(0, 100), SPRITE, 255};
}

static void compare_at_random(struct twins *twins, struct random *random, struct scales scales,
                              int tolerance)
{
    uint64_t seed = random_next(random);
    int surface = pick(0, 1);
    list_at_random(&twins->video, seed, scales);
    list_at_random(&twins->plain, seed, scales);
    fixture_draw(&twins->video, surface);
    fixture_draw(&twins->plain, surface);
    assert_twins_agree(twins, surface, tolerance);
}

TEST(from_half_size_up_a_frame_has_the_pixels_of_a_picture_in_any_batch_on_any_screen)
{
    static const char *const caps[] = {"c", "sse2", NULL};
    struct random *random = &(struct random){1};
    for (int round = 0; round < 24; round++) {
        struct renderer_config setup = unscaled((struct size){round % 4 ? 270 : 704, 100});
        setup.cpu = caps[round % 3];
        setup.rotation = round % 5 == 4 ? pick(1, 3) * 90 : 0;
        setup.output = size_rotated(setup.output, setup.rotation);
        if (round % 7 == 6) {
            setup.scene = (struct size){200, 77};
            setup.fit = FIT_CONTAIN;
        }
        struct twins twins;
        twins_init(&twins, setup, round % 8 == 5 ? FORMAT_RGB565 : FORMAT_XRGB8888);
        for (int frame = 0; frame < 16; frame++) {
            struct size size = {pick(1, 2 * setup.scene.width), pick(1, 200)};
            if (frame % 4 == 0)
                twins_show(&twins, random_video(random, size, pick(0, 3) == 0));
            compare_at_random(&twins, random, (struct scales){501, frame % 2 ? 1100 : 3000}, 0);
        }
        twins_finish(&twins);
    }
}

TEST(a_frame_with_alpha_has_the_mipmaps_of_a_picture)
{
    struct random *random = &(struct random){2};
    struct twins twins;
    twins_init(&twins, unscaled((struct size){200, 100}), FORMAT_XRGB8888);
    twins_show(&twins, random_video(random, (struct size){701, 233}, true));
    for (int round = 0; round < 30; round++)
        compare_at_random(&twins, random, (struct scales){2, round % 3 ? 499 : 60}, 0);
    twins_finish(&twins);
}

/* Y is noise, and U and V change by at most 1 in 16 pixels. No channel is cut off at either end. */
static struct test_video pale_video(struct random *random, struct size size)
{
    struct test_video video = random_video(random, size, false);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++) {
            *test_video_at(&video, VIDEO_Y, x, y) = pick(80, 170);
            *test_video_at(&video, VIDEO_U, x / 2, y / 2) = 104 + x / 16;
            *test_video_at(&video, VIDEO_V, x / 2, y / 2) = 140 - y / 16;
        }
    return video;
}

TEST(the_mipmap_of_an_opaque_frame_is_close_to_that_of_a_picture)
{
    struct random *random = &(struct random){3};
    struct twins twins;
    twins_init(&twins, unscaled((struct size){330, 110}), FORMAT_XRGB8888);
    twins_show(&twins, pale_video(random, (struct size){771, 331}));
    for (int round = 0; round < 40; round++)
        compare_at_random(&twins, random, (struct scales){round % 2 ? 100 : 300, 499}, 4);
    twins_finish(&twins);
}

TEST(below_half_size_a_frame_is_smooth_whatever_the_filter)
{
    struct twins twins;
    twins_init(&twins, unscaled((struct size){100, 50}), FORMAT_XRGB8888);
    twins_show(&twins, random_video(&(struct random){4}, (struct size){500, 250}, true));
    struct render_fixture *both[] = {&twins.video, &twins.plain};
    for (int i = 0; i < 2; i++) {
        fixture_add_batch(both[i], &both[i]->scene, 1);
        *fixture_transform_batch(&both[i]->scene, i ? FILTER_SMOOTH : FILTER_NEAREST) =
            transform_scale_turn(FIXED_ONE / 5, FIXED_ONE / 5, 0);
        fixture_draw(both[i], 0);
    }
    assert_twins_agree(&twins, 0, 0);
    twins_finish(&twins);
}

TEST(only_a_frame_with_a_new_hash_is_drawn_again_also_on_a_busy_rotated_screen)
{
    struct random *random = &(struct random){5};
    struct renderer_config setup = unscaled((struct size){128, 128});
    setup.rotation = 90;
    struct twins twins;
    twins_init(&twins, setup, FORMAT_XRGB8888);
    fixture_add_batch(&twins.video, &twins.video.scene, 1);
    fixture_add_batch(&twins.plain, &twins.plain.scene, 1);
    for (int frame = 0; frame < 6; frame++) {
        twins_show(&twins, random_video(random, setup.scene, false));
        assert_int_equal(fixture_draw(&twins.video, 0), 128 * 128 * 4);
        fixture_draw(&twins.plain, 0);
        assert_twins_agree(&twins, 0, 0);
    }
    assert_int_equal(fixture_draw(&twins.video, 0), 0);
    twins_finish(&twins);
}

static void draw_transition(struct render_fixture *fixture, enum transition_kind kind)
{
    struct draw_list lists[2] = {0};
    fixture_add_batch(fixture, &lists[0], 1);
    fixture_add_batch(fixture, &lists[1], 1)->x = -7;
    struct scene_frame scenes[] = {{.list = &lists[0]}, {&lists[1], kind, FIXED_ONE / 3}};
    assert_true(renderer_draw_scenes(fixture->renderer, scenes, &fixture->overlay,
                                     fixture->surfaces, &fixture->damage, &(struct error){0}));
    draw_list_finish(&lists[0]);
    draw_list_finish(&lists[1]);
}

TEST(frames_take_part_in_transitions)
{
    struct size size = {200, 70};
    struct twins twins;
    twins_init(&twins, unscaled(size), FORMAT_XRGB8888);
    twins_show(&twins, random_video(&(struct random){6}, size, false));
    struct error error;
    assert_true(renderer_add_scene(twins.video.renderer, size, FIT_CENTER, FILTER_SMOOTH, &error));
    assert_true(renderer_add_scene(twins.plain.renderer, size, FIT_CENTER, FILTER_SMOOTH, &error));
    for (int kind = 0; kind < TRANSITION_KIND_COUNT; kind++) {
        draw_transition(&twins.video, kind);
        draw_transition(&twins.plain, kind);
        assert_twins_agree(&twins, 0, 0);
    }
    twins_finish(&twins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            from_half_size_up_a_frame_has_the_pixels_of_a_picture_in_any_batch_on_any_screen),
        cmocka_unit_test(a_frame_with_alpha_has_the_mipmaps_of_a_picture),
        cmocka_unit_test(the_mipmap_of_an_opaque_frame_is_close_to_that_of_a_picture),
        cmocka_unit_test(below_half_size_a_frame_is_smooth_whatever_the_filter),
        cmocka_unit_test(only_a_frame_with_a_new_hash_is_drawn_again_also_on_a_busy_rotated_screen),
        cmocka_unit_test(frames_take_part_in_transitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
