/* What planes cost, how steady a plan is, and what happens when a driver refuses it. */
#include "unit.h"

#include <stdlib.h>

#include "allocations.h"
#include "plane_fixture.h"

#define BLEND_ERROR 2

#define IMAGES                                                                                     \
    "|[image photo]|file = photo.bmp|[image ball]|file = ball.png|size = 21x14"                    \
    "|[image tile]|file = photo.bmp|frame-size = 20x12"
#define PHOTO "[scene]" IMAGES "|[sprite back]|image = photo"
#define TICKER                                                                                     \
    "|[text news]|text = Late|font-size = 14|position = 0, 75|velocity = 70, 0|edge = bounce"
#define SPRITE "|[sprite s]|image = ball|velocity = 90, 40|area = 0, 0, 160x60"
#define FITTED                                                                                     \
    "[scene]|size = 80x48" IMAGES                                                                  \
    "|[sprite back]|image = photo|[sprite s]|image = ball|velocity = 40, 20"

/* After a second, the scene plays on so many planes with no drawing, test or allocation. */
static void assert_costs_nothing(struct plane_run run, int planes)
{
    plane_run_start(&run);
    live_play_for(1000);
    const int64_t bytes = live_report("bytes_written"), frames = live_report("frames");
    const int test_commits = fake.test_commits, buffers = fake.buffers;
    allocations_reset();
    live_play_for(4000);
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(live_report("bytes_written"), bytes);
    assert_int_equal(live_report("frames"), frames + 200);
    assert_int_equal(live_report("planes"), planes);
    assert_int_equal(fake.planes_on, planes);
    assert_int_equal(fake.test_commits, test_commits);
    assert_int_equal(fake.buffers, buffers);
    plane_run_stop();
}

TEST(a_ticker_and_a_sprite_over_a_photo_cost_nothing)
{
    assert_costs_nothing((struct plane_run){.scene = PHOTO TICKER SPRITE}, 3);
    assert_costs_nothing(
        (struct plane_run){.scene = PHOTO TICKER SPRITE, .rotation = 90, .format = FORMAT_RGB565},
        3);
}

TEST(the_frames_of_a_short_animation_are_painted_once)
{
    assert_costs_nothing((struct plane_run){.scene = PHOTO "|[sprite s]|image = tile|frames = 0..11"
                                                           "|frame-time = 20ms|velocity = 90, 40"},
                         2);
}

#define PULSE "|[tween t]|layer = news|opacity = 10% -> 90%|loop = pingpong"

TEST(a_plane_with_alpha_fades_its_picture)
{
    assert_costs_nothing((struct plane_run){.scene = PHOTO TICKER PULSE}, 2);
}

TEST(a_label_over_a_ticker_takes_one_plane_and_a_logo_elsewhere_none)
{
    assert_costs_nothing(
        (struct plane_run){.scene = PHOTO TICKER
                           "|[box label]|size = 40x20|position = 0, 74|color = red"
                           "|[text word]|text = News|font-size = 12|position = 2, 76"
                           "|[sprite logo]|image = ball"},
        3);
}

TEST(sprites_that_wrap_around_share_a_picture_and_need_no_drawing)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO
                           "|[sprite s]|image = ball|count = 2|speed = 90..200|edge = wrap"},
        BLEND_ERROR);
    assert_int_equal(seen.most_planes, 3);
    assert_true(seen.bytes_written < 3 * (int64_t)bitmap_bytes(PLANE_SCREEN));
}

TEST(all_uses_more_than_three_planes_and_auto_does_not)
{
    const char *scene = PHOTO SPRITE "|count = 4|speed = 20..60" TICKER;
    assert_costs_nothing((struct plane_run){.scene = scene, .mode = PLANES_ALL}, 6);
    assert_int_equal(
        assert_as_in_software((struct plane_run){.scene = scene}, BLEND_ERROR).most_planes, 2);
}

