/* --sync and `at` on the live player at 50 Hz, with a wall clock that drifts and steps. */
#include "unit.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "fake_drm.h"
#include "live_player.h"
#include "player/agenda.h"
#include "temp_folder.h"

#define WIDTH 64
#define HEIGHT 48
#define REFRESH_MS 20
#define PERIOD_MS 20000
/* A multiple of the period: 2033-05-18 03:33:20 UTC. */
#define EPOCH_MS INT64_C(2000000000000)
#define OK "{\"status\": 0}\n"

/* Like a clock's hands, one dot shows the refresh within its second, and one the second. */
#define DOT(name, y, time)                                                                         \
    "[box " name "]\nsize = 1x1\ncolor = white\n[tween " name "s]\nlayer = " name                  \
    "\nposition = 0, " y " -> 50, " y "\nloop = on\ntime = " time "\n"
#define FAST DOT("fast", "0", "1s")
#define SLOW                                                                                       \
    "[box slow]\nsize = 1x1\ncolor = white\n[tween slows]\nlayer = slow\n"                         \
    "position = 0, 1 -> 50, 1\ntime = 50s\n"
#define HANDS(background) "[scene]\nbackground = " background "\n" FAST SLOW

/* Of the wall clock over the monotonic one. */
static _Atomic int64_t lead_ns;

int64_t fake_realtime_ns(void) __asm__("__wrap_realtime_ns");
int64_t fake_realtime_ns(void)
{
    return fake.now_ns + lead_ns;
}

static int television_switches;

void fake_set_power(struct input *input, bool on) __asm__("__wrap_input_set_television_power");
void fake_set_power(struct input *input, bool on)
{
    (void)input;
    (void)on;
    television_switches++;
}

/* What reached the screen, and when. */
static struct shown {
    int64_t wall_ms; /* since EPOCH_MS */
    int fast, slow;  /* the places of the dots, or -1 */
    uint32_t background;
} frames[4096];
static int frame_count;

static int dot_in(const uint32_t *row)
{
    for (int x = 0; x < WIDTH; x++)
        if (row[x] == 0xffffffff)
            return x;
    return -1;
}

static void note_frame(void)
{
    uint32_t pixels[WIDTH * HEIGHT];
    fake_drm_compose(pixels);
    assert_true(frame_count < (int)COUNT_OF(frames));
    frames[frame_count++] =
        (struct shown){(fake.shown_ns + lead_ns) / NS_PER_MS - EPOCH_MS, dot_in(pixels),
                       dot_in(pixels + WIDTH), pixels[WIDTH * HEIGHT / 2 + WIDTH / 2] & 0xffffff};
}

static int set_up(void **state)
{
    int failed = live_set_up(state);
    live.setup.request.zone = "UTC";
    live.setup.sync_period = PERIOD_MS * FLICKS_PER_MS;
    fake.on_shown = note_frame;
    frame_count = television_switches = 0;
    return failed;
}

static void set_clock(int64_t ms)
{
    lead_ns = (EPOCH_MS + ms) * NS_PER_MS - fake.now_ns;
}

/* Every job ends within the refresh in which it starts. */
static void play_for(int duration_ms)
{
    for (int ms = 0; ms < duration_ms; ms += REFRESH_MS) {
        live_finish_jobs();
        live_play_for(REFRESH_MS);
    }
}

/* The first frame waits for a modeset, so it is late. */
static void start_at(int64_t ms, const char *scene)
{
    set_clock(ms);
    live_start(scene);
    play_for(100);
    frame_count = 0;
}

/* Lets the frames that were drawn before the step pass. */
static void step_clock(int64_t ms)
{
    lead_ns += ms * NS_PER_MS;
    live_step();
    live_play_for(REFRESH_MS);
    frame_count = 0;
}

