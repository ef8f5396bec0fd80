/* Losing the screen and getting it back, and panels as they are mounted, on a stand-in card. */
#include <drm_fourcc.h>
#include <errno.h>
#include <glob.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "kms_fixture.h"
#include "unit.h"

#define RECOVERY_LIMIT_NS (2 * NS_PER_SECOND)

static const drmModeModeInfo larger = {
    .clock = 500, .hdisplay = 80, .htotal = 100, .vdisplay = 60, .vtotal = 100};
static struct fake_connector *const hdmi = &fake.cards[0].connectors[0];

static bool animated, wants_frame, has_picture;
static int changes, wakes;
static int64_t longest_call_ns;

static bool create(void)
{
    wants_frame = true;
    has_picture = false;
    return create_display();
}

static int set_up(void **state)
{
    animated = false;
    changes = wakes = 0;
    longest_call_ns = 0;
    return kms_set_up(state);
}

static void read_events(void)
{
    for (;;) {
        const int64_t start_ns = fake.now_ns;
        const enum display_event_kind kind = display->ops->next_event(display, &display_error).kind;
        longest_call_ns = max64(longest_call_ns, fake.now_ns - start_ns);
        assert_int_not_equal(kind, DISPLAY_FAILED);
        if (kind == DISPLAY_QUIET)
            return;
        has_picture = kind == DISPLAY_SHOWN;
        wants_frame = kind == DISPLAY_CHANGED || animated;
        changes += kind == DISPLAY_CHANGED;
    }
}

/* Acts like the player: draws a frame after each change, and sleeps until the display has work. */
static void play_for(int64_t duration_ns)
{
    const int64_t end_ns = fake.now_ns + duration_ns;
    while (fake.now_ns < end_ns) {
        if (wants_frame && display->state == DISPLAY_ON && display->ops->acquire(display)) {
            const int64_t refresh = display_refresh_at(display, fake.now_ns) + 1;
            assert_true(
                display->ops->present(display, &(struct damage){0}, refresh, &display_error));
            wants_frame = false;
        }
        if (!fake_drm_sleep() || fake.now_ns > end_ns)
            break;
        assert_true(++wakes < 100000);
        read_events();
    }
    fake.now_ns = end_ns;
}

static void expect_picture(int64_t recoveries)
{
    play_for(RECOVERY_LIMIT_NS);
    assert_int_equal(display->state, DISPLAY_ON);
    assert_true(has_picture);
    assert_true(fake.on_screen >= FAKE_FIRST_FRAMEBUFFER);
    assert_int_equal(display->recoveries, recoveries);
}

static void expect_waiting(const char *text)
{
    play_for(RECOVERY_LIMIT_NS);
    assert_int_equal(display->state, DISPLAY_WAITING);
    assert_non_null(strstr(display->obstacle.message, text));
    assert_null(display->ops->acquire(display));
}

static void start(void)
{
    assert_true(create());
    expect_picture(0);
}

static void plug(bool in)
{
    hdmi->connection = in ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED;
    fake.uevent = true;
}

static void move_card(int from, int to)
{
    fake.cards[to] = fake.cards[from];
    fake.cards[from].gone = true;
    fake.card_count = 2;
    fake.uevent = true;
}

