/* Clocks and schedules in a player whose wall clock is a stand-in that jumps and drifts. */
#include "unit.h"

#include <stdatomic.h>

#include "allocations.h"
#include "base/calendar.h"
#include "base/monotonic.h"
#include "fake_drm.h"
#include "live_player.h"

#define MINUTE_MS INT64_C(60000)
#define HOUR_MS (60 * MINUTE_MS)
#define COUNTERS "[var starts]\n[var ends]\n"
#define BREAKFAST                                                                                  \
    COUNTERS "[schedule breakfast]\ntime = 06:00-11:00\non-start = inc starts\non-end = inc "      \
             "ends\n"
#define TICKER "[text t]\ntext = abc\nfont-size = 10\nvelocity = 50, 0\n"

/* Of the wall clock over the monotonic one. */
static _Atomic int64_t lead_ns;

int64_t fake_realtime_ns(void) __asm__("__wrap_realtime_ns");
int64_t fake_realtime_ns(void)
{
    return fake.now_ns + lead_ns;
}

/* To a time of day on 29 February 2040, which is past the end of a 32-bit time_t. */
static void set_clock(int hour, int minute, int second)
{
    int64_t seconds = day_of_date((struct date){2040, 2, 29}) * SECONDS_PER_DAY +
                      hour * SECONDS_PER_HOUR + minute * SECONDS_PER_MINUTE + second;
    lead_ns = seconds * NS_PER_SECOND - fake.now_ns;
}

/* Wakes the player, as the kernel does when the clock is set. */
static void jump_to(int hour, int minute, int second)
{
    set_clock(hour, minute, second);
    live_step();
    live_play_for(100);
}

static int set_up(void **state)
{
    int failed = live_set_up(state);
    live.setup.request.zone = "UTC";
    lead_ns = 0;
    return failed;
}

static void assert_counts(const char *starts, const char *ends)
{
    live_assert_variable("starts", starts);
    live_assert_variable("ends", ends);
}

/* The fake time stands still while a text is drawn on its thread. */
static void play_with_texts(int64_t duration_ms)
{
    for (int64_t played_ms = 0; played_ms < duration_ms; played_ms += 500) {
        live_play_for(500);
        if (player_stats(live.player).is_loading)
            live_finish_jobs();
    }
}

TEST(a_schedule_fires_for_its_present_state_and_then_on_time_with_no_frames_between)
{
    set_clock(10, 0, 0);
    live_start(BREAKFAST);
    assert_counts("1", "0");
    live_play_for(HOUR_MS - 300);
    assert_counts("1", "0");
    live_play_for(300);
    assert_counts("1", "1");
    assert_true(live_report("frames") <= 4);
}

TEST(a_jump_from_1970_fires_only_the_present_state)
{
    live_start(BREAKFAST);
    live_play_for(5 * HOUR_MS);
    assert_counts("0", "1");
    /* The five hours that the player slept are not played again by the new clock. */
    jump_to(6, 30, 0);
    assert_counts("1", "1");
    live_play_for(5 * HOUR_MS);
    assert_counts("1", "2");
}

TEST(a_jump_backwards_or_within_a_range_fires_the_present_state)
{
    set_clock(12, 0, 0);
    live_start(BREAKFAST);
    jump_to(10, 0, 0);
    assert_counts("1", "1");
    jump_to(10, 59, 0);
    assert_counts("2", "1");
    live_play_for(MINUTE_MS);
    assert_counts("2", "2");
}

TEST(a_small_step_back_over_a_boundary_fires_nothing_again)
{
    set_clock(10, 59, 59);
    live_start(BREAKFAST);
    live_play_for(1200);
    assert_counts("1", "1");
    jump_to(10, 59, 59);
    assert_counts("1", "1");
    live_play_for(3000);
    assert_counts("1", "1");
}

TEST(a_schedule_keeps_to_the_wall_clock_on_a_display_that_runs_slow)
{
    fake.period_ns += fake.period_ns / 50;
    set_clock(10, 59, 0);
    live_start(BREAKFAST TICKER);
    live_play_for(MINUTE_MS - 300);
    assert_counts("1", "0");
    live_play_for(300);
    assert_counts("1", "1");
}

TEST(time_that_max_lag_drops_is_not_lost_to_a_schedule)
{
    set_clock(10, 59, 0);
    live_start("[scene]\nmax-lag = 100ms\n" BREAKFAST TICKER);
    fake.now_ns += 58 * NS_PER_SECOND;
    live_play_for(1500);
    assert_counts("1", "0");
    live_play_for(600);
    assert_counts("1", "1");
    assert_true(live_report("scene_ms") < 3000);
}