TEST(with_all_a_sprite_over_a_fitted_scene_costs_nothing)
{
    assert_costs_nothing((struct plane_run){.scene = FITTED, .mode = PLANES_ALL}, 2);
}

static void play_8_s(void)
{
    live_play_for(8000);
}

static void play_20_s(void)
{
    live_play_for(20000);
}

static void without_alpha(void)
{
    fake.no_alpha = true;
}

static void assert_settles_in_software(const char *scene, void (*prepare)(void))
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = scene, .prepare = prepare, .play = play_20_s}, BLEND_ERROR);
    assert_int_equal(seen.planes, 1);
    assert_int_equal(seen.plan_changes, 1);
}

TEST(a_layer_that_keeps_changing_goes_to_the_renderer_for_good)
{
    assert_settles_in_software(PHOTO "|[sprite s]|image = tile|frame-time = 20ms", NULL);
    assert_settles_in_software(PHOTO TICKER PULSE, without_alpha);
}

TEST(a_sprite_that_passes_behind_a_turned_layer_goes_to_the_renderer_for_good)
{
    assert_settles_in_software(
        PHOTO SPRITE "|[sprite post]|image = ball|position = 100, 30|angle = 30", NULL);
}

TEST(a_layer_that_blinks_in_front_does_not_change_the_plan_each_time)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER
                           "|[box b]|size = 160x30|position = 0, 66|color = red|blend = add"
                           "|[timer t]|every = 200ms|do = toggle b",
                           .play = play_20_s},
        BLEND_ERROR);
    assert_in_range(seen.plan_changes, 2, 8);
}

TEST(an_animation_that_is_too_large_for_the_cache_goes_to_the_renderer_for_good)
{
    assert_settles_in_software("[image film]|file = photo.bmp|frame-size = 160x96"
                               "|[sprite s]|image = film|frame-time = 40ms",
                               NULL);
}

TEST(in_a_fade_only_the_slide_that_fades_in_takes_a_plane)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = "[slideshow show]|files = everything/*.bmp|fit = stretch"
                                    "|time = 4s" TICKER,
                           .play = play_20_s},
        BLEND_ERROR);
    assert_int_equal(seen.most_planes, 3);
    assert_int_equal(seen.test_commits, 2); /* the ticker alone, and over that slide */
}

TEST(a_panorama_is_painted_into_the_same_two_buffers)
{
    plane_run_start(&(struct plane_run){.scene = PHOTO "|velocity = -1, 0 px/frame|edge = none"});
    live_play_for(2000);
    const int created = fake.buffers_created;
    live_play_for(5000);
    assert_int_equal(fake.planes_on, 2);
    assert_int_equal(fake.buffers_created, created);
    plane_run_stop();
}

static void with_a_margin(void)
{
    fake.cards[0].connectors[0].top_margin = 8;
}

TEST(a_screen_with_overscan_margins_gets_no_overlays)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER, .prepare = with_a_margin}, 0);
    assert_int_equal(seen.most_planes, 1);
}

TEST(a_panorama_under_a_ticker_stays_on_its_plane)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO "|velocity = -1, 0 px/frame|edge = none" TICKER,
                           .play = play_8_s},
        BLEND_ERROR);
    assert_int_equal(seen.planes, 3);
    assert_int_equal(seen.plan_changes, 0);
}

static void write_map_of_one_cell(void)
{
    live_write_file("one.csv", "0");
}

TEST(an_endless_panorama_stays_on_its_plane_where_its_ends_meet)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = "[scene]" IMAGES "|[map m]|file = one.csv|tiles = photo"
                                    "|velocity = -1, 0 px/frame" TICKER,
                           .screen = {320, 88},
                           .prepare = write_map_of_one_cell,
                           .play = play_20_s},
        BLEND_ERROR);
    assert_int_equal(seen.planes, 3);
    assert_int_equal(seen.plan_changes, 0);
}

static void write_map_with_a_gap(void)
{
    live_write_file("gap.csv", "0,-1,1");
}

