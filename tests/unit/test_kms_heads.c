/* Several displays on one stand-in card: HDMI-A-1 at 50 Hz, and HDMI-A-2 at 40 Hz. */
#include <errno.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "display/kms_probe.h"
#include "kms_fixture.h"
#include "unit.h"

static struct fake_connector *const connectors = fake.cards[0].connectors;

static struct display_list displays;
static struct {
    int shown, changes;
    int64_t next_refresh;
} screens[MAX_DISPLAYS];
static int64_t longest_call_ns;

static int set_up(void **state)
{
    kms_set_up(state);
    fake_drm_add_head();
    longest_call_ns = 0;
    return 0;
}

static void destroy(int index)
{
    if (displays.items[index])
        displays.items[index]->ops->destroy(displays.items[index]);
    displays.items[index] = NULL;
}

static int tear_down(void **state)
{
    for (int i = 0; i < displays.count; i++)
        destroy(i);
    return kms_tear_down(state);
}

static bool create(const char *names)
{
    memset(screens, 0, sizeof screens);
    display_request.connector = names;
    return kms_displays_create(&displays, &display_request, &display_log, &display_error);
}

/* Reads the display's events, and fills its queue with a frame for each refresh. */
static void serve(int index)
{
    struct display *one = displays.items[index];
    for (enum display_event_kind kind;
         (kind = one->ops->next_event(one, &display_error).kind) != DISPLAY_QUIET;) {
        assert_int_not_equal(kind, DISPLAY_FAILED);
        screens[index].shown += kind == DISPLAY_SHOWN;
        screens[index].changes += kind == DISPLAY_CHANGED;
        if (kind == DISPLAY_CHANGED)
            screens[index].next_refresh = 0;
    }
    while (one->state == DISPLAY_ON && one->ops->acquire(one))
        assert_true(one->ops->present(one, &(struct damage){0}, screens[index].next_refresh++,
                                      &display_error));
}

static void play_for(int64_t duration_ns)
{
    const int64_t end_ns = fake.now_ns + duration_ns;
    int wakes = 0;
    do {
        const int64_t start_ns = fake.now_ns;
        for (int i = 0; i < displays.count; i++) {
            if (displays.items[i])
                serve(i);
        }
        longest_call_ns = max64(longest_call_ns, fake.now_ns - start_ns);
        assert_true(++wakes < 100 + duration_ns / NS_PER_MS);
    } while (fake_drm_sleep() && fake.now_ns <= end_ns);
    fake.now_ns = end_ns;
}

/* Plays for a second, in which the first two displays must show so many frames. */
static void expect_frames(int first, int second)
{
    screens[0].shown = screens[1].shown = 0;
    play_for(NS_PER_SECOND);
    assert_int_equal(screens[0].shown, first);
    assert_int_equal(screens[1].shown, second);
}

static void settle(void)
{
    play_for(3 * NS_PER_SECOND);
}

static void start(const char *names)
{
    assert_true(create(names));
    settle();
}

static void plug(int index, bool in)
{
    connectors[index].connection = in ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED;
    fake.uevent = true;
}

static void expect_consoles(void)
{
    assert_int_equal(fake_drm_framebuffer_on(0), FAKE_CONSOLE_FRAMEBUFFER);
    assert_int_equal(fake_drm_framebuffer_on(1), FAKE_CONSOLE_FRAMEBUFFER);
}

static void expect_refusal(const char *names, enum fault fault, const char *text)
{
    assert_false(create(names));
    assert_int_equal(displays.count, 0);
    assert_int_equal(display_error.fault, fault);
    if (!strstr(display_error.message, text))
        fail_msg("%s", display_error.message);
}

TEST(each_display_flips_at_its_own_rate_in_the_order_named)
{
    start("hdmi-a-2, HDMI-A-1");
    assert_int_equal(displays.count, 2);
    assert_string_equal(displays.items[0]->info.connector, "HDMI-A-2");
    assert_int_equal(displays.items[0]->info.size.width, 80);
    assert_int_equal(displays.items[1]->info.size.width, 64);
    expect_frames(40, 50);
    assert_int_equal(fake.heads[0].modesets, 1);
    assert_int_equal(fake.heads[1].modesets, 1);
    assert_int_equal(log_lines, 0);
}

