/* The player on a display that refreshes by itself: pacing, loads, the socket and input. */
#include "unit.h"

#include <linux/input-event-codes.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "fake_drm.h"
#include "live_player.h"
#include "player/playback.h"

#define OK "{\"status\": 0}\n"
#define STILL "[scene]\n"
#define TICKER "[text t]\ntext = abc\nfont-size = 10\nvelocity = 50, 0\n"
#define HOUR_MS 3600000

static void assert_plays(const char *path)
{
    assert_string_equal(player_stats(live.player).path, path);
}

static void assert_ok(int connection)
{
    assert_string_equal(live_reply(connection), OK);
}

static void assert_refused(int connection, const char *cause)
{
    const char *reply = live_reply(connection);
    assert_non_null(strstr(reply, "\"status\": 2"));
    assert_non_null(strstr(reply, cause));
}

static void start_with_others(const char *text)
{
    live_write_file("slow.ini", STILL);
    live_write_file("other.ini", STILL);
    live_start(text);
}

TEST(a_moving_scene_has_a_frame_for_each_refresh_and_allocates_nothing)
{
    live_start(TICKER "[timer t]\nevery = 30ms\ndo = hud off");
    live_play_for(1000);
    int64_t frames = live_report("frames");
    allocations_reset();
    live_play_for(2000);
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(live_report("frames") - frames, 100);
    assert_int_equal(live_report("missed"), 0);
}

TEST(a_still_scene_sleeps_and_its_time_goes_on)
{
    live_start(STILL);
    live_play_for(HOUR_MS);
    assert_true(live.wake_ns == NEVER);
    assert_int_equal(live_report("frames"), 1);
    assert_non_null(strstr(live_reply(live_send("status")), "\"frames\": 1,"));
    assert_in_range(live_report("scene_ms"), HOUR_MS, HOUR_MS + 100);
}

TEST(timers_fire_while_the_display_is_blank)
{
    live_start("[timer t]\nafter = 10s\ndo = blank off");
    assert_ok(live_send("blank on"));
    live_play_for(9000);
    assert_int_equal(live.setup.output.display->state, DISPLAY_BLANK);
    live_play_for(2000);
    assert_int_equal(live.setup.output.display->state, DISPLAY_ON);
    assert_int_equal(live_report("frames"), 2);
}

TEST(a_screenshot_right_after_the_error_banner_has_gone_is_drawn_without_it)
{
    live_start(STILL);
    player_show_error(live.player, &(struct error){FAULT_INPUT, "broken"});
    live_step();
    live_play_for(100);
    live_write_file("first.ini", "[scene]\nfps = 1");
    int reload = live_send("reload");
    live_finish_jobs();
    assert_ok(reload);
    assert_non_null(strstr(live_reply(live_send("screenshot x.png")), "\"width\": 64"));
}

TEST(another_error_replaces_the_one_in_the_banner_at_once)
{
    live_start(STILL);
    player_show_error(live.player, &(struct error){FAULT_INPUT, "broken"});
    live_write_file("slow.ini", "[scene]\nsiz = 1");
    int load = live_send("scene slow.ini");
    live_wait_for_held_job();
    live_play_for(1000);
    int64_t frames = live_report("frames");
    live_finish_jobs();
    live_play_for(100);
    assert_refused(load, "siz");
    assert_int_equal(live_report("frames"), frames + 1);
}

static int timer_calls;

static void count_timer(void *context, const char *name)
{
    (void)context;
    (void)name;
    timer_calls++;
}

TEST(an_action_between_steps_calls_no_hook_even_if_a_timer_is_overdue)
{
    struct error error;
    timer_calls = 0;
    live.setup.hooks.on_timer = count_timer;
    live_start("[timer t]\nafter = 10s\ndo = none");
    assert_ok(live_send("blank on"));
    live_step();
    fake.now_ns += 20 * NS_PER_SECOND;
    assert_true(player_do(live.player, "hud off", &error));
    assert_int_equal(timer_calls, 0);
    assert_in_range(live_report("scene_ms"), 9999, 10000);
    live_step();
    assert_int_equal(timer_calls, 1);
}