TEST(a_gap_between_opaque_tiles_is_clear_on_a_plane)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO "|[map m]|file = gap.csv|tiles = tile|velocity = -9, 0",
                           .prepare = write_map_with_a_gap},
        0);
    assert_int_equal(seen.planes, 2);
}

static void with_one_plane(void)
{
    fake.overlay_count = 0;
}

TEST(a_driver_with_one_plane_is_never_asked_for_more)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER, .mode = PLANES_ALL, .prepare = with_one_plane},
        0);
    assert_int_equal(seen.test_commits, 0);
}

static void with_two_planes_at_once(void)
{
    fake.max_planes = 2;
}

TEST(a_plan_that_fails_its_test_loses_its_hindmost_layer_and_is_seldom_tried_again)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){
            .scene = PHOTO TICKER SPRITE, .prepare = with_two_planes_at_once, .play = play_20_s},
        BLEND_ERROR);
    assert_int_equal(seen.planes, 2);
    assert_int_equal(seen.plan_changes + seen.missed, 0);
    assert_int_equal(seen.test_commits, 1 + 4); /* the failures are at frames 1, 121, 361 and 841 */
}

static void without_scaling(void)
{
    fake.no_scaling = true;
}

TEST(a_driver_that_cannot_scale_leaves_a_fitted_scene_to_the_renderer)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = FITTED, .mode = PLANES_ALL, .prepare = without_scaling}, 0);
    assert_int_equal(seen.most_planes, 1);
    assert_int_equal(seen.test_commits, 2);
}

static void with_room_for_the_screen_buffers_only(void)
{
    fake.buffer_limit = MAX_SURFACES;
}

TEST(without_display_memory_everything_is_drawn)
{
    static const char *const scenes[] = {PHOTO TICKER, FITTED};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const struct plane_run run = {.scene = scenes[i],
                                      .mode = PLANES_ALL,
                                      .prepare = with_room_for_the_screen_buffers_only};
        assert_int_equal(assert_as_in_software(run, 0).most_planes, 1);
    }
}

static void refuse_first_frame(void)
{
    fake.refused_commits = 1;
}

static void refuse_a_later_frame(void)
{
    live_play_for(500);
    fake.refused_commits = 1;
    live_play_for(500);
    assert_int_equal(live_report("planes"), 1);
    live_play_for(2500);
}

TEST(a_frame_that_is_refused_after_its_test_is_drawn_again_and_planes_come_back_later)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER SPRITE, .play = refuse_a_later_frame},
        BLEND_ERROR);
    assert_int_equal(seen.planes, 3);
    assert_int_equal(seen.plan_changes, 2);
    assert_int_equal(seen.missed, 0);
}

TEST(a_first_frame_that_is_refused_is_drawn_again)
{
    static const char *const scenes[] = {PHOTO TICKER, FITTED};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const struct plane_run run = {
            .scene = scenes[i], .mode = PLANES_ALL, .prepare = refuse_first_frame};
        assert_int_equal(assert_as_in_software(run, 0).most_planes, 1);
    }
}

static void pause_and_refuse(void)
{
    fake.refused_commits = 1;
    live_reply(live_send("hide news"));
    live_reply(live_send("pause"));
    live_play_for(500);
}

TEST(the_last_frame_before_a_pause_is_drawn_again_if_it_is_refused)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER SPRITE, .play = pause_and_refuse}, BLEND_ERROR);
    assert_int_equal(seen.planes, 1);
}

TEST(a_failed_allocation_while_painting_leaves_the_layer_to_the_renderer)
{
    int fallbacks = 0;
    for (size_t n = 1;; n++) {
        plane_run_start(&(struct plane_run){.scene = PHOTO "|[sprite s]|image = tile|frames = 0..1"
                                                           "|frame-time = 200ms|opacity = 50%",
                                            .prepare = without_alpha});
        allocations_fail_nth(n);
        live_play_for(200);
        bool has_failed = allocations_failed();
        allocations_reset();
        assert_true(has_failed || fake.planes_on == 2);
        fallbacks += fake.planes_on == 1;
        plane_run_stop();
        if (!has_failed)
            break;
    }
    assert_true(fallbacks > 0);
}

