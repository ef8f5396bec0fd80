/* Live texts and pictures in a paced player, whose worker threads make them. */
#include "unit.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "allocations.h"
#include "encode.h"
#include "fake_drm.h"
#include "live_player.h"
#include "temp_folder.h"

#define OK "{\"status\": 0}\n"
#define VAR "[var n]\nvalue = .\n"
#define TEXT VAR "[text t]\ntext = {n}\nfont-size = 20\n"
#define BOUNCING TEXT "velocity = 5, 0\nedge = bounce\n"
#define SPRITE "[sprite s]\nimage = i\n"
#define WATCHED "[image i]\nfile = a.png\nwatch = on\n" SPRITE
/* No font has this, so the job that draws it warns, and is held. */
#define SET_MISSING "set n \U0010FFFD"

static int drawn_pixels; /* of the newest frame: the areas of its pictures */

static bool measure_frame(void *context, struct size size, enum filter filter,
                          struct draw_list *list)
{
    (void)context;
    (void)size;
    (void)filter;
    drawn_pixels = 0;
    for (size_t i = 0; i < list->batches.count; i++) {
        struct rect box = list->batches.items[i].pictures[0]->box;
        drawn_pixels += box.width * box.height;
    }
    return true;
}

static void start(const char *text)
{
    live.setup.hooks.draw = measure_frame;
    live.setup.request.allows_broken_data = true;
    live_start(text);
}

static void run(const char *action)
{
    assert_string_equal(live_reply(live_send(action)), OK);
}

static void settle(void)
{
    for (int i = 0; i < 2; i++) {
        live_finish_jobs();
        live_play_for(100);
    }
}

static void write_square(const char *path, int side)
{
    struct bytes png = encode_png((struct size){side, side});
    write_file(path, png);
    bytes_free(&png);
}

/* The fake clock stands still during a frame, so its short wait for a text never runs out. */
TEST(a_changed_value_costs_one_frame_which_has_its_text)
{
    start(TEXT);
    int dot = drawn_pixels;
    assert_true(dot > 0);
    assert_int_equal(live_report("frames"), 1);
    run("set n W");
    live_play_for(1000);
    assert_int_equal(live_report("frames"), 2);
    assert_true(drawn_pixels > 4 * dot);
    assert_int_equal(live.wake_ns, NEVER);
}

TEST(a_new_scenes_first_frame_has_the_picture_that_its_first_event_chose)
{
    write_square("a.png", 4);
    write_square("b.png", 9);
    live_write_file("next.ini", "[var v]\nvalue = a\n[image i]\nfile = {v}.png\n" SPRITE
                                "[timer z]\nafter = 0s\ndo = set v b\n");
    start("[scene]\n");
    int load = live_send("scene next.ini");
    settle();
    assert_string_equal(live_reply(load), OK);
    assert_int_equal(live_report("frames"), 2);
    assert_int_equal(drawn_pixels, 81);
}

TEST(a_value_from_the_scene_before_is_in_the_first_frame_of_the_next)
{
    write_square("a.png", 4);
    write_square("b.png", 9);
    live_write_file("next.ini", "[var v]\nvalue = a\n[image i]\nfile = {v}.png\n" SPRITE);
    start("[var v]\nvalue = b\n");
    int load = live_send("scene next.ini");
    settle();
    assert_string_equal(live_reply(load), OK);
    assert_int_equal(live_report("frames"), 2);
    assert_int_equal(drawn_pixels, 81);
}

TEST(a_resize_while_a_text_is_drawn_ends_with_the_latest_value)
{
    static const drmModeModeInfo larger = {
        .clock = 500, .hdisplay = 80, .htotal = 100, .vdisplay = 60, .vtotal = 100};
    start(BOUNCING);
    int dot = drawn_pixels;
    run(SET_MISSING);
    live_wait_for_held_job();
    run("set n W");
    fake.cards[0].connectors[0].modes = &larger;
    fake.cards[0].connectors[0].mode_count = 1;
    fake.uevent = true;
    live_release_jobs();
    live_play_for(1000);
    settle();
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
    assert_true(drawn_pixels > 4 * dot);
    run("set n .");
    settle();
    assert_int_equal(drawn_pixels, dot);
}