TEST(a_schedule_goes_on_through_a_pause_and_a_resize)
{
    set_clock(10, 59, 0);
    live_start("[scene]\ntime-scale = 3\n" BREAKFAST);
    live_reply(live_send("pause"));
    live_plug_in_larger_screen();
    live_play_for(5000);
    live_finish_jobs();
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
    live_play_for(50000);
    assert_counts("1", "0");
    live_play_for(5000);
    assert_counts("1", "1");
}

TEST(a_blank_player_with_a_clock_sleeps_until_its_schedule_starts)
{
    set_clock(23, 0, 0);
    live_start("[clock c]\nformat = %T\nfont-size = 10\n"
               "[schedule open]\ntime = 6-22\non-start = blank off\non-end = blank on");
    assert_int_equal(live.setup.output.display->state, DISPLAY_BLANK);
    assert_int_equal(live_report("frames"), 0);
    assert_in_range((live.wake_ns - fake.now_ns) / NS_PER_MS, 7 * HOUR_MS - 200, 7 * HOUR_MS);
    live_play_for(7 * HOUR_MS);
    assert_int_equal(live.setup.output.display->state, DISPLAY_ON);
}

TEST(a_scene_whose_schedule_names_another_is_never_shown)
{
    set_clock(11, 30, 0);
    live_write_file("slow.ini", "[schedule lunch]\ntime = 11-15\non-start = scene slow.ini");
    live_start("[schedule lunch]\ntime = 11-15\non-start = scene slow.ini");
    live_wait_for_held_job();
    live_play_for(1000);
    assert_int_equal(live_report("frames"), 0);
    assert_true(live.wake_ns == NEVER);
    live_finish_jobs();
    live_play_for(1000);
    assert_string_equal(player_stats(live.player).path, "slow.ini");
    assert_int_equal(live_report("frames"), 1);
    assert_int_equal(live_open_count("slow.ini"), 1);
}

TEST(a_scene_is_shown_after_all_if_the_one_that_its_schedule_names_is_broken)
{
    set_clock(11, 30, 0);
    live_write_file("broken.ini", "[scene]\nsiz = 1");
    live_start("[schedule lunch]\ntime = 11-15\non-start = scene broken.ini");
    live_finish_jobs();
    live_play_for(1000);
    assert_int_equal(live_report("frames"), 1);
}

TEST(a_clock_draws_one_frame_on_each_minute_also_in_a_pause)
{
    set_clock(10, 0, 30);
    live_start("[clock c]\nfont-size = 10");
    live_reply(live_send("pause"));
    play_with_texts(1000);
    for (int minute = 0; minute < 5; minute++) {
        int64_t frames = live_report("frames");
        assert_true(live.wake_ns - fake.now_ns > 25 * NS_PER_SECOND);
        play_with_texts(MINUTE_MS);
        /* A text that is not drawn in time for its frame gets another. */
        assert_in_range(live_report("frames") - frames, 1, 2);
        assert_in_range((fake.shown_ns + lead_ns) / NS_PER_MS % MINUTE_MS, 0, 600);
    }
}

TEST(a_moving_scene_with_a_clock_allocates_nothing_while_the_text_holds)
{
    set_clock(10, 0, 0);
    live_start("[clock c]\nfont-size = 10\n" BREAKFAST TICKER);
    play_with_texts(1000);
    allocations_reset();
    live_play_for(3000);
    assert_int_equal(allocations_count(), 0);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_schedule_fires_for_its_present_state_and_then_on_time_with_no_frames_between),
        LIVE_TEST(a_jump_from_1970_fires_only_the_present_state),
        LIVE_TEST(a_jump_backwards_or_within_a_range_fires_the_present_state),
        LIVE_TEST(a_small_step_back_over_a_boundary_fires_nothing_again),
        LIVE_TEST(a_schedule_keeps_to_the_wall_clock_on_a_display_that_runs_slow),
        LIVE_TEST(time_that_max_lag_drops_is_not_lost_to_a_schedule),
        LIVE_TEST(a_schedule_goes_on_through_a_pause_and_a_resize),
        LIVE_TEST(a_blank_player_with_a_clock_sleeps_until_its_schedule_starts),
        LIVE_TEST(a_scene_whose_schedule_names_another_is_never_shown),
        LIVE_TEST(a_scene_is_shown_after_all_if_the_one_that_its_schedule_names_is_broken),
        LIVE_TEST(a_clock_draws_one_frame_on_each_minute_also_in_a_pause),
        LIVE_TEST(a_moving_scene_with_a_clock_allocates_nothing_while_the_text_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