TEST(a_scene_is_laid_out_again_for_a_new_screen_and_keeps_its_time)
{
    live_start(TICKER "[timer t]\nevery = 1ms\ndo = text t one\n"
                      "[timer u]\nevery = 3ms\ndo = text t two");
    live_write_file("first.ini", "broken since");
    live_plug_in_larger_screen();
    live_play_for(3000);
    live_finish_jobs();
    live_play_for(1000);
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
    assert_in_range(live_report("scene_ms"), 3900, 4200);
    assert_null(strstr(live.log, "scaled"));
}

static void *destroy_playback(void *playback)
{
    playback_destroy(playback);
    return NULL;
}

/* The two threads take no lock, so ThreadSanitizer reports any memory that both use. */
TEST(a_playback_shares_no_text_with_the_one_whose_state_it_copied)
{
    struct error error;
    live_write_file("first.ini", TICKER "[timer t]\nevery = 1ms\ndo = text t one");
    struct playback_config config = {live.setup.request, .period_s = {1, 60}};
    config.request.path = "first.ini";
    config.request.screen = (struct size){64, 48};
    struct playback *old = playback_load(&config, &error), *next = playback_load(&config, &error);
    uint64_t loaded_bytes = playback_scene(next)->budget.used_bytes;
    playback_start(old, 0);
    assert_true(playback_advance(old, FLICKS_PER_SECOND));
    playback_copy_state(next, old);

    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, destroy_playback, old), 0);
    assert_true(playback_advance(next, 2 * FLICKS_PER_SECOND));
    pthread_join(thread, NULL);
    assert_int_equal(playback_scene(next)->budget.used_bytes, loaded_bytes);
    playback_destroy(next);
}

static void take_a_millisecond(void *context, const char *name)
{
    (void)context;
    (void)name;
    fake.now_ns += NS_PER_MS;
}

TEST(a_scene_with_more_events_than_there_is_time_for_does_not_hold_the_loop)
{
    live.setup.hooks.on_timer = take_a_millisecond;
    live.setup.output.start_time = 3600 * FLICKS_PER_SECOND;
    live_start("[timer t]\nevery = 1ms\ndo = none");
    int64_t sent_ns = fake.now_ns;
    assert_ok(live_send("hud off"));
    assert_in_range(fake.now_ns - sent_ns, NS_PER_MS, 50 * NS_PER_MS);
}

TEST(a_clients_scene_wins_over_a_timer_of_the_scene_that_it_replaces)
{
    start_with_others("[timer t]\nafter = 2s\ndo = scene other.ini");
    int load = live_send("scene slow.ini");
    live_play_for(3000);
    live_finish_jobs();
    assert_ok(load);
    assert_plays("slow.ini");
}

TEST(a_timers_scene_still_plays_if_the_load_before_it_fails)
{
    start_with_others("[timer t]\nafter = 2s\ndo = scene other.ini");
    int load = live_send("scene slow-missing.ini");
    live_play_for(3000);
    live_finish_jobs();
    assert_refused(load, "slow-missing.ini");
    assert_plays("other.ini");
}

TEST(a_key_pressed_twice_during_a_load_changes_the_scene_once)
{
    start_with_others("[keys]\nkp1 = scene slow.ini");
    live_press(KEY_KP1);
    live_wait_for_held_job();
    live_press(KEY_KP1);
    live_finish_jobs();
    assert_plays("slow.ini");
    assert_int_equal(live_open_count("slow.ini"), 1);
}

TEST(of_the_keys_pressed_during_a_load_the_last_one_wins)
{
    start_with_others("[keys]\nkp1 = scene slow.ini\nkp2 = scene first.ini\nkp3 = scene other.ini");
    live_press(KEY_KP1);
    live_wait_for_held_job();
    live_press(KEY_KP2);
    live_press(KEY_KP3);
    live_finish_jobs();
    assert_plays("other.ini");
    assert_int_equal(live_open_count("first.ini"), 1);
}

