/* A slideshow on the live player: files that come and go, late slides, steps and a resize. */
#include "unit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "allocations.h"
#include "live_player.h"
#include "temp_folder.h"

#define PLACE "[var place]\n[var ask]\non-change = set place {s.index}/{s.count} {s.file}\n"
#define SHOW PLACE "[slideshow s]\nfiles = *.bmp\ntime = 1s\ntransition = fade 200ms\n"
#define COUNTS_ENDS "on-end = inc ends\n[var ends]\n"

/* Of the last frame: the letter of the slide in front, or 0, and its picture's width. */
static char front;
static int front_width;
static atomic_int log_lines;

static bool note_front(void *context, struct size scene, enum filter filter, struct draw_list *list)
{
    (void)context;
    (void)scene;
    (void)filter;
    front = 0;
    if (list->batches.count > 0) {
        const struct picture *picture = list->batches.items[list->batches.count - 1].pictures[0];
        front = (char)(picture->pixels[0] & 0xff);
        front_width = picture->box.width;
    }
    return true;
}

static void count_line(void *context, const char *line)
{
    (void)context;
    (void)line;
    log_lines++;
}

/* Writes a BMP of one pixel for each letter, which is both its name and its blue. */
static void add_slides(const char *folder, const char *letters)
{
    uint8_t bmp[58] = {'B', 'M', 58, [10] = 54, [14] = 40, [18] = 1, [22] = 1, [26] = 1, [28] = 24};
    for (char path[32]; *letters; letters++) {
        snprintf(path, sizeof path, "%s%c.bmp", folder, *letters);
        bmp[54] = *letters;
        write_file(path, (struct bytes){bmp, sizeof bmp});
    }
}

static void remove_slides(const char *folder, const char *letters)
{
    for (char path[32]; *letters; letters++) {
        snprintf(path, sizeof path, "%s%c.bmp", folder, *letters);
        assert_int_equal(unlink(path), 0);
    }
}

/* Every job ends within the refresh in which it starts. */
static void play_for(int duration_ms)
{
    for (int ms = 0; ms < duration_ms; ms += 20) {
        live_finish_jobs();
        live_play_for(20);
    }
}

/* Ends in the middle of the first slide's second. */
static void start(const char *letters, const char *text)
{
    add_slides("", letters);
    log_lines = 0;
    live.setup.request.allows_broken_data = true;
    live.setup.hooks.draw = note_front;
    live.setup.request.log = (struct log){count_line, NULL};
    live_start(text);
    play_for(400);
}

/* Compares the slide in front now, and after each further second, with these letters. */
static void assert_shows(const char *letters)
{
    char shown[32] = "";
    for (size_t i = 0; letters[i]; i++) {
        play_for(i > 0 ? 1000 : 0);
        shown[i] = (char)(front ? front : '-');
    }
    assert_string_equal(shown, letters);
}

static void act(const char *action)
{
    assert_true(player_do(live.player, action, &(struct error){0}));
}

static void assert_place(const char *expected)
{
    act("inc ask");
    live_assert_variable("place", expected);
}

TEST(the_first_frame_has_the_first_slide_and_frames_stop_between_transitions)
{
    start("abc", SHOW);
    assert_int_equal(front, 'a');
    assert_int_equal(live_report("frames"), 1);
    play_for(1000);
    int64_t frames = live_report("frames");
    assert_in_range(frames, 11, 13);
    play_for(400);
    assert_int_equal(live_report("frames"), frames);
}

TEST(a_zoom_allocates_nothing_between_slides)
{
    start("ab", SHOW "zoom = 110%");
    int64_t frames = live_report("frames");
    allocations_reset();
    live_play_for(400);
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(live_report("frames") - frames, 20);
}

TEST(a_lone_slide_has_no_transition_until_its_file_is_replaced)
{
    start("a", SHOW COUNTS_ENDS);
    play_for(5000);
    assert_true(live_report("frames") <= 1 + 5 * 2);
    live_assert_variable("ends", "5");
    add_slides("", "b");
    assert_int_equal(rename("b.bmp", "a.bmp"), 0);
    assert_shows("aab");
}

TEST(new_files_join_the_next_round_and_removed_ones_take_no_turn)
{
    start("bcdef", SHOW);
    add_slides("", "ag");
    remove_slides("", "bde");
    assert_shows("bcfacfga");
    assert_place("1/4 a.bmp");
    assert_int_equal(log_lines, 0);
}

TEST(the_last_slide_stays_while_the_folder_is_away)
{
    assert_int_equal(mkdir("usb", 0700), 0);
    add_slides("usb/", "abcd");
    start("", PLACE "[slideshow s]\nfiles = usb\ntime = 1s\ntransition = fade 200ms\n" COUNTS_ENDS);
    assert_int_equal(rename("usb", "away"), 0);
    assert_shows("abbb");
    int64_t frames = live_report("frames");
    play_for(10000);
    assert_in_range(live_report("frames") - frames, 1, 10);
    assert_place("2/4 b.bmp");
    live_assert_variable("ends", "1");

    remove_slides("away/", "abcd");
    add_slides("away/", "xy");
    assert_int_equal(rename("away", "usb"), 0);
    for (int ms = 0; ms < 2200 && front == 'b'; ms += 20)
        play_for(20);
    play_for(500);
    assert_shows("xyx");
    live_assert_variable("ends", "2");
    assert_int_equal(log_lines, 1);
    remove_slides("usb/", "xy");
    assert_int_equal(rmdir("usb"), 0);
}