/* The frame shows a scene that started at this time of the period, to within half a refresh. */
static void assert_on_time(const struct shown *frame, int start_ms)
{
    int64_t age_ms = floor_mod(frame->wall_ms, PERIOD_MS) - start_ms;
    int64_t error_ms = floor_mod(frame->fast * REFRESH_MS - age_ms + 500, 1000) - 500;
    if (frame->fast < 0 || llabs(error_ms) > REFRESH_MS / 2 + 1 ||
        llabs((int64_t)frame->slow * 1000 - age_ms) > 501)
        fail_msg("at %d ms the dots are at %d and %d", (int)frame->wall_ms, frame->fast,
                 frame->slow);
}

static void assert_all_on_time(int least_count)
{
    assert_in_range(frame_count, least_count, COUNT_OF(frames));
    for (int i = 0; i < frame_count; i++)
        assert_on_time(&frames[i], 0);
}

static void assert_no_refresh_is_missed(void)
{
    for (int i = 1; i < frame_count; i++)
        assert_in_range(frames[i].wall_ms - frames[i - 1].wall_ms, REFRESH_MS - 1, REFRESH_MS + 1);
}

static const char *ask(const char *line)
{
    int connection = live_send(line);
    live_finish_jobs();
    return live_reply(connection);
}

static const struct shown *first_with(uint32_t background)
{
    for (int i = 0; i < frame_count; i++)
        if (frames[i].background == background)
            return &frames[i];
    fail_msg("no frame has the background %06x", background);
    return frames;
}

TEST(a_late_player_joins_in_step_and_starts_afresh_with_no_gap)
{
    start_at(18507, HANDS("#ff0000") "[var n]\n[timer t]\nevery = 3s\ndo = inc n\n");
    live_assert_variable("n", "6");
    play_for(5000);
    assert_all_on_time(249);
    assert_no_refresh_is_missed();
    live_assert_variable("n", "7");
    assert_int_equal(live_report("sync_offset_ms"), 0);
}

TEST(a_still_scene_wakes_to_load_the_next_period_and_to_start_it)
{
    start_at(3007, "[scene]\nbackground = #ff0000\n");
    live_write_file("first.ini", "[scene]\nbackground = #0000ff\n");
    live_play_for(8000);
    assert_true(player_stats(live.player).is_loading || live_open_count("first.ini") == 2);
    live_finish_jobs();
    live_play_for(10000);
    assert_int_equal(first_with(0x0000ff)->wall_ms, PERIOD_MS + 7);
    assert_in_range(frame_count, 1, 5);
}

TEST(a_display_that_runs_slow_is_slewed_and_skips_no_frame)
{
    fake.period_ns += 20000; /* one part in a thousand */
    start_at(1000, HANDS("#ff0000"));
    play_for(30000);
    assert_all_on_time(1490);
    assert_no_refresh_is_missed();
}

TEST(a_small_correction_is_slewed_and_reported)
{
    start_at(1000, HANDS("#ff0000"));
    step_clock(8);
    assert_in_range(-live_report("sync_offset_ms"), 7, 8);
    play_for(800);
    assert_in_range(-live_report("sync_offset_ms"), 3, 4);
    play_for(1000);
    assert_int_equal(live_report("sync_offset_ms"), 0);
    assert_no_refresh_is_missed();
}

TEST(steps_of_any_size_are_followed_in_both_directions)
{
    const int64_t steps_ms[] = {300,    5003,     -3007, 86400 * INT64_C(365000) + 7011,
                                -50021, -EPOCH_MS};
    start_at(1000, HANDS("#ff0000"));
    for (size_t i = 0; i < COUNT_OF(steps_ms); i++) {
        step_clock(steps_ms[i]);
        play_for(400);
        assert_all_on_time(16);
    }
}

TEST(the_scene_stands_still_through_a_small_step_back)
{
    start_at(1000, HANDS("#ff0000") "[var n]\n[timer t]\nevery = 1s\ndo = inc n\n");
    step_clock(-600);
    assert_in_range(live_report("sync_offset_ms"), 560, 620);
    play_for(640);
    frame_count = 0;
    play_for(200);
    assert_all_on_time(10);
    live_assert_variable("n", "1");
}