TEST(a_timer_that_repeats_during_a_load_changes_the_scene_once)
{
    start_with_others("[timer t]\nevery = 100ms\ndo = scene slow.ini");
    live_play_for(1000);
    live_finish_jobs();
    assert_plays("slow.ini");
    assert_int_equal(live_open_count("slow.ini"), 1);
}

TEST(each_client_gets_the_result_of_its_own_request)
{
    start_with_others(STILL);
    int slow = live_send("scene slow.ini"), before = live_send("scene missing.ini");
    int other = live_send("scene other.ini"), after = live_send("scene absent.ini");
    live_finish_jobs();
    assert_ok(slow);
    assert_refused(before, "missing.ini");
    assert_ok(other);
    assert_refused(after, "absent.ini");
    assert_plays("other.ini");
    assert_non_null(strstr(live.log, "missing.ini"));
}

TEST(a_reload_during_a_change_of_scene_reloads_the_new_scene)
{
    start_with_others(STILL);
    int load = live_send("scene slow.ini"), reloads[60];
    for (size_t i = 0; i < COUNT_OF(reloads); i++)
        reloads[i] = live_send("reload");
    live_finish_jobs();
    assert_ok(load);
    for (size_t i = 0; i < COUNT_OF(reloads); i++)
        assert_ok(reloads[i]);
    assert_plays("slow.ini");
    assert_int_equal(live_open_count("slow.ini"), 2);
}

TEST(a_scene_that_keeps_reloading_itself_can_be_replaced)
{
    start_with_others("[timer t]\nafter = 0s\ndo = reload");
    int load = live_send("scene other.ini");
    live_finish_jobs();
    assert_ok(load);
    assert_plays("other.ini");
}

TEST(a_load_that_is_no_longer_wanted_opens_no_more_files)
{
    struct error error;
    live_write_file("slow.ini", "[image a]\nfile = next.png");
    live_write_file("next.png", "");
    live_write_file("other.ini", STILL);
    live_start(STILL);
    assert_true(player_do(live.player, "scene slow.ini", &error));
    live_wait_for_held_job();
    assert_true(player_load(live.player, NULL, (struct bytes){(const uint8_t *)STILL, 7}, &error));
    assert_true(player_do(live.player, "scene other.ini", &error));
    live_finish_jobs();
    assert_plays("other.ini");
    assert_int_equal(live_open_count("next.png"), 0);
    assert_string_equal(live.log, "");
}

TEST(a_reload_does_not_undo_a_timers_change_of_scene)
{
    start_with_others("[timer t]\nafter = 2s\ndo = scene other.ini");
    int load = live_send("scene slow-missing.ini");
    live_play_for(3000);
    int reload = live_send("reload");
    live_finish_jobs();
    assert_refused(load, "slow-missing.ini");
    assert_ok(reload);
    assert_plays("other.ini");
}

TEST(a_key_does_not_cancel_a_reload)
{
    start_with_others("[keys]\nkp1 = scene slow.ini\nkp2 = reload");
    live_press(KEY_KP1);
    live_wait_for_held_job();
    live_press(KEY_KP2);
    live_press(KEY_KP1);
    live_finish_jobs();
    assert_true(live_open_count("slow.ini") > 1);
}

TEST(on_wake_ends_a_blank_at_a_touch_that_presses_nothing_or_at_a_clients_key)
{
    live_start("[box b]\non-tap = blank on\n[timer sleep]\nidle = 10s\ndo = blank on\non-wake = "
               "blank off");
    for (int round = 0; round < 2; round++) {
        live_play_for(11000);
        assert_int_equal(live.setup.output.display->state, DISPLAY_BLANK);
        live_step();
        if (round == 0)
            live_touch(POINTING_DOWN);
        else
            assert_ok(live_send("key f5"));
        live_play_for(200);
        assert_int_equal(live.setup.output.display->state, DISPLAY_ON);
    }
}

