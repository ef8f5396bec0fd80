/* Flips and pacing, on a stand-in card whose refreshes last 20 ms. */
#include <errno.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "kms_fixture.h"
#include "unit.h"

#define PERIOD_NS (20 * NS_PER_MS)

static const struct damage some_damage = {.rects = {{1, 2, 3, 4}, {10, 20, 30, 5}}, .count = 2};

/* Returns the index of the buffer. */
static int present(int64_t refresh)
{
    const struct surface *surface = display->ops->acquire(display);
    assert_non_null(surface);
    assert_true(display->ops->present(display, &some_damage, refresh, &display_error));
    return surface->index;
}

/* Calls next_event only when the descriptor would be readable, and fails on a busy loop. */
static int64_t await_shown(void)
{
    for (int wakes = 0; wakes < 1000; wakes++) {
        assert_true(fake_drm_sleep());
        struct display_event event = display->ops->next_event(display, &display_error);
        assert_int_not_equal(event.kind, DISPLAY_FAILED);
        if (event.kind == DISPLAY_SHOWN)
            return event.refresh;
    }
    fail_msg("the frame was never shown");
    return -1;
}

static int64_t show(int64_t refresh)
{
    present(refresh);
    return await_shown();
}

/* Shows refresh 1, and returns the time at which it appeared. */
static int64_t start(void)
{
    assert_true(create_display());
    assert_int_equal(show(1), 1);
    return fake.shown_ns;
}

static void expect_steady(int64_t first, int64_t last)
{
    for (int64_t refresh = first; refresh <= last; refresh++) {
        int64_t before_ns = fake.shown_ns;
        assert_int_equal(show(refresh), refresh);
        assert_int_equal(fake.shown_ns - before_ns, PERIOD_NS);
    }
}

static void expect_clip(int index, struct drm_mode_rect clip)
{
    assert_memory_equal(&fake.clips[index], &clip, sizeof clip);
}

TEST(the_screen_is_untouched_until_the_first_frame)
{
    assert_true(create_display());
    assert_int_equal(fake.modesets, 0);
    assert_int_equal(display_refresh_at(display, fake.now_ns + 5 * PERIOD_NS), 5);
    assert_int_equal(display->ops->acquire(display)->pitch_bytes, 64 * 4 + 64);
    destroy_display();
    assert_int_equal(fake.modesets, 0);
}

TEST(a_slow_start_is_not_lag)
{
    assert_true(create_display());
    fake.now_ns += 777 * NS_PER_MS;
    assert_int_equal(show(1), 1);
    assert_int_equal(fake.on_screen, FAKE_FIRST_FRAMEBUFFER);
    expect_steady(2, 5);
}

TEST(the_console_comes_back_at_the_end)
{
    start();
    destroy_display();
    assert_int_equal(fake.on_screen, FAKE_CONSOLE_FRAMEBUFFER);
}

TEST(a_dark_screen_gets_an_idle_crtc_and_goes_dark_again)
{
    struct fake_connector *connectors = fake.cards[0].connectors;
    connectors[1] = connectors[0];
    connectors[1].shows_console = false;
    connectors[0].connection = DRM_MODE_DISCONNECTED;
    start();
    assert_int_equal(fake.crtc, FAKE_FIRST_CRTC + 1);
    assert_int_equal(display->info.pacing, PACING_VBLANK);
    destroy_display();
    assert_int_equal(fake.on_screen, 0);
}

TEST(steady_frames_use_two_buffers_and_allocate_nothing)
{
    start();
    allocations_reset();
    for (int refresh = 2; refresh < 20; refresh++) {
        assert_int_equal(present(refresh), (refresh + 1) % 2);
        assert_int_equal(await_shown(), refresh);
    }
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(fake.atomic_flips, 18);
}

TEST(the_sequence_wraps_harmlessly)
{
    fake.first_sequence = UINT32_MAX - 5010; /* 5000 refreshes have passed at 100 s */
    start();
    expect_steady(2, 30);
}

TEST(a_late_frame_tells_the_refresh_that_showed_it)
{
    start();
    fake.now_ns += 65 * NS_PER_MS;
    assert_int_equal(show(2), 5);
}

TEST(an_early_frame_is_held_until_its_refresh)
{
    int64_t start_ns = start();
    assert_int_equal(show(6), 6);
    assert_int_equal(fake.shown_ns - start_ns, 5 * PERIOD_NS);
}

TEST(a_frame_is_not_early_on_a_screen_that_runs_slow)
{
    fake.period_ns = PERIOD_NS + PERIOD_NS / 50;
    start();
    assert_int_equal(show(12), 12);
}