TEST(a_stall_and_a_blank_screen_drop_no_time)
{
    start_at(1000, "[scene]\nmax-lag = 40ms\n" FAST SLOW);
    fake.now_ns += 65432 * NS_PER_MS;
    live_step();
    frame_count = 0;
    play_for(200);
    assert_all_on_time(8);
    assert_string_equal(ask("blank on"), OK);
    play_for(15000);
    assert_string_equal(ask("blank off"), OK);
    play_for(200);
    frame_count = 0;
    play_for(200);
    assert_all_on_time(10);
}

TEST(a_cap_on_the_frame_rate_draws_at_the_same_moments_on_every_player)
{
    start_at(1067, "[scene]\nfps = 5\n" FAST SLOW);
    play_for(2000);
    assert_all_on_time(10);
    for (int i = 0; i < frame_count; i++)
        assert_int_equal(frames[i].wall_ms % 200, 7);
}

TEST(a_linked_scene_is_loaded_ahead_and_starts_at_its_action)
{
    live_write_file("next.ini", HANDS("#0000ff"));
    start_at(1507, HANDS("#ff0000") "[timer t]\nafter = 2s\ndo = scene next.ini\n");
    assert_int_equal(live_open_count("next.ini"), 1);
    live_play_for(1000);
    assert_no_refresh_is_missed();
    assert_int_equal(first_with(0x0000ff)->wall_ms, 2007);
    assert_on_time(&frames[frame_count - 1], 2000);
}

TEST(a_linked_scene_that_loads_slowly_counts_from_its_action)
{
    live_write_file("slow.ini", HANDS("#0000ff") "[var n]\n");
    set_clock(1507);
    live_start(HANDS("#ff0000") "[var n]\n[timer n]\nevery = 900ms\ndo = inc n\n"
                                "[timer t]\nafter = 2s\ndo = scene slow.ini\n");
    live_wait_for_held_job();
    live_play_for(3000);
    assert_int_equal(frames[frame_count - 1].wall_ms, 1987);
    live_step();
    assert_true(live_report("sync_offset_ms") < -2500);
    frame_count = 0;
    play_for(200);
    assert_in_range(frame_count, 8, 10);
    for (int i = 0; i < frame_count; i++)
        assert_on_time(&frames[i], 2000);
    live_assert_variable("n", "2");
}

TEST(a_player_that_joins_shows_none_of_the_scenes_that_it_passes)
{
    live_write_file("second.ini", "[timer t]\nafter = 3s\ndo = scene third.ini\n");
    live_write_file("third.ini", HANDS("#0000ff"));
    set_clock(9000);
    live_start(HANDS("#ff0000") "[timer t]\nafter = 2s\ndo = scene second.ini\n");
    play_for(400);
    assert_ptr_equal(first_with(0x0000ff), frames);
    assert_on_time(&frames[frame_count - 1], 5000);
}

TEST(a_player_that_joins_shows_nothing_until_it_has_run_its_events)
{
    set_clock(19000);
    live_write_file("first.ini", HANDS("#ff0000") "[timer t]\nevery = 1ms\ndo = inc n\n[var n]\n");
    live.setup.request.path = "first.ini";
    live.setup.request.screen = output_screen_size(&live.setup.output);
    struct time_source hurried = paced_time_source;
    hurried.event_budget_ns = 0; /* so each turn runs one slice of the events */
    live.setup.output.time_source = &hurried;
    struct error error;
    live.player = player_create(&live.setup, scene_open(&live.setup.request, &error), &error);
    live_step();
    assert_true(live_report("sync_offset_ms") < -1000);
    play_for(400);
    assert_int_equal(frames[0].slow, 19);
    assert_on_time(&frames[frame_count - 1], 0);
}