TEST(a_short_idle_timer_wakes_a_blank_screen_at_a_tap)
{
    live_start(
        "[timer sleep]\nidle = 10s\ndo = blank on\n[timer wake]\nidle = 1ms\ndo = blank off");
    live_play_for(11000);
    assert_int_equal(live.setup.output.display->state, DISPLAY_BLANK);
    live_step();
    live_touch(POINTING_DOWN);
    live_touch(POINTING_UP);
    live_play_for(1000);
    assert_int_equal(live.setup.output.display->state, DISPLAY_ON);
}

/* No font has U+10FFFD, so the text's warning is written while it is being rendered. */
#define SLOW_TEXT "text t \xf4\x8f\xbf\xbd"

TEST(frames_go_on_while_a_clients_text_is_rendered_and_later_clients_wait)
{
    live_start(TICKER "[timer t]\nevery = 1ms\ndo = text t one");
    int text = live_send(SLOW_TEXT), pause = live_send("pause");
    live_wait_for_held_job();
    int64_t frames = live_report("frames");
    live_play_for(1000);
    assert_int_equal(live_report("frames") - frames, 50);
    assert_false(player_stats(live.player).world.paused);
    assert_int_equal(poll(&(struct pollfd){.fd = player_fd(live.player), .events = POLLIN}, 1, 0),
                     0);
    live_finish_jobs();
    assert_ok(text);
    assert_ok(pause);
}

TEST(a_text_that_is_ready_after_a_change_of_scene_is_for_the_new_scene)
{
    struct error error;
    live_start(TICKER);
    int text = live_send(SLOW_TEXT);
    live_wait_for_held_job();
    assert_true(player_load(live.player, NULL, (struct bytes){(const uint8_t *)STILL, 7}, &error));
    live_finish_jobs();
    assert_refused(text, "[text t]");
}

TEST(a_player_may_be_destroyed_while_it_renders_a_text)
{
    live_start(TICKER);
    int text = live_send(SLOW_TEXT);
    live_wait_for_held_job();
    assert_string_equal(live_reply(text), "");
}

#define BUTTON_AND_IDLE_TIMER                                                                      \
    "[button b]\ntext = x\nsize = 64x48\ndo = pause\n[timer t]\nidle = 10s\ndo = none"

TEST(a_tap_on_a_blank_screen_restarts_idle_timers_and_presses_no_button)
{
    timer_calls = 0;
    live.setup.hooks.on_timer = count_timer;
    live_start(BUTTON_AND_IDLE_TIMER);
    assert_ok(live_send("blank on"));
    live_play_for(8000);
    live_step();
    live_touch(POINTING_DOWN);
    live_touch(POINTING_UP);
    live_play_for(8000);
    assert_int_equal(timer_calls, 0);
    assert_false(player_stats(live.player).world.paused);
    live_play_for(3000);
    assert_int_equal(timer_calls, 1);

    assert_ok(live_send("blank off"));
    live_play_for(1000);
    live_touch(POINTING_DOWN);
    live_touch(POINTING_UP);
    assert_true(player_stats(live.player).world.paused);
}

TEST(a_touch_that_began_or_ended_on_a_blank_screen_presses_no_button)
{
    live_start(BUTTON_AND_IDLE_TIMER);
    live_touch(POINTING_DOWN);
    assert_ok(live_send("blank on"));
    live_touch(POINTING_UP);
    live_touch(POINTING_DOWN);
    assert_ok(live_send("blank off"));
    live_play_for(1000);
    live_touch(POINTING_UP);
    assert_false(player_stats(live.player).world.paused);
}

#define FADE "[scene]\nbackground = white\ntransition = fade 1s\n"

static int shot_level;

static bool keep_level(const char *path, const struct surface *surface, struct error *error)
{
    (void)path;
    (void)error;
    shot_level = surface->pixels[(surface->size.height - 1) * surface->pitch_bytes];
    return true;
}