TEST(a_slideshow_that_starts_with_no_files_waits_for_them)
{
    start("", SHOW);
    add_slides("", "ab");
    assert_shows("--aba");
    assert_int_equal(log_lines, 1);
}

/* The warning about the damaged file holds the file thread. */
TEST(a_late_slide_waits_with_its_values_and_then_has_its_full_time)
{
    add_slides("", "abde");
    write_file("c.bmp", (struct bytes){(const uint8_t[58]){'B', 'M', 58}, 58});
    live.setup.hooks.draw = note_front;
    live_start("[sprite x]\nimage = x\nvelocity = 50, 0\n[image x]\nfile = a.bmp\n" SHOW);
    live_play_for(1000);
    live_wait_for_held_job();
    int64_t frames = live_report("frames");
    live_play_for(2400);
    assert_int_equal(front, 'b');
    assert_place("2/5 b.bmp");
    assert_int_equal(live_report("frames") - frames, 120);
    assert_int_equal(live_report("missed"), 0);

    play_for(900);
    assert_int_equal(front, 'd');
    play_for(400);
    assert_int_equal(front, 'e');
}

TEST(quick_steps_all_count_and_pass_the_ends_of_a_round)
{
    start("abcde", SHOW COUNTS_ENDS);
    for (int i = 0; i < 7; i++)
        act("next s");
    play_for(100);
    assert_place("3/5 c.bmp");
    live_assert_variable("ends", "1");
    for (int i = 0; i < 4; i++) {
        act("previous s");
        live_play_for(20);
    }
    play_for(500);
    assert_shows("dea");
}

TEST(a_step_in_a_pause_shows_its_slide)
{
    start("abc", SHOW);
    act("pause");
    act("previous s");
    play_for(200);
    assert_shows("cc");
}

TEST(a_resize_keeps_the_place_and_decodes_the_slide_at_the_new_size)
{
    start("abcde", SHOW);
    assert_shows("abc");
    assert_int_equal(front_width, 48);
    remove_slides("", "a");
    live_plug_in_larger_screen();
    for (int ms = 0; ms < 3000 && front_width != 60; ms += 20) {
        play_for(20);
        assert_int_equal(front, 'c' + (live_report("scene_ms") - 2000) / 1000);
    }
    assert_int_equal(front_width, 60);
    play_for(4500 - (int)live_report("scene_ms"));
    assert_place("4/4 e.bmp");
    assert_shows("ebc");
}

TEST(a_slide_whose_file_has_gone_stays_through_a_resize)
{
    start("a", SHOW);
    remove_slides("", "a");
    live_plug_in_larger_screen();
    assert_shows("aaaa");
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
}

TEST(a_slideshow_waits_while_the_screen_is_blank)
{
    start("abcde", SHOW);
    act("blank on");
    play_for(20000);
    assert_place("2/5 b.bmp");
    act("blank off");
    play_for(500);
    assert_shows("cd");
}

TEST(a_slideshow_plays_on_after_any_failed_allocation)
{
    start("abc", SHOW);
    for (size_t nth = 1; nth < 40; nth++) {
        allocations_fail_nth(nth);
        while (!allocations_failed())
            play_for(100);
        allocations_reset();
        play_for(nth % 8 ? 0 : 14000);
        assert_in_range(front, 'a', 'c');
    }
    play_for(14000);
    while (front != 'a')
        play_for(100);
    play_for(400);
    assert_shows("abca");
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, live_set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(the_first_frame_has_the_first_slide_and_frames_stop_between_transitions),
        LIVE_TEST(a_zoom_allocates_nothing_between_slides),
        LIVE_TEST(a_lone_slide_has_no_transition_until_its_file_is_replaced),
        LIVE_TEST(new_files_join_the_next_round_and_removed_ones_take_no_turn),
        LIVE_TEST(the_last_slide_stays_while_the_folder_is_away),
        LIVE_TEST(a_slideshow_that_starts_with_no_files_waits_for_them),
        LIVE_TEST(a_late_slide_waits_with_its_values_and_then_has_its_full_time),
        LIVE_TEST(quick_steps_all_count_and_pass_the_ends_of_a_round),
        LIVE_TEST(a_step_in_a_pause_shows_its_slide),
        LIVE_TEST(a_resize_keeps_the_place_and_decodes_the_slide_at_the_new_size),
        LIVE_TEST(a_slide_whose_file_has_gone_stays_through_a_resize),
        LIVE_TEST(a_slideshow_waits_while_the_screen_is_blank),
        LIVE_TEST(a_slideshow_plays_on_after_any_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