static size_t count_descriptors(void)
{
    glob_t found;
    assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

TEST(a_patient_start_sleeps_until_there_is_a_card_and_then_a_screen)
{
    fake.card_count = 0;
    assert_false(create());
    display_request.wait_for_display = true;
    assert_true(create());
    expect_waiting("has no card");
    assert_false(fake_drm_sleep());
    fake.card_count = 1;
    plug(false);
    expect_waiting("no screen is connected");
    plug(true);
    expect_picture(0);
    assert_int_equal(log_lines, 3);
}

TEST(a_patient_start_waits_for_the_device_connector_and_mode_asked_for)
{
    display_request = (struct kms_request){.device = "/fake/card1",
                                           .connector = "HDMI-A-2",
                                           .size = {80, 60},
                                           .wait_for_display = true};
    assert_true(create());
    expect_waiting("cannot open /fake/card1");
    move_card(0, 1);
    expect_waiting("there is no connector");
    struct fake_connector *second = &fake.cards[1].connectors[1];
    *second = *hdmi;
    second->number = 2;
    fake.uevent = true;
    expect_waiting("has no mode 80x60");
    second->modes = &larger;
    fake.uevent = true;
    expect_picture(0);
    assert_int_equal(fake.crtc, FAKE_FIRST_CRTC + 1);
}

TEST(a_still_picture_survives_the_cable_with_one_line_each_way)
{
    start();
    for (int i = 0; i < 3; i++) {
        plug(false);
        expect_waiting("no screen is connected to HDMI-A-1");
    }
    assert_int_equal(fake.on_screen, 0);
    assert_false(fake_drm_sleep());
    plug(true);
    expect_picture(1);
    assert_int_equal(log_lines, 2);
}

TEST(a_screen_of_another_size_gets_buffers_of_that_size)
{
    animated = true;
    start();
    hdmi->modes = &larger;
    fake.uevent = true;
    expect_picture(1);
    assert_int_equal(display->info.size.width, 80);
    assert_int_equal(display->ops->acquire(display)->size.height, 60);
}

TEST(a_second_screen_does_not_disturb_the_picture)
{
    fake.cards[0].connectors[1] = *hdmi;
    fake.cards[0].connectors[1].number = 2;
    plug(false);
    start();
    const int modesets = fake.modesets;
    plug(true);
    expect_picture(0);
    assert_string_equal(display->info.connector, "HDMI-A-2");
    assert_int_equal(changes + log_lines, 0);
    assert_int_equal(fake.modesets, modesets);
}

static void expect_second_screen(uint32_t framebuffer)
{
    assert_int_equal(fake_drm_framebuffer_on(1), framebuffer);
}

TEST(a_second_screen_is_off_while_the_card_is_in_use_and_shows_the_console_afterwards)
{
    fake.cards[0].connectors[1] = *hdmi;
    fake.cards[0].connectors[1].number = 2;
    assert_true(create());
    expect_second_screen(FAKE_CONSOLE_FRAMEBUFFER);
    expect_picture(0);
    expect_second_screen(0);

    display->ops->set_away(display, true);
    expect_second_screen(FAKE_CONSOLE_FRAMEBUFFER);
    display->ops->set_blank(display, true);
    display->ops->set_away(display, false);
    play_for(RECOVERY_LIMIT_NS);
    expect_second_screen(0);
    display->ops->set_blank(display, false);
    expect_picture(0);
    expect_second_screen(0);

    destroy_display();
    expect_second_screen(FAKE_CONSOLE_FRAMEBUFFER);
    assert_int_equal(fake_drm_framebuffer_on(0), FAKE_CONSOLE_FRAMEBUFFER);
}

static void read_edid_after(int64_t delay_ns)
{
    play_for(delay_ns);
    fake.no_edid = false;
    hdmi->modes = &larger;
    play_for(8 * NS_PER_SECOND);
}

TEST(a_television_whose_edid_comes_late_gets_its_own_mode_without_an_event)
{
    fake.no_edid = true;
    start();
    read_edid_after(100 * NS_PER_SECOND);
    expect_picture(1);
    assert_int_equal(display->info.size.width, 80);
    assert_false(fake_drm_sleep());
}

TEST(a_requested_mode_is_found_when_the_edid_comes_late)
{
    display_request = (struct kms_request){.size = {80, 60}, .wait_for_display = true};
    fake.no_edid = true;
    assert_true(create());
    expect_waiting("has no mode 80x60");
    read_edid_after(100 * NS_PER_SECOND);
    expect_picture(0);
}

TEST(a_screen_that_has_no_edid_is_probed_for_five_minutes_after_each_plug)
{
    fake.no_edid = true;
    start();
    for (int round = 0; round < 2; round++) {
        wakes = 0;
        play_for(310 * NS_PER_SECOND);
        assert_in_range(wakes, 35, 45);
        assert_false(fake_drm_sleep());
        plug(true);
    }
    assert_int_equal(fake.modesets, 1);
}

TEST(a_panel_that_never_has_an_edid_is_not_probed_again)
{
    fake.no_edid = true;
    hdmi->type = DRM_MODE_CONNECTOR_DSI;
    start();
    assert_false(fake_drm_sleep());
}

TEST(a_television_that_wakes_takes_over_from_composite)
{
    fake.cards[0].connectors[1] = *hdmi;
    fake.cards[0].connectors[1].type = DRM_MODE_CONNECTOR_Composite;
    fake.cards[0].connectors[1].connection = DRM_MODE_UNKNOWNCONNECTION;
    plug(false);
    start();
    plug(true);
    expect_picture(1);
    assert_string_equal(display->info.connector, "HDMI-A-1");
}

TEST(a_card_is_followed_to_its_new_number_300_times_and_nothing_piles_up)
{
    start();
    const size_t descriptors = count_descriptors();
    const int fd = display->fd;
    for (int i = 1; i <= 300; i++) {
        move_card((i + 1) % 2, i % 2);
        expect_picture(i);
        assert_string_equal(display->info.device, i % 2 ? "/fake/card1" : "/fake/card0");
    }
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(fake.buffers, MAX_SURFACES);
    assert_int_equal(display->fd, fd);
}

TEST(a_splash_screen_is_polled_slowly_until_it_lets_go)
{
    display_request.wait_for_display = fake.cards[0].held = true;
    assert_true(create());
    play_for(60 * NS_PER_SECOND);
    assert_in_range(wakes, 30, 130);
    assert_int_equal(log_lines, 1);
    fake.cards[0].held = false;
    expect_picture(0);
    assert_false(fake_drm_sleep());
}

TEST(a_bad_link_gets_a_new_modeset)
{
    start();
    fake.link_bad = fake.uevent = true;
    expect_picture(1);
    assert_false(fake.link_bad);
}

/* Returns 2 s into a restart whose two modesets block for 20 s each. */
static void start_a_slow_restart(void)
{
    animated = true;
    start();
    fake.stuck_crtc = true;
    fake.modeset_blocks_ns = 20 * NS_PER_SECOND;
    play_for(3 * NS_PER_SECOND);
}

TEST(the_caller_never_waits_for_a_restart_even_if_a_hotplug_event_comes)
{
    start_a_slow_restart();
    fake.uevent = true;
    play_for(40 * NS_PER_SECOND);
    const int flips = fake.atomic_flips;
    expect_picture(0);
    assert_true(fake.atomic_flips > flips + 50);
    assert_int_equal(longest_call_ns, 0);
}

TEST(blank_during_a_restart_takes_effect_after_it)
{
    start_a_slow_restart();
    fake.modeset_blocks_ns = 0;
    const int64_t before_ns = fake.now_ns;
    display->ops->set_blank(display, true);
    assert_int_equal(fake.now_ns, before_ns);
    play_for(40 * NS_PER_SECOND);
    assert_int_equal(display->state, DISPLAY_BLANK);
    assert_int_equal(fake.on_screen, 0);
}

TEST(the_fourth_restart_in_a_row_blocks_so_that_a_watchdog_can_act)
{
    start_a_slow_restart();
    fake.lost_events = 1000;
    play_for(118 * NS_PER_SECOND);
    assert_int_equal(longest_call_ns, 0);
    play_for(50 * NS_PER_SECOND);
    assert_true(longest_call_ns >= 40 * NS_PER_SECOND);
    assert_int_equal(log_lines, 1);
}

TEST(a_failed_flip_names_its_cause_and_is_survived)
{
    static const struct {
        int code;
        const char *text;
    } causes[] = {
        {EACCES, "held by a desktop or another program"},
        {ENODEV, "/fake/card0 has gone"},
        {EIO, "cannot show a frame: Input/output error"},
    };
    animated = true;
    start();
    for (int i = 0; i < 3; i++) {
        fake.flip_errno = causes[i].code;
        for (int turns = 0; turns < 10 && display->state == DISPLAY_ON; turns++)
            play_for(30 * NS_PER_MS);
        assert_non_null(strstr(display->obstacle.message, causes[i].text));
        fake.flip_errno = 0;
        expect_picture(i + 1);
    }
}

TEST(a_failure_that_repeats_backs_off_and_is_logged_once)
{
    animated = true;
    start();
    fake.flip_errno = EIO;
    play_for(60 * NS_PER_SECOND);
    assert_in_range(display->recoveries, 30, 50);
    assert_int_equal(log_lines, 2);
}

TEST(a_first_modeset_that_fails_ends_only_an_impatient_run)
{
    fake.modeset_errno = EBUSY;
    assert_true(create());
    display->ops->acquire(display);
    assert_false(display->ops->present(display, &(struct damage){0}, 0, &display_error));
    assert_non_null(strstr(display_error.message, "cannot set the mode"));
    destroy_display();

    display_request.wait_for_display = true;
    assert_true(create());
    play_for(60 * NS_PER_SECOND);
    assert_in_range(wakes, 30, 150);
    assert_int_equal(log_lines, 1);
    fake.modeset_errno = 0;
    expect_picture(0);
}

TEST(any_allocation_of_a_recovery_may_fail)
{
    start();
    int nth = 0;
    do {
        plug(false);
        expect_waiting("no screen");
        allocations_fail_nth(++nth);
        plug(true);
        expect_picture(nth);
    } while (allocations_failed());
    assert_true(nth > 3);
}

TEST(blank_powers_down_at_once_and_stays_so_through_a_replug)
{
    animated = true;
    start();
    const int opens = fake.opens;
    display->ops->set_blank(display, true);
    assert_int_equal(fake.on_screen, 0);
    assert_null(display->ops->acquire(display));
    for (int in = 0; in <= 1; in++) {
        plug(in);
        play_for(RECOVERY_LIMIT_NS);
        assert_int_equal(display->state, DISPLAY_BLANK);
        assert_int_equal(fake.on_screen, 0);
    }
    assert_false(fake_drm_sleep());
    display->ops->set_blank(display, false);
    expect_picture(0);
    assert_int_equal(fake.opens, opens);
    assert_int_equal(log_lines, 0);
}

TEST(away_closes_the_card_and_leaves_it_alone)
{
    start();
    const size_t descriptors = count_descriptors();
    const int opens = fake.opens;
    display->ops->set_away(display, true);
    assert_int_equal(count_descriptors(), descriptors - 1);
    assert_int_equal(fake.on_screen, FAKE_CONSOLE_FRAMEBUFFER);
    fake.uevent = fake.cards[0].held = true;
    play_for(RECOVERY_LIMIT_NS);
    assert_int_equal(display->state, DISPLAY_AWAY);
    assert_int_equal(fake.opens, opens);

    display->ops->set_away(display, false);
    expect_waiting("held by");
    fake.cards[0].held = false;
    expect_picture(0);
}

TEST(the_top_of_the_picture_goes_to_the_side_that_is_up)
{
    /* The kernel's values: normal, upside down, left side up, right side up. */
    static const int clockwise[] = {0, 180, 270, 90};
    for (int i = 0; i < 4; i++) {
        hdmi->orientation = i;
        assert_true(create());
        assert_int_equal(display->info.rotation, clockwise[i]);
        destroy_display();
    }
}

static void expect_format(enum pixel_format format, uint32_t fourcc, int bytes)
{
    start();
    const struct surface *surface = display->ops->acquire(display);
    assert_int_equal(surface->format, format);
    assert_int_equal(surface->pitch_bytes, 64 * bytes + 64);
    assert_int_equal(fake.fourcc, fourcc);
    destroy_display();
}

TEST(the_format_is_the_best_there_is_or_the_one_asked_for)
{
    expect_format(FORMAT_XRGB8888, DRM_FORMAT_XRGB8888, 4);
    fake.no_xrgb8888 = true;
    expect_format(FORMAT_RGB565, DRM_FORMAT_RGB565, 2);
    fake.no_xrgb8888 = false;
    display_request.format = FORMAT_RGB565 + 1;
    expect_format(FORMAT_RGB565, DRM_FORMAT_RGB565, 2);
    fake.no_rgb565 = true;
    assert_false(create());
    assert_int_equal(display_error.fault, FAULT_INPUT);
    assert_string_equal(display_error.message,
                        "/fake/card0 cannot show rgb565; leave --format out");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, kms_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_patient_start_sleeps_until_there_is_a_card_and_then_a_screen),
        CASE(a_patient_start_waits_for_the_device_connector_and_mode_asked_for),
        CASE(a_still_picture_survives_the_cable_with_one_line_each_way),
        CASE(a_screen_of_another_size_gets_buffers_of_that_size),
        CASE(a_second_screen_does_not_disturb_the_picture),
        CASE(a_second_screen_is_off_while_the_card_is_in_use_and_shows_the_console_afterwards),
        CASE(a_television_whose_edid_comes_late_gets_its_own_mode_without_an_event),
        CASE(a_requested_mode_is_found_when_the_edid_comes_late),
        CASE(a_screen_that_has_no_edid_is_probed_for_five_minutes_after_each_plug),
        CASE(a_panel_that_never_has_an_edid_is_not_probed_again),
        CASE(a_television_that_wakes_takes_over_from_composite),
        CASE(a_card_is_followed_to_its_new_number_300_times_and_nothing_piles_up),
        CASE(a_splash_screen_is_polled_slowly_until_it_lets_go),
        CASE(a_bad_link_gets_a_new_modeset),
        CASE(the_caller_never_waits_for_a_restart_even_if_a_hotplug_event_comes),
        CASE(blank_during_a_restart_takes_effect_after_it),
        CASE(the_fourth_restart_in_a_row_blocks_so_that_a_watchdog_can_act),
        CASE(a_failed_flip_names_its_cause_and_is_survived),
        CASE(a_failure_that_repeats_backs_off_and_is_logged_once),
        CASE(a_first_modeset_that_fails_ends_only_an_impatient_run),
        CASE(any_allocation_of_a_recovery_may_fail),
        CASE(blank_powers_down_at_once_and_stays_so_through_a_replug),
        CASE(away_closes_the_card_and_leaves_it_alone),
        CASE(the_top_of_the_picture_goes_to_the_side_that_is_up),
        CASE(the_format_is_the_best_there_is_or_the_one_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