static void add_slides(const char *letters)
{
    uint8_t bmp[58] = {'B', 'M', 58, [10] = 54, [14] = 40, [18] = 1, [22] = 1, [26] = 1, [28] = 24};
    for (char path[32]; *letters; letters++) {
        snprintf(path, sizeof path, "%c.bmp", *letters);
        bmp[54] = *letters;
        write_file(path, (struct bytes){bmp, sizeof bmp});
    }
}

/* The stand-in's time passes in an instant, so at first every slide is late. */
TEST(a_late_slide_shifts_no_later_one_and_leaves_no_gap)
{
    add_slides("abcde");
    start_at(7007, "[slideshow s]\nfiles = *.bmp\ntime = 1s\nfit = stretch\ntransition = off\n");
    live_play_for(4500);
    play_for(2000);
    assert_in_range(frame_count, 2, 100);
    for (int i = 0; i < frame_count; i++)
        assert_int_equal(frames[i].background, 'a' + frames[i].wall_ms / 1000 % 5);
    assert_int_equal(frames[frame_count - 1].background, 'd');
    int change = frame_count - 1;
    while (change > 0 && frames[change - 1].wall_ms > 13000)
        change--;
    assert_int_equal(frames[change].wall_ms, 13007);
}

TEST(a_reload_joins_again_and_a_pause_or_another_scene_lasts_until_the_period_ends)
{
    live_write_file("other.ini", HANDS("#00ff00"));
    start_at(15007, HANDS("#ff0000"));
    assert_string_equal(ask("pause"), OK);
    play_for(1000);
    live_write_file("first.ini", HANDS("#0000ff"));
    frame_count = 0;
    assert_string_equal(ask("reload"), OK);
    play_for(400);
    assert_ptr_equal(first_with(0x0000ff), frames);
    assert_all_on_time(17);
    assert_string_equal(ask("scene other.ini"), OK);
    assert_string_equal(ask("pause"), OK);
    play_for(1000);
    assert_int_equal(frames[frame_count - 1].background, 0x00ff00);
    frame_count = 0;
    play_for(3000);
    assert_int_equal(first_with(0x0000ff)->wall_ms, PERIOD_MS + 7);
    assert_on_time(&frames[frame_count - 1], 0);
}

TEST(a_broken_first_scene_is_tried_again_when_the_next_period_starts)
{
    start_at(1007, HANDS("#ff0000"));
    live_write_file("first.ini", "[nonsense]\n");
    play_for(PERIOD_MS);
    assert_non_null(strstr(live.log, "the old scene plays on"));
    assert_int_equal(frames[frame_count - 1].background, 0xff0000);
    live_write_file("first.ini", HANDS("#0000ff"));
    play_for(PERIOD_MS);
    assert_int_equal(first_with(0x0000ff)->wall_ms, 2 * PERIOD_MS + 7);
}

static void change_scene_at_a_time(void)
{
    live_write_file("other.ini", HANDS("#00ff00") "[var only]\n");
    start_at(1007, "[scene]\nbackground = #ff0000\n");
    assert_string_equal(ask("at \"2033-05-18 03:33:32.5\" scene other.ini"), OK);
    assert_string_equal(ask("at 2033-05-18T05:33:32.5+02:00 set only 5"), OK);
    assert_int_equal(live_open_count("other.ini"), 0);
    live_play_for(2000);
    live_finish_jobs();
    live_play_for(10000);
    assert_int_equal(first_with(0x00ff00)->wall_ms, 12507);
    assert_on_time(&frames[frame_count - 1], 12500);
    live_assert_variable("only", "5");
}

TEST(a_scene_starts_at_its_time_with_sync)
{
    change_scene_at_a_time();
}

TEST(a_scene_starts_at_its_time_without_sync)
{
    live.setup.sync_period = 0;
    change_scene_at_a_time();
}