static void as_pi_3(void)
{
    fake_drm_use_vc4(FAKE_PI_3);
}

/* A screen of 1080p at 50 Hz takes 415 MB/s, and each of these 173. Five more make 1,279. */
TEST(planes_stay_within_the_bandwidth_budget_whether_or_not_the_driver_checks)
{
#define LARGE(name) "|[sprite " name "]|image = large|position = 9, 9|velocity = 1, 1 px/frame"
    for (int board = 0; board < 2; board++) {
        plane_run_start(&(struct plane_run){
            .scene = "[image large]|file = photo.bmp|size = 1200x720|fit = stretch" LARGE("a")
                LARGE("b") LARGE("c") LARGE("d") LARGE("e") LARGE("f") LARGE("g"),
            .mode = PLANES_ALL,
            .screen = {1920, 1080},
            .prepare = board ? as_pi_3 : NULL});
        assert_int_equal(fake.planes_on, 1 + 5);
        assert_int_equal(fake.test_commits, 1);
        plane_run_stop();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ticker_and_a_sprite_over_a_photo_cost_nothing),
        cmocka_unit_test(the_frames_of_a_short_animation_are_painted_once),
        cmocka_unit_test(a_plane_with_alpha_fades_its_picture),
        cmocka_unit_test(a_label_over_a_ticker_takes_one_plane_and_a_logo_elsewhere_none),
        cmocka_unit_test(sprites_that_wrap_around_share_a_picture_and_need_no_drawing),
        cmocka_unit_test(all_uses_more_than_three_planes_and_auto_does_not),
        cmocka_unit_test(with_all_a_sprite_over_a_fitted_scene_costs_nothing),
        cmocka_unit_test(a_layer_that_keeps_changing_goes_to_the_renderer_for_good),
        cmocka_unit_test(a_sprite_that_passes_behind_a_turned_layer_goes_to_the_renderer_for_good),
        cmocka_unit_test(a_layer_that_blinks_in_front_does_not_change_the_plan_each_time),
        cmocka_unit_test(
            an_animation_that_is_too_large_for_the_cache_goes_to_the_renderer_for_good),
        cmocka_unit_test(in_a_fade_only_the_slide_that_fades_in_takes_a_plane),
        cmocka_unit_test(a_panorama_is_painted_into_the_same_two_buffers),
        cmocka_unit_test(a_screen_with_overscan_margins_gets_no_overlays),
        cmocka_unit_test(a_panorama_under_a_ticker_stays_on_its_plane),
        cmocka_unit_test(an_endless_panorama_stays_on_its_plane_where_its_ends_meet),
        cmocka_unit_test(a_gap_between_opaque_tiles_is_clear_on_a_plane),
        cmocka_unit_test(a_driver_with_one_plane_is_never_asked_for_more),
        cmocka_unit_test(
            a_plan_that_fails_its_test_loses_its_hindmost_layer_and_is_seldom_tried_again),
        cmocka_unit_test(a_driver_that_cannot_scale_leaves_a_fitted_scene_to_the_renderer),
        cmocka_unit_test(without_display_memory_everything_is_drawn),
        cmocka_unit_test(
            a_frame_that_is_refused_after_its_test_is_drawn_again_and_planes_come_back_later),
        cmocka_unit_test(a_first_frame_that_is_refused_is_drawn_again),
        cmocka_unit_test(the_last_frame_before_a_pause_is_drawn_again_if_it_is_refused),
        cmocka_unit_test(a_failed_allocation_while_painting_leaves_the_layer_to_the_renderer),
        cmocka_unit_test(planes_stay_within_the_bandwidth_budget_whether_or_not_the_driver_checks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