TEST(frames_go_on_with_the_old_picture_while_a_file_is_read)
{
    write_square("b.png", 9);
    write_square("a.png", 4);
    start("[var n]\nvalue = a\n[image i]\nfile = {n}.png\n" SPRITE "velocity = 50, 0\n");
    run("set n absent");
    live_wait_for_held_job();
    run("set n b");
    int64_t frames = live_report("frames");
    live_play_for(1000);
    assert_int_equal(live_report("frames"), frames + 50);
    assert_int_equal(drawn_pixels, 16);
    assert_non_null(strstr(live_reply(live_send("screenshot x.png")), "\"status\": 0"));
    settle();
    assert_int_equal(drawn_pixels, 81);
}

TEST(a_callers_text_waits_behind_a_live_one_and_then_replaces_it)
{
    start(BOUNCING);
    int dot = drawn_pixels;
    run(SET_MISSING);
    live_wait_for_held_job();
    int text = live_send("text t .");
    settle();
    assert_string_equal(live_reply(text), OK);
    assert_int_equal(drawn_pixels, dot);
    run("set n W");
    assert_true(player_do(live.player, "text t .", &(struct error){0}));
    settle();
    assert_int_equal(drawn_pixels, dot);
}

TEST(a_scene_may_be_replaced_and_the_player_stopped_while_a_text_is_drawn)
{
    live_write_file("next.ini", "[scene]\ntransition = fade 200ms\n" BOUNCING);
    start(BOUNCING);
    run(SET_MISSING);
    live_wait_for_held_job();
    assert_true(player_load(live.player, "next.ini", (struct bytes){0}, &(struct error){0}));
    live_release_jobs();
    live_play_for(400);
    assert_string_equal(player_stats(live.player).path, "next.ini");
    run("set n W");
    live_step();
    assert_true(drawn_pixels > 0);
}

TEST(a_watched_picture_follows_its_file_and_outlasts_a_half_written_one)
{
    write_square("a.png", 4);
    start(WATCHED);
    assert_int_equal(drawn_pixels, 16);
    write_square("a.png", 5);
    settle();
    assert_int_equal(drawn_pixels, 25);

    struct bytes png = encode_png((struct size){6, 6});
    FILE *file = fopen("a.png", "we");
    assert_true(file && fwrite(png.data, 40, 1, file) == 1 && fflush(file) == 0);
    settle();
    assert_int_equal(drawn_pixels, 25);
    assert_true(fwrite(png.data + 40, png.size - 40, 1, file) == 1 && fclose(file) == 0);
    bytes_free(&png);
    settle();
    assert_int_equal(drawn_pixels, 36);

    assert_int_equal(unlink("a.png"), 0);
    settle();
    assert_int_equal(drawn_pixels, 36);
    write_square("new.png", 7);
    assert_int_equal(rename("new.png", "a.png"), 0);
    settle();
    assert_int_equal(drawn_pixels, 49);
    allocations_reset();
    settle();
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(live.wake_ns, NEVER);
}

TEST(a_watched_picture_may_be_missing_at_the_start_and_the_watch_follows_a_value)
{
    live_release_jobs();
    start("[var n]\nvalue = a\n[image i]\nfile = {n}.png\nwatch = on\n" SPRITE);
    assert_int_equal(drawn_pixels, 0);
    write_square("a.png", 4);
    settle();
    assert_int_equal(drawn_pixels, 16);
    run("set n b");
    settle();
    write_square("b.png", 5);
    settle();
    assert_int_equal(drawn_pixels, 25);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, live_set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_changed_value_costs_one_frame_which_has_its_text),
        LIVE_TEST(a_new_scenes_first_frame_has_the_picture_that_its_first_event_chose),
        LIVE_TEST(a_value_from_the_scene_before_is_in_the_first_frame_of_the_next),
        LIVE_TEST(a_resize_while_a_text_is_drawn_ends_with_the_latest_value),
        LIVE_TEST(frames_go_on_with_the_old_picture_while_a_file_is_read),
        LIVE_TEST(a_callers_text_waits_behind_a_live_one_and_then_replaces_it),
        LIVE_TEST(a_scene_may_be_replaced_and_the_player_stopped_while_a_text_is_drawn),
        LIVE_TEST(a_watched_picture_follows_its_file_and_outlasts_a_half_written_one),
        LIVE_TEST(a_watched_picture_may_be_missing_at_the_start_and_the_watch_follows_a_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