TEST(legacy_flips_are_told_apart_too)
{
    fake.no_atomic = true;
    start("all");
    expect_frames(50, 40);
}

TEST(a_flip_that_another_display_reads_wakes_its_own)
{
    start("all");
    const int shown = screens[1].shown;
    const int64_t end_ns = fake.now_ns + 30 * NS_PER_MS;
    for (; fake.now_ns < end_ns; fake.now_ns += NS_PER_MS)
        serve(0);
    serve(0);
    const int64_t before_ns = fake.now_ns;
    assert_true(fake_drm_sleep());
    assert_int_equal(fake.now_ns, before_ns);
    serve(1);
    assert_int_equal(screens[1].shown, shown + 1);
}

TEST(displays_without_a_console_get_crtcs_and_primary_planes_of_their_own)
{
    connectors[0].shows_console = connectors[1].shows_console = false;
    fake.shares_primaries = true;
    start("all");
    expect_frames(50, 40);
    destroy(0);
    destroy(1);
    assert_int_equal(fake_drm_framebuffer_on(0) + fake_drm_framebuffer_on(1), 0);
}

TEST(an_unplugged_screen_waits_and_joins_and_the_other_is_left_alone)
{
    plug(0, false);
    start("all");
    assert_int_equal(displays.items[0]->state, DISPLAY_WAITING);
    assert_string_equal(displays.items[0]->info.connector, "HDMI-A-1");
    assert_int_equal(fake_drm_framebuffer_on(0), 0);
    expect_frames(0, 40);
    for (int round = 0; round < 2; round++) {
        plug(0, true);
        settle();
        expect_frames(50, 40);
        plug(0, false);
        settle();
        expect_frames(0, 40);
    }
    assert_int_equal(displays.items[0]->recoveries, 1);
    assert_int_equal(screens[1].changes, 0);
    assert_int_equal(fake.heads[1].modesets, 1);
}

TEST(a_screen_whose_mode_cannot_be_set_does_not_end_the_run_of_the_other)
{
    plug(1, false);
    start("all");
    fake.modeset_errno = EIO;
    plug(1, true);
    settle();
    expect_frames(50, 0);
    fake.modeset_errno = 0;
    settle();
    expect_frames(50, 40);
}

TEST(a_stuck_screen_is_restarted_while_the_other_keeps_its_mode)
{
    start("all");
    fake.heads[1].is_stuck = true;
    play_for(100 * NS_PER_MS);
    screens[0].shown = 0;
    play_for(800 * NS_PER_MS);
    assert_int_equal(screens[0].shown, 40);
    settle();
    expect_frames(50, 40);
    assert_int_equal(fake.heads[0].modesets, 1);
}

TEST(a_screen_that_stays_stuck_stops_the_other_once_and_never_blocks_the_caller)
{
    start("all");
    longest_call_ns = 0;
    fake.heads[1].lost_events = 1000;
    fake.modeset_blocks_ns = 5 * NS_PER_SECOND;
    play_for(3 * NS_PER_SECOND);
    fake.uevent = true;
    play_for(10 * NS_PER_SECOND);
    for (int second = 0; second < 20; second++)
        expect_frames(50, 0);
    assert_int_equal(longest_call_ns, 0);
    fake.modeset_blocks_ns = 0;
}

TEST(a_busy_flip_is_tried_again_after_a_slow_modeset_of_the_other_screen)
{
    start("all");
    fake.busy_flips = 1;
    for (; fake.busy_flips > 0; fake.now_ns += NS_PER_MS)
        serve(0);
    fake.modeset_blocks_ns = 2 * NS_PER_SECOND;
    displays.items[1]->ops->set_blank(displays.items[1], true);
    fake.modeset_blocks_ns = 0;
    settle();
    expect_frames(50, 0);
    assert_int_equal(fake.heads[0].modesets, 1);
}

static void set_all(bool blank, bool away)
{
    for (int i = 0; i < displays.count; i++) {
        displays.items[i]->ops->set_blank(displays.items[i], blank);
        displays.items[i]->ops->set_away(displays.items[i], away);
    }
}