TEST(actions_run_in_the_order_of_their_times_and_follow_a_step_of_the_clock)
{
    live.setup.sync_period = 0;
    start_at(0, "[var order]\n");
    assert_string_equal(ask("at +2s inc order"), OK);
    assert_string_equal(ask("at +1s set order 10"), OK);
    assert_string_equal(ask("at +1h set order late"), OK);
    assert_string_equal(ask("at +3s pause"), OK);
    int64_t asked_ms = (fake_realtime_ns() / NS_PER_MS) - EPOCH_MS;
    live_play_for(4000);
    live_assert_variable("order", "11");
    assert_in_range(frames[frame_count - 1].wall_ms - asked_ms, 3000, 3000 + REFRESH_MS);
    step_clock(3590 * 1000);
    live_play_for(5900);
    live_assert_variable("order", "11");
    frame_count = 0;
    live_play_for(200);
    assert_int_equal(frame_count, 1);
    live_assert_variable("order", "late");
}

TEST(a_wrong_time_or_action_is_refused_with_the_reason)
{
    const char *const cases[][2] = {
        {"at 2033-05-18T03:33:10Z pause", " s ago by the player's clock"},
        {"at soon pause", "a date and a time"},
        {"at +soon pause", "soon"},
        {"at +2s", "needs a time and an action"},
        {"at +2s pase", "pause"},
        {"at +2s show nothing", "nothing"},
        {"at +2s status", "cannot wait"},
        {"at +2s scene missing.ini", "missing.ini"},
        {"remote at +2s scene ../outside.ini", "folder"},
        {"remote at +0s scene ../outside.ini", "folder"},
        {"remote at +0s screenshot shot.png", "cannot wait"},
        {"remote screenshot shot.png", "cannot be a remote action"},
        {"remote watch", "cannot be a remote action"},
    };
    start_at(0, "[scene]\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *reply = ask(cases[i][0]);
        if (!strstr(reply, "\"status\": 2") || !strstr(reply, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], reply);
    }
    for (int i = 0; i < MAX_AGENDA_ENTRIES; i++)
        assert_string_equal(ask("remote at +1h pause"), OK);
    assert_non_null(strstr(ask("at +1h pause"), "256 actions are waiting"));
}

#define AFTER(time, action) "[timer t" time "]\nafter = " time "\ndo = " action "\n"

TEST(a_player_that_joins_passes_over_a_quit_and_obeys_the_next)
{
    start_at(5000, HANDS("#ff0000") AFTER("2s", "quit") AFTER("6s", "quit"));
    play_for(400);
    assert_all_on_time(20);
    fake.now_ns += NS_PER_SECOND;
    assert_int_equal(player_step(live.player, &live.wake_ns, &(struct error){0}), STEP_ENDED);
}

TEST(a_player_that_joins_again_does_not_repeat_a_blank_that_has_ended)
{
    start_at(5000, HANDS("#ff0000") AFTER("1s", "blank on") AFTER("2s", "blank off"));
    const int modesets = fake.modesets;
    assert_string_equal(ask("reload"), OK);
    play_for(400);
    assert_int_equal(fake.modesets, modesets);
    assert_all_on_time(17);
    assert_int_equal(television_switches, 0);
}

TEST(a_player_that_joins_takes_the_last_blank_and_brightness_of_the_past)
{
    start_at(5000, HANDS("#ff0000") AFTER("1s", "blank off") AFTER("2s", "brightness 10%") AFTER(
                       "3s", "brightness 40%") AFTER("4s", "blank on") AFTER("6s", "blank off"));
    assert_int_equal(live.setup.output.display->state, DISPLAY_BLANK);
    assert_int_equal(television_switches, 1);
    play_for(1200);
    assert_int_equal(frames[frame_count - 1].background, 0x660000);
    assert_int_equal(television_switches, 2);
}