TEST(a_second_frame_queues_behind_a_pending_flip)
{
    start();
    present(2);
    assert_int_equal(present(3), 2);
    assert_null(display->ops->acquire(display));
    assert_int_equal(fake.atomic_flips, 1);
    assert_int_equal(await_shown(), 2);
    assert_int_equal(await_shown(), 3);
    assert_int_equal(fake.on_screen, FAKE_FIRST_FRAMEBUFFER + 2);
}

TEST(a_still_screen_sets_no_timer)
{
    start();
    show(2);
    assert_false(fake_drm_sleep());
}

TEST(the_grid_is_right_after_900_still_days_on_a_drifting_crystal)
{
    fake.period_ns = PERIOD_NS + 2000;
    start();
    const int64_t refreshes = INT64_C(900) * 24 * 3600 * 50;
    fake.now_ns += refreshes * fake.period_ns + NS_PER_MS;
    assert_int_equal(display->ops->next_event(display, &display_error).kind, DISPLAY_QUIET);
    assert_int_equal(display_refresh_at(display, fake.now_ns), 1 + refreshes);
    assert_int_equal(show(2 + refreshes), 2 + refreshes);
}

TEST(a_busy_driver_is_asked_again)
{
    start();
    fake.busy_flips = 3;
    assert_int_equal(show(2), 2);
    assert_int_equal(fake.modesets, 1);
}

TEST(a_driver_that_stays_busy_gets_a_modeset)
{
    start();
    fake.busy_flips = 100000;
    assert_in_range(show(2), 52, 54);
    assert_int_equal(fake.modesets, 1 + 2); /* the first, then off and on */
}

TEST(lost_events_end_in_a_modeset_and_one_line_of_log)
{
    int64_t start_ns = start();
    fake.lost_events = 2;
    int64_t refresh = show(show(2) + 1);
    assert_int_equal(refresh - 1, (fake.shown_ns - start_ns) / PERIOD_NS);
    assert_int_equal(fake.modesets, 1 + 2 * 2);
    assert_int_equal(log_lines, 1);
    expect_steady(refresh + 1, refresh + 5);
}

TEST(a_stuck_crtc_is_switched_off_and_on)
{
    for (int legacy = 0; legacy <= 1; legacy++) {
        fake.no_atomic = legacy;
        start();
        fake.stuck_crtc = true;
        int64_t refresh = show(2);
        expect_steady(refresh + 1, refresh + 5);
        destroy_display();
    }
}

TEST(a_long_stop_is_not_taken_for_a_lost_event)
{
    start();
    present(2);
    fake.now_ns += 5 * NS_PER_SECOND;
    assert_int_equal(await_shown(), 2);
    assert_int_equal(fake.modesets, 1);
}

TEST(a_driver_without_atomic_commits_gets_page_flips)
{
    fake.no_atomic = true;
    start();
    expect_steady(2, 5);
    assert_int_equal(fake.legacy_flips, 4);
}

TEST(a_refused_atomic_modeset_is_made_the_old_way)
{
    fake.refuse_atomic_modeset = true;
    start();
    expect_steady(2, 5);
}

TEST(a_driver_that_cannot_flip_is_told_what_is_dirty)
{
    fake.no_atomic = fake.no_page_flip = fake.no_vblank = true;
    start();
    expect_steady(2, 5);
    assert_int_equal(fake.dirty_calls, 4);
    expect_clip(1, (struct drm_mode_rect){10, 20, 40, 25});
}

TEST(without_a_vblank_a_timer_keeps_the_exact_rate)
{
    static const drmModeModeInfo ntsc = {
        .clock = 27000, .hdisplay = 720, .htotal = 858, .vdisplay = 480, .vtotal = 525};
    fake.cards[0].connectors[0].modes = &ntsc;
    fake.no_vblank = true;
    assert_true(create_display());
    assert_int_equal(display->info.pacing, PACING_TIMER);
    show(0);
    int64_t start_ns = fake.shown_ns;
    for (int refresh = 1; refresh <= 60000; refresh++)
        assert_int_equal(show(refresh), refresh);
    assert_int_equal(fake.shown_ns - start_ns, 1001 * NS_PER_SECOND);
}

TEST(an_spi_panel_with_a_dummy_clock_gets_60_frames_a_second)
{
    static const drmModeModeInfo panel = {
        .clock = 1, .hdisplay = 320, .htotal = 320, .vdisplay = 240, .vtotal = 240};
    fake.cards[0].connectors[0].modes = &panel;
    fake.no_vblank = true;
    int64_t start_ns = start();
    for (int refresh = 2; refresh <= 61; refresh++)
        assert_int_equal(show(refresh), refresh);
    assert_int_equal(fake.shown_ns - start_ns, NS_PER_SECOND);
}