/* The blue of the bottom left pixel. */
static int level_on_screen(void)
{
    assert_true(player_do(live.player, "screenshot x.png", &(struct error){0}));
    return shot_level;
}

/* Fades from a black scene to a white one. A refresh is 5.1 levels. */
static void start_fade(const char *from, const char *to)
{
    live.setup.reply_sink.save_screenshot = keep_level;
    live_write_file("slow.ini", to);
    live_start(from);
    int load = live_send("scene slow.ini");
    live_wait_for_held_job();
    live_play_for(3000);
    live_finish_jobs();
    assert_ok(load);
}

TEST(a_transition_starts_after_the_load_allocates_nothing_and_then_sleeps)
{
    start_fade(TICKER "[timer t]\nevery = 30ms\ndo = hud off", FADE "fps = 1");
    assert_int_equal(level_on_screen(), 0);
    live_play_for(200);
    int64_t frames = live_report("frames");
    allocations_reset();
    live_play_for(300);
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(live_report("frames") - frames, 15);
    assert_in_range(level_on_screen(), 120, 135);
    live_play_for(700);
    assert_int_equal(level_on_screen(), 255);
    live_play_for(2000);
    assert_true(live.wake_ns == NEVER);
    assert_int_equal(live_report("missed"), 0);
}

TEST(a_resize_uses_the_included_text_that_is_playing)
{
    live.setup.reply_sink.save_screenshot = keep_level;
    live_write_file("inner.ini", "[scene]\nbackground = white");
    live_write_file("outer.ini", "[scene]\ninclude = inner.ini");
    live_start("[scene]\ninclude = outer.ini\ninclude = inner.ini");
    live_write_file("inner.ini", "half saved");
    live_plug_in_larger_screen();
    live_play_for(3000);
    live_finish_jobs();
    live_play_for(1000);
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
    assert_int_equal(level_on_screen(), 255);
}

TEST(a_transition_goes_on_through_a_pause_a_blank_a_lost_screen_and_a_resize)
{
    struct fake_connector *hdmi = &fake.cards[0].connectors[0];
    start_fade(TICKER, "[scene]\nbackground = white\ntransition = fade 25500ms");
    live_play_for(1000);
    assert_ok(live_send("pause"));
    assert_ok(live_send("blank on"));
    live_play_for(4000);
    assert_ok(live_send("blank off"));
    live_play_for(1000);
    assert_in_range(level_on_screen(), 58, 61);

    hdmi->connection = DRM_MODE_DISCONNECTED;
    fake.uevent = true;
    live_play_for(4000);
    assert_int_not_equal(live.setup.output.display->state, DISPLAY_ON);
    hdmi->connection = DRM_MODE_CONNECTED;
    live_plug_in_larger_screen();
    live_play_for(3000);
    live_finish_jobs();
    live_play_for(1000);
    assert_int_equal(player_stats(live.player).scene_size.width, 80);
    assert_in_range(level_on_screen(), 136, 141);
}

TEST(a_transition_ends_while_the_display_is_blank)
{
    start_fade(TICKER, FADE);
    assert_ok(live_send("blank on"));
    live_play_for(500);
    assert_true(live.wake_ns != NEVER);
    live_play_for(1000);
    assert_true(live.wake_ns == NEVER);
}

TEST(a_reload_ends_a_transition)
{
    start_fade(TICKER, FADE);
    live_play_for(200);
    int reload = live_send("reload");
    live_finish_jobs();
    assert_ok(reload);
    assert_int_equal(level_on_screen(), 255);
}

TEST(scenes_that_replace_each_other_faster_than_frames_end_with_the_last)
{
    live_write_file("other.ini", "[scene]\ntransition = slide-up 1s\n" TICKER);
    start_fade(TICKER, FADE);
    for (int i = 0; i < 20; i++) {
        int load = live_send(i % 2 ? "scene slow.ini" : "scene other.ini");
        live_finish_jobs();
        assert_ok(load);
        live_play_for(i % 3 * 15);
    }
    live_play_for(1100);
    assert_true(live.wake_ns == NEVER);
    assert_int_equal(level_on_screen(), 255);
}