TEST(the_scene_stays_in_step_when_another_screen_becomes_the_clock)
{
    fake_drm_add_head();
    fake.cards[0].connectors[1].modes = fake.cards[0].connectors[0].modes;
    fake.cards[0].connectors[1].mode_count = fake.cards[0].connectors[0].mode_count;
    fake.heads[1].period_ns = 0;
    live_open_screens("all", LAYOUT_MIRROR);
    start_at(1007, HANDS("#ff0000"));
    play_for(400);
    assert_all_on_time(38);

    fake.heads[0].is_stuck = true;
    play_for(200);
    frame_count = 0;
    play_for(400);
    assert_all_on_time(20);
    play_for(1400);

    for (int is_plugged = 0; is_plugged <= 1; is_plugged++) {
        fake.cards[0].connectors[0].connection =
            is_plugged ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED;
        fake.uevent = true;
        play_for(2600);
        frame_count = 0;
        play_for(400);
        assert_all_on_time(is_plugged ? 40 : 20);
    }
}

/* No font has U+10FFFD, so the text's warning holds the job that renders it. */
TEST(an_action_that_is_due_does_not_wait_for_a_text_that_is_being_rendered)
{
    live.setup.sync_period = 0;
    set_clock(0);
    live_start(HANDS("#ff0000") "[text t]\ntext = a\n");
    assert_string_equal(live_reply(live_send("at +1s pause")), OK);
    int text = live_send("text t \xf4\x8f\xbf\xbd");
    live_wait_for_held_job();
    live_play_for(1100);
    assert_true(player_stats(live.player).world.paused);
    live_finish_jobs();
    assert_string_equal(live_reply(text), OK);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_late_player_joins_in_step_and_starts_afresh_with_no_gap),
        LIVE_TEST(a_still_scene_wakes_to_load_the_next_period_and_to_start_it),
        LIVE_TEST(a_display_that_runs_slow_is_slewed_and_skips_no_frame),
        LIVE_TEST(a_small_correction_is_slewed_and_reported),
        LIVE_TEST(steps_of_any_size_are_followed_in_both_directions),
        LIVE_TEST(the_scene_stands_still_through_a_small_step_back),
        LIVE_TEST(a_stall_and_a_blank_screen_drop_no_time),
        LIVE_TEST(a_cap_on_the_frame_rate_draws_at_the_same_moments_on_every_player),
        LIVE_TEST(a_linked_scene_is_loaded_ahead_and_starts_at_its_action),
        LIVE_TEST(a_linked_scene_that_loads_slowly_counts_from_its_action),
        LIVE_TEST(a_player_that_joins_shows_none_of_the_scenes_that_it_passes),
        LIVE_TEST(a_player_that_joins_shows_nothing_until_it_has_run_its_events),
        LIVE_TEST(a_late_slide_shifts_no_later_one_and_leaves_no_gap),
        LIVE_TEST(a_reload_joins_again_and_a_pause_or_another_scene_lasts_until_the_period_ends),
        LIVE_TEST(a_broken_first_scene_is_tried_again_when_the_next_period_starts),
        LIVE_TEST(a_scene_starts_at_its_time_with_sync),
        LIVE_TEST(a_scene_starts_at_its_time_without_sync),
        LIVE_TEST(actions_run_in_the_order_of_their_times_and_follow_a_step_of_the_clock),
        LIVE_TEST(a_wrong_time_or_action_is_refused_with_the_reason),
        LIVE_TEST(a_player_that_joins_passes_over_a_quit_and_obeys_the_next),
        LIVE_TEST(a_player_that_joins_again_does_not_repeat_a_blank_that_has_ended),
        LIVE_TEST(a_player_that_joins_takes_the_last_blank_and_brightness_of_the_past),
        LIVE_TEST(the_scene_stays_in_step_when_another_screen_becomes_the_clock),
        LIVE_TEST(an_action_that_is_due_does_not_wait_for_a_text_that_is_being_rendered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