TEST(blank_and_a_console_switch_act_on_every_screen)
{
    start("all");
    set_all(true, false);
    assert_int_equal(fake_drm_framebuffer_on(0) + fake_drm_framebuffer_on(1), 0);
    expect_frames(0, 0);
    set_all(false, true);
    expect_consoles();
    expect_frames(0, 0);
    assert_false(fake_drm_sleep());
    set_all(true, false);
    settle();
    assert_int_equal(fake_drm_framebuffer_on(0) + fake_drm_framebuffer_on(1), 0);
    set_all(false, false);
    settle();
    expect_frames(50, 40);
}

TEST(the_last_display_restores_every_screen)
{
    for (int first = 0; first < 2; first++) {
        start("all");
        destroy(first);
        settle();
        assert_int_equal(fake_drm_framebuffer_on(first), 0);
        expect_frames(first == 0 ? 0 : 50, first == 0 ? 40 : 0);
        destroy(1 - first);
        expect_consoles();
    }
}

TEST(all_follow_a_card_that_goes_and_returns_under_another_number)
{
    start("all");
    fake.cards[1] = fake.cards[0];
    fake.cards[0].gone = fake.uevent = true;
    settle();
    expect_frames(0, 0);
    assert_false(fake_drm_sleep());
    fake.card_count = 2;
    fake.uevent = true;
    settle();
    expect_frames(50, 40);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(displays.items[i]->info.device, "/fake/card1");
        assert_int_equal(displays.items[i]->recoveries, 1);
    }
}

TEST(all_wait_while_another_program_is_master)
{
    start("HDMI-A-1,HDMI-A-2");
    fake.cards[0].held = true;
    fake.flip_errno = EACCES;
    settle();
    for (int i = 0; i < 2; i++)
        assert_non_null(strstr(displays.items[i]->obstacle.message, "held by"));
    fake.cards[0].held = false;
    fake.flip_errno = 0;
    settle();
    expect_frames(50, 40);
}

TEST(all_waits_for_a_card_whose_connectors_are_not_known_yet)
{
    fake.card_count = 0;
    expect_refusal("all", FAULT_SYSTEM, "has no card");
    display_request.wait_for_display = true;
    start("all");
    assert_int_equal(displays.count, MAX_DISPLAYS);
    assert_int_equal(log_lines, 1);
    fake.card_count = 1;
    fake.uevent = true;
    settle();
    expect_frames(50, 40);
    assert_int_equal(displays.items[2]->state, DISPLAY_WAITING);
    assert_string_equal(displays.items[2]->info.connector, "");
}

TEST(all_leaves_out_a_connector_that_cannot_detect_a_screen)
{
    connectors[2] = connectors[0];
    connectors[2].type = DRM_MODE_CONNECTOR_Composite;
    connectors[2].connection = DRM_MODE_UNKNOWNCONNECTION;
    start("all");
    assert_int_equal(displays.count, 2);
    assert_int_equal(fake_drm_framebuffer_on(2), 0);
}

TEST(a_screen_that_shared_the_consoles_crtc_goes_dark)
{
    fake.clones_console = true;
    start("HDMI-A-1");
    assert_int_equal(fake.darkenings, 1);
    expect_frames(50, 0);
}

TEST(only_one_display_has_the_overlays)
{
    fake_drm_use_vc4(FAKE_PI_4);
    fake_drm_leave_overlay_on(3, 1);
    start("all");
    assert_true(displays.items[0]->info.planes.count > 1);
    assert_int_equal(displays.items[1]->info.planes.count, 0);
    assert_true(fake_drm_planes_are_reset());
    plug(1, false);
    settle();
    plug(1, true);
    settle();
    assert_int_equal(displays.items[1]->info.planes.count, 0);
}