TEST(a_scene_may_go_out_and_be_covered_while_a_text_is_rendered_for_it)
{
    live_write_file("other.ini", FADE TICKER);
    live_start(TICKER);
    int text = live_send(SLOW_TEXT);
    live_wait_for_held_job();
    assert_true(player_load(live.player, "other.ini", (struct bytes){0}, &(struct error){0}));
    live_step();
    live_play_for(2000);
    live_finish_jobs();
    assert_ok(text);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, live_set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_moving_scene_has_a_frame_for_each_refresh_and_allocates_nothing),
        LIVE_TEST(a_still_scene_sleeps_and_its_time_goes_on),
        LIVE_TEST(timers_fire_while_the_display_is_blank),
        LIVE_TEST(a_screenshot_right_after_the_error_banner_has_gone_is_drawn_without_it),
        LIVE_TEST(another_error_replaces_the_one_in_the_banner_at_once),
        LIVE_TEST(an_action_between_steps_calls_no_hook_even_if_a_timer_is_overdue),
        LIVE_TEST(a_scene_is_laid_out_again_for_a_new_screen_and_keeps_its_time),
        LIVE_TEST(a_playback_shares_no_text_with_the_one_whose_state_it_copied),
        LIVE_TEST(a_scene_with_more_events_than_there_is_time_for_does_not_hold_the_loop),
        LIVE_TEST(a_clients_scene_wins_over_a_timer_of_the_scene_that_it_replaces),
        LIVE_TEST(a_timers_scene_still_plays_if_the_load_before_it_fails),
        LIVE_TEST(a_key_pressed_twice_during_a_load_changes_the_scene_once),
        LIVE_TEST(of_the_keys_pressed_during_a_load_the_last_one_wins),
        LIVE_TEST(a_timer_that_repeats_during_a_load_changes_the_scene_once),
        LIVE_TEST(each_client_gets_the_result_of_its_own_request),
        LIVE_TEST(a_reload_during_a_change_of_scene_reloads_the_new_scene),
        LIVE_TEST(a_scene_that_keeps_reloading_itself_can_be_replaced),
        LIVE_TEST(a_load_that_is_no_longer_wanted_opens_no_more_files),
        LIVE_TEST(a_reload_does_not_undo_a_timers_change_of_scene),
        LIVE_TEST(a_key_does_not_cancel_a_reload),
        LIVE_TEST(on_wake_ends_a_blank_at_a_touch_that_presses_nothing_or_at_a_clients_key),
        LIVE_TEST(a_short_idle_timer_wakes_a_blank_screen_at_a_tap),
        LIVE_TEST(frames_go_on_while_a_clients_text_is_rendered_and_later_clients_wait),
        LIVE_TEST(a_text_that_is_ready_after_a_change_of_scene_is_for_the_new_scene),
        LIVE_TEST(a_player_may_be_destroyed_while_it_renders_a_text),
        LIVE_TEST(a_tap_on_a_blank_screen_restarts_idle_timers_and_presses_no_button),
        LIVE_TEST(a_touch_that_began_or_ended_on_a_blank_screen_presses_no_button),
        LIVE_TEST(a_transition_starts_after_the_load_allocates_nothing_and_then_sleeps),
        LIVE_TEST(a_resize_uses_the_included_text_that_is_playing),
        LIVE_TEST(a_transition_goes_on_through_a_pause_a_blank_a_lost_screen_and_a_resize),
        LIVE_TEST(a_transition_ends_while_the_display_is_blank),
        LIVE_TEST(a_reload_ends_a_transition),
        LIVE_TEST(scenes_that_replace_each_other_faster_than_frames_end_with_the_last),
        LIVE_TEST(a_scene_may_go_out_and_be_covered_while_a_text_is_rendered_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