TEST(on_a_timer_a_late_frame_counts_for_the_slot_it_arrives_in)
{
    fake.no_vblank = true;
    int64_t start_ns = start();
    fake.now_ns += 65 * NS_PER_MS;
    present(2);
    present(3);
    assert_int_equal(await_shown(), 4);
    assert_int_equal(await_shown(), 5);
    assert_int_equal(fake.shown_ns - start_ns, 4 * PERIOD_NS);
}

TEST(a_counter_that_stands_still_gives_way_to_the_timer)
{
    fake.stuck_counter = true;
    start();
    for (int refresh = 2; refresh <= 5; refresh++)
        assert_int_equal(show(refresh), refresh);
    assert_int_equal(display->info.pacing, PACING_TIMER);
    expect_steady(6, 20);
}

TEST(damage_reaches_the_driver_as_clips)
{
    start();
    show(2);
    assert_int_equal(fake.clip_count, 2);
    expect_clip(0, (struct drm_mode_rect){1, 2, 4, 6});
    expect_clip(1, (struct drm_mode_rect){10, 20, 40, 25});
}

TEST(a_frame_with_no_damage_is_shown_without_a_full_upload)
{
    start();
    display->ops->acquire(display);
    assert_true(display->ops->present(display, &(struct damage){0}, 2, &display_error));
    assert_int_equal(await_shown(), 2);
    assert_int_equal(fake.clip_count, 1);
    expect_clip(0, (struct drm_mode_rect){0, 0, 1, 1});
}

TEST(a_driver_without_damage_clips_still_flips_atomically)
{
    fake.no_damage_clips = true;
    start();
    expect_steady(2, 3);
    assert_int_equal(fake.atomic_flips, 2);
}

TEST(two_buffers_are_enough)
{
    fake.buffer_limit = 2;
    start();
    expect_steady(2, 5);
    present(6);
    assert_null(display->ops->acquire(display));
}

TEST(one_buffer_is_not)
{
    fake.buffer_limit = 1;
    assert_false(create_display());
    assert_non_null(
        strstr(display_error.message, "no memory for two buffers of 64x48; give a smaller"));
    assert_non_null(
        strstr(display_error.message, "Raspberry Pi OS with \"dtoverlay=vc4-kms-v3d,cma-512\""));
    assert_non_null(strstr(display_error.message, "Debian's kernel with \"cma=128M\""));
}

TEST(any_allocation_may_fail)
{
    size_t nth = 0;
    do {
        allocations_fail_nth(++nth);
        if (!create_display())
            assert_string_equal(display_error.message, "out of memory");
        destroy_display();
    } while (allocations_failed());
    assert_true(nth > 4);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, kms_set_up, kms_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_screen_is_untouched_until_the_first_frame),
        CASE(a_slow_start_is_not_lag),
        CASE(the_console_comes_back_at_the_end),
        CASE(a_dark_screen_gets_an_idle_crtc_and_goes_dark_again),
        CASE(steady_frames_use_two_buffers_and_allocate_nothing),
        CASE(the_sequence_wraps_harmlessly),
        CASE(a_late_frame_tells_the_refresh_that_showed_it),
        CASE(an_early_frame_is_held_until_its_refresh),
        CASE(a_frame_is_not_early_on_a_screen_that_runs_slow),
        CASE(a_second_frame_queues_behind_a_pending_flip),
        CASE(a_still_screen_sets_no_timer),
        CASE(the_grid_is_right_after_900_still_days_on_a_drifting_crystal),
        CASE(a_busy_driver_is_asked_again),
        CASE(a_driver_that_stays_busy_gets_a_modeset),
        CASE(lost_events_end_in_a_modeset_and_one_line_of_log),
        CASE(a_stuck_crtc_is_switched_off_and_on),
        CASE(a_long_stop_is_not_taken_for_a_lost_event),
        CASE(a_driver_without_atomic_commits_gets_page_flips),
        CASE(a_refused_atomic_modeset_is_made_the_old_way),
        CASE(a_driver_that_cannot_flip_is_told_what_is_dirty),
        CASE(without_a_vblank_a_timer_keeps_the_exact_rate),
        CASE(an_spi_panel_with_a_dummy_clock_gets_60_frames_a_second),
        CASE(on_a_timer_a_late_frame_counts_for_the_slot_it_arrives_in),
        CASE(a_counter_that_stands_still_gives_way_to_the_timer),
        CASE(damage_reaches_the_driver_as_clips),
        CASE(a_frame_with_no_damage_is_shown_without_a_full_upload),
        CASE(a_driver_without_damage_clips_still_flips_atomically),
        CASE(two_buffers_are_enough),
        CASE(one_buffer_is_not),
        CASE(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