TEST(a_wrong_list_gets_a_clear_error_and_changes_no_screen)
{
    expect_refusal("HDMI-A-1,DP-1", FAULT_INPUT,
                   "no connector \"DP-1\"; give --connector one of HDMI-A-1, HDMI-A-2");
    expect_refusal("HDMI-A-1,hdmi-a-1", FAULT_INPUT, "names hdmi-a-1 twice");
    expect_refusal("HDMI-A-1,", FAULT_INPUT, "empty name");
    expect_refusal("a,b,c,d,e", FAULT_INPUT, "at most 4");
    expect_refusal("a,0123456789012345678901234567890123456789", FAULT_INPUT, "no connector");
    fake.crtc_count = 1;
    expect_refusal("all", FAULT_INPUT, "too few CRTCs for 2 screens");
    fake.crtc_count = 2;
    display_request.size = (struct size){64, 48};
    expect_refusal("all", FAULT_INPUT, "HDMI-A-2 has no mode 64x48");
    display_request.size = (struct size){0};
    fake.buffer_limit = 4;
    expect_refusal("all", FAULT_SYSTEM, "no memory for two buffers");
    fake.cards[1] = (struct fake_card){.connectors = {connectors[0]}};
    fake.cards[1].connectors[0].number = 3;
    fake.card_count = 2;
    expect_refusal("HDMI-A-1,HDMI-A-3", FAULT_INPUT, "HDMI-A-3 is not on /fake/card0");
    plug(0, false);
    plug(1, false);
    expect_refusal("HDMI-A-1,HDMI-A-2", FAULT_SYSTEM, "no screen is connected");
    assert_int_equal(fake.heads[0].modesets + fake.heads[1].modesets, 0);
}

TEST(a_screen_for_which_no_crtc_is_left_waits)
{
    fake.crtc_count = 1;
    connectors[1].shows_console = false;
    plug(1, false);
    start("all");
    plug(1, true);
    settle();
    assert_non_null(strstr(displays.items[1]->obstacle.message, "none is left for HDMI-A-2"));
    expect_frames(50, 0);
}

TEST(any_allocation_of_the_start_may_fail)
{
    int nth = 0;
    do {
        allocations_fail_nth(++nth);
        create("all");
        for (int i = 0; i < displays.count; i++)
            destroy(i);
        assert_int_equal(fake.buffers, 0);
    } while (allocations_failed());
    assert_true(nth > 6);
}

TEST(a_probe_lists_the_outputs)
{
    plug(0, false);
    struct kms_probe probe;
    assert_true(kms_probe_init(&probe, &(struct kms_request){.connector = "all"}, &display_error));
    assert_int_equal(probe.obstacle.fault, FAULT_NONE);
    assert_int_equal(probe.output_count, 2);
    assert_string_equal(probe.outputs[0].name, "HDMI-A-1");
    assert_null(probe.outputs[0].mode);
    assert_int_equal(probe.outputs[1].mode->size.width, 80);
    assert_string_equal(probe.connector->name, "HDMI-A-2");
    kms_probe_finish(&probe);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_display_flips_at_its_own_rate_in_the_order_named),
        CASE(legacy_flips_are_told_apart_too),
        CASE(a_flip_that_another_display_reads_wakes_its_own),
        CASE(displays_without_a_console_get_crtcs_and_primary_planes_of_their_own),
        CASE(an_unplugged_screen_waits_and_joins_and_the_other_is_left_alone),
        CASE(a_screen_whose_mode_cannot_be_set_does_not_end_the_run_of_the_other),
        CASE(a_stuck_screen_is_restarted_while_the_other_keeps_its_mode),
        CASE(a_screen_that_stays_stuck_stops_the_other_once_and_never_blocks_the_caller),
        CASE(a_busy_flip_is_tried_again_after_a_slow_modeset_of_the_other_screen),
        CASE(blank_and_a_console_switch_act_on_every_screen),
        CASE(the_last_display_restores_every_screen),
        CASE(all_follow_a_card_that_goes_and_returns_under_another_number),
        CASE(all_wait_while_another_program_is_master),
        CASE(all_waits_for_a_card_whose_connectors_are_not_known_yet),
        CASE(all_leaves_out_a_connector_that_cannot_detect_a_screen),
        CASE(a_screen_that_shared_the_consoles_crtc_goes_dark),
        CASE(only_one_display_has_the_overlays),
        CASE(a_wrong_list_gets_a_clear_error_and_changes_no_screen),
        CASE(a_screen_for_which_no_crtc_is_left_waits),
        CASE(any_allocation_of_the_start_may_fail),
        CASE(a_probe_lists_the_outputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
