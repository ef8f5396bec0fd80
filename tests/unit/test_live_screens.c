/* A player on two screens: the first is 64x48 at 50 Hz, and the second 80x60 at 40 Hz. */
#include "unit.h"

#include <unistd.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "fake_drm.h"
#include "live_player.h"

#define RED 0xff0000
#define GREEN 0x00ff00
#define BLUE 0x0000ff
#define BANNER 0x8c1d18

static const struct size sizes[] = {{64, 48}, {80, 60}, {80, 60}};

/* A red square of 8 pixels on blue. */
#define SQUARE(scene, keys)                                                                        \
    "[scene]\nbackground = #0000ff\n" scene "[box square]\nsize = 8x8\ncolor = #ff0000\n" keys
#define STILL(position) SQUARE("", "position = " position "\n")
/* With the HUD, each refresh has a new frame. */
#define MOVING SQUARE("hud = lag\n", "")

static void start(enum layout layout, const char *scene)
{
    live_open_screens("all", layout);
    live_start(scene);
    live_play_for(200);
}

static int set_up(void **state)
{
    int result = live_set_up(state);
    fake_drm_add_head();
    return result;
}

static void act(const char *action)
{
    struct error error = {0};
    (void)player_do(live.player, action, &error);
    assert_string_equal(error.message, "");
    live_step();
}

static void plug(int head, bool is_plugged)
{
    fake.cards[0].connectors[head].connection =
        is_plugged ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED;
    fake.uevent = true;
}

static uint32_t pixel(int head, int x, int y)
{
    static uint32_t pixels[80 * 60];
    assert_int_not_equal(fake_drm_framebuffer_on(head), 0);
    fake_drm_compose_head(head, pixels);
    return pixels[y * sizes[head].width + x] & 0xffffff;
}

static int count_pixels_other_than(int head, uint32_t rgb)
{
    static uint32_t pixels[80 * 60];
    int count = 0;
    fake_drm_compose_head(head, pixels);
    for (int i = 0; i < sizes[head].width * sizes[head].height; i++)
        count += (pixels[i] & 0xffffff) != rgb;
    return count;
}

/* The flips of each head during a time. */
static void count_flips(int64_t duration_ms, int flips[2])
{
    const int before[] = {fake.heads[0].flips, fake.heads[1].flips};
    live_play_for(duration_ms);
    for (int head = 0; head < 2; head++)
        flips[head] = fake.heads[head].flips - before[head];
}

static void assert_at_rest(void)
{
    int flips[2];
    count_flips(2000, flips);
    assert_int_equal(flips[0] + flips[1], 0);
    assert_int_equal(live.wake_ns, NEVER);
}

static void assert_scene_size(int width, int height)
{
    live_finish_jobs();
    assert_int_equal(player_stats(live.player).scene_size.width, width);
    assert_int_equal(player_stats(live.player).scene_size.height, height);
}

TEST(mirrors_each_fit_the_whole_scene)
{
    start(LAYOUT_MIRROR, STILL("56, 40"));
    assert_scene_size(64, 48);
    assert_int_equal(pixel(0, 56, 40), RED);
    assert_int_equal(pixel(0, 55, 40), BLUE);
    assert_int_equal(pixel(1, 72, 52), RED);
    assert_int_equal(pixel(1, 60, 44), BLUE);
    assert_at_rest();
}

TEST(a_row_is_one_scene_from_left_to_right)
{
    start(LAYOUT_ROW, STILL("61, 44"));
    assert_scene_size(144, 60);
    assert_int_equal(pixel(0, 61, 44), RED);
    assert_int_equal(count_pixels_other_than(0, BLUE), 3 * 4);
    assert_int_equal(pixel(1, 4, 51), RED);
    assert_int_equal(count_pixels_other_than(1, BLUE), 5 * 8);
    assert_at_rest();
}

TEST(a_column_follows_the_order_named)
{
    live_open_screens("HDMI-A-2,HDMI-A-1", LAYOUT_COLUMN);
    live_start(STILL("10, 58"));
    live_play_for(200);
    assert_scene_size(80, 108);
    assert_int_equal(pixel(1, 10, 58), RED);
    assert_int_equal(pixel(0, 17, 5), RED);
    assert_int_equal(count_pixels_other_than(0, BLUE), 8 * 6);
    assert_int_equal(live_report("refresh_hz"), 40);
}

TEST(a_row_of_turned_screens_is_a_row_to_the_viewer)
{
    live.setup.output.rotation = 90;
    start(LAYOUT_ROW, STILL("48, 0"));
    assert_scene_size(108, 80);
    assert_int_equal(count_pixels_other_than(0, BLUE), 0);
    assert_int_equal(pixel(1, 79, 0), RED);
    assert_int_equal(pixel(1, 72, 7), RED);
}

TEST(a_viewport_is_fitted_to_the_whole_row)
{
    live.setup.output.part = (struct rect){100, 100, 144, 60};
    start(LAYOUT_ROW, SQUARE("size = 400x300\n", "position = 170, 110\n"));
    assert_int_equal(count_pixels_other_than(0, BLUE), 0);
    assert_int_equal(pixel(1, 6, 10), RED);
    assert_int_equal(pixel(1, 13, 17), RED);
}

TEST(a_slower_screen_skips_frames_and_costs_the_clock_none)
{
    int flips[2];
    start(LAYOUT_ROW, MOVING);
    const int64_t missed = live_report("missed");
    count_flips(2000, flips);
    assert_int_equal(flips[0], 100);
    assert_in_range(flips[1], 79, 80);
    assert_int_equal(live_report("missed"), missed);
}

TEST(a_faster_screen_shows_each_frame_of_the_clock)
{
    int flips[2];
    live_open_screens("HDMI-A-2,HDMI-A-1", LAYOUT_ROW);
    live_start(MOVING);
    live_play_for(200);
    count_flips(2000, flips);
    assert_int_equal(flips[0], 80);
    assert_int_equal(flips[1], 80);
}

TEST(a_stuck_screen_does_not_hold_up_the_clock)
{
    int flips[2];
    start(LAYOUT_ROW, MOVING);
    fake.heads[1].is_stuck = true;
    count_flips(900, flips);
    assert_int_equal(flips[0], 45);
    assert_in_range(flips[1], 0, 1);
    live_play_for(600);
    count_flips(1000, flips);
    assert_in_range(flips[1], 39, 40);
}

TEST(a_stuck_clock_is_replaced_until_it_works_again)
{
    int flips[2];
    start(LAYOUT_ROW, MOVING);
    fake.heads[0].is_stuck = true;
    live_play_for(200);
    count_flips(700, flips);
    assert_int_equal(flips[1], 28);
    assert_int_equal(live_report("refresh_hz"), 40);
    live_play_for(600);
    count_flips(1000, flips);
    assert_int_equal(flips[0], 50);
    assert_int_equal(live_report("refresh_hz"), 50);
}

TEST(a_screen_that_skipped_the_last_picture_gets_it_later)
{
    start(LAYOUT_ROW, STILL("0, 0"));
    for (int head = 0; head < 2; head++) {
        fake.heads[head].is_stuck = true;
        for (int i = 0; i < 5; i++) {
            act(i % 2 ? "move square 0, 0" : "move square 70, 0");
            live_play_for(60);
        }
        act("move square 60, 20");
        live_play_for(2000);
        assert_int_equal(pixel(0, 60, 20), RED);
        assert_int_equal(pixel(1, 3, 27), RED);
        assert_at_rest();
    }
}

TEST(two_slow_screens_get_the_last_picture_and_come_to_rest)
{
    static const drmModeModeInfo modes[] = {
        {.clock = 100, .hdisplay = 80, .htotal = 100, .vdisplay = 60, .vtotal = 100},
        {.clock = 80, .hdisplay = 80, .htotal = 100, .vdisplay = 60, .vtotal = 100},
    };
    for (int head = 1; head <= 2; head++) {
        fake.cards[0].connectors[head] = (struct fake_connector){DRM_MODE_CONNECTOR_HDMIA,
                                                                 head + 1,
                                                                 DRM_MODE_CONNECTED,
                                                                 &modes[head - 1],
                                                                 1,
                                                                 true,
                                                                 0,
                                                                 0};
        fake.heads[head].period_ns = 10 * NS_PER_SECOND / modes[head - 1].clock;
    }
    start(LAYOUT_MIRROR, STILL("0, 0"));
    live_play_for(1000);
    act("move square 56, 40 530ms");
    live_play_for(1500);
    for (int head = 1; head <= 2; head++)
        assert_int_equal(pixel(head, 79, 59), RED);
    assert_at_rest();
}

TEST(steady_frames_on_two_screens_allocate_nothing)
{
    start(LAYOUT_ROW, MOVING);
    live_play_for(1000);
    allocations_reset();
    live_play_for(1000);
    assert_int_equal(allocations_count(), 0);
}

TEST(a_layer_on_a_plane_crosses_to_a_screen_without_planes)
{
    fake_drm_use_vc4(FAKE_PI_4);
    live.setup.output.planes = PLANES_ALL;
    start(LAYOUT_ROW, "[scene]\nbackground = #0000ff\n[box bar]\nsize = 60x40\ncolor = #ff0000\n");
    act("move bar 40, 0 2s");
    live_play_for(1500);
    assert_int_equal(live_report("planes"), 2);
    live_play_for(1000);
    assert_int_equal(count_pixels_other_than(0, BLUE), 24 * 40);
    assert_int_equal(count_pixels_other_than(1, BLUE), 36 * 40);
}

/* Scene time never goes back, and is never ahead of real time by more than a frame. */
static void play_without_a_jump(int64_t duration_ms)
{
    const int64_t start_ms = live_report("scene_ms"), start_ns = fake.now_ns;
    for (int64_t ms = 0; ms < duration_ms; ms += 10) {
        const int64_t before_ms = live_report("scene_ms");
        live_play_for(10);
        assert_in_range(live_report("scene_ms"), before_ms,
                        start_ms + (fake.now_ns - start_ns) / NS_PER_MS + 25);
    }
}

TEST(either_screen_can_be_unplugged_with_no_jump_in_time)
{
    static const int rates[] = {50, 40};
    int flips[2];
    start(LAYOUT_ROW, MOVING);
    for (int head = 0; head < 2; head++) {
        const int64_t start_ms = live_report("scene_ms");
        plug(head, false);
        play_without_a_jump(3000);
        assert_in_range(live_report("scene_ms") - start_ms, 2850, 3050);
        count_flips(1000, flips);
        assert_int_equal(flips[1 - head], rates[1 - head]);
        assert_int_equal(live_report("refresh_hz"), rates[1 - head]);
        assert_scene_size(144, 60);

        plug(head, true);
        play_without_a_jump(3000);
        count_flips(1000, flips);
        assert_int_equal(flips[0], 50);
        assert_in_range(flips[1], 39, 40);
    }
}

TEST(a_screen_has_a_place_once_it_has_been_seen)
{
    fake.cards[0].connectors[0].connection = DRM_MODE_DISCONNECTED;
    start(LAYOUT_ROW, STILL("66, 0"));
    assert_scene_size(80, 60);
    assert_int_equal(pixel(1, 66, 0), RED);
    for (int is_plugged = 1; is_plugged >= 0; is_plugged--) {
        plug(0, is_plugged);
        live_play_for(3000);
        assert_scene_size(144, 60);
        live_play_for(200);
        assert_int_equal(pixel(1, 2, 0), RED);
        assert_int_equal(count_pixels_other_than(1, BLUE), 8 * 8);
    }
}

TEST(blank_switches_all_off_and_on)
{
    start(LAYOUT_ROW, STILL("60, 0"));
    act("blank on");
    live_play_for(200);
    assert_int_equal(fake_drm_framebuffer_on(0) | fake_drm_framebuffer_on(1), 0);
    assert_int_equal(live_report("width"), 64);
    act("blank off");
    live_play_for(500);
    assert_int_equal(pixel(0, 63, 0), RED);
    assert_int_equal(pixel(1, 0, 0), RED);
    assert_at_rest();
}

TEST(a_transition_reaches_every_screen)
{
    start(LAYOUT_ROW, STILL("0, 0"));
    live_write_file("next.ini", "[scene]\nbackground = #00ff00\ntransition = fade 1s\n");
    act("scene next.ini");
    live_finish_jobs();
    live_play_for(500);
    for (int head = 0; head < 2; head++)
        assert_in_range(pixel(head, 30, 30) >> 8, 0x50, 0xb0);
    live_play_for(1000);
    live_finish_jobs();
    assert_int_equal(count_pixels_other_than(0, GREEN) + count_pixels_other_than(1, GREEN), 0);
    assert_at_rest();
}

TEST(the_hud_is_on_the_first_screen_and_an_error_on_all)
{
    start(LAYOUT_ROW, "[scene]\nbackground = #0000ff\nhud = lag\n");
    assert_int_not_equal(count_pixels_other_than(0, BLUE), 0);
    assert_int_equal(count_pixels_other_than(1, BLUE), 0);
    player_show_error(live.player, &(struct error){.message = "broken"});
    live_play_for(200);
    assert_int_not_equal(count_pixels_other_than(1, BLUE), 0);
}

static bool keep_touch(void *context, enum touch_phase phase, struct point at)
{
    (void)phase;
    *(struct point *)context = at;
    return true;
}

TEST(a_touch_is_on_the_first_connected_screen)
{
    static struct point at;
    live.setup.hooks = (struct player_hooks){.context = &at, .on_touch = keep_touch};
    start(LAYOUT_ROW, STILL("0, 0"));
    live_touch(POINTING_DOWN);
    live_touch(POINTING_UP);
    assert_true(at.x == 32 && at.y == 24);
    plug(0, false);
    live_play_for(3000);
    live_touch(POINTING_DOWN);
    assert_true(at.x == 64 + 40 && at.y == 30);
}

static bool check_screenshot(const char *path, const struct surface *frame, struct error *error)
{
    (void)error;
    live_write_file(path, "");
    assert_true(size_equal(frame->size, (struct size){144, 60}));
    for (int y = 0; y < 60; y++) {
        const uint32_t *row = (const void *)(frame->pixels + y * frame->pitch_bytes);
        for (int x = 0; x < 144; x++) {
            const bool is_square = rect_contains((struct rect){61, 30, 8, 8}, (struct point){x, y});
            assert_int_equal(row[x] & 0xffffff, x < 64 && y >= 48 ? 0 : is_square ? RED : BLUE);
        }
    }
    return true;
}

TEST(a_screenshot_has_the_whole_row)
{
    live.setup.reply_sink.save_screenshot = check_screenshot;
    start(LAYOUT_ROW, STILL("61, 30"));
    act("screenshot row.png");
    assert_int_equal(access("row.png", F_OK), 0);
}

TEST(the_report_lists_each_screen)
{
    start(LAYOUT_MIRROR, STILL("0, 0"));
    plug(1, false);
    live_play_for(3000);
    json_t *report = player_report(live.player);
    json_t *expected = json_pack(
        "[{ss si si si ss si} {ss si si si ss si}]", "connector", "HDMI-A-1", "width", 64, "height",
        48, "refresh_hz", 50, "display", "on", "frames", (int)live_report("frames"), "connector",
        "HDMI-A-2", "width", 80, "height", 60, "refresh_hz", 40, "display", "waiting", "frames", 1);
    assert_true(json_equal(json_object_get(report, "outputs"), expected));
    json_decref(report);
    json_decref(expected);
}

TEST(an_error_covers_each_screen_under_a_viewport)
{
    live.setup.output.part = (struct rect){200, 200, 144, 20};
    start(LAYOUT_ROW, "[scene]\nsize = 400x300\nbackground = #0000ff\n");
    player_show_error(live.player, &(struct error){.message = "broken"});
    live_step();
    live_play_for(200);
    for (int head = 0; head < 2; head++) {
        assert_int_equal(pixel(head, 0, 0), BANNER);
        assert_int_equal(pixel(head, sizes[head].width - 1, sizes[head].height - 1), BANNER);
    }
}

TEST(brightness_dims_every_screen_under_a_viewport)
{
    live.setup.output.part = (struct rect){200, 200, 144, 60};
    start(LAYOUT_ROW, "[scene]\nsize = 400x300\nbackground = #0000ff\n");
    act("brightness 40%");
    live_play_for(200);
    assert_int_equal(count_pixels_other_than(0, 0x66) + count_pixels_other_than(1, 0x66), 0);
    assert_at_rest();
}

#define SCREENS_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, live_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCREENS_TEST(mirrors_each_fit_the_whole_scene),
        SCREENS_TEST(a_row_is_one_scene_from_left_to_right),
        SCREENS_TEST(a_column_follows_the_order_named),
        SCREENS_TEST(a_row_of_turned_screens_is_a_row_to_the_viewer),
        SCREENS_TEST(a_viewport_is_fitted_to_the_whole_row),
        SCREENS_TEST(a_slower_screen_skips_frames_and_costs_the_clock_none),
        SCREENS_TEST(a_faster_screen_shows_each_frame_of_the_clock),
        SCREENS_TEST(a_stuck_screen_does_not_hold_up_the_clock),
        SCREENS_TEST(a_stuck_clock_is_replaced_until_it_works_again),
        SCREENS_TEST(a_screen_that_skipped_the_last_picture_gets_it_later),
        SCREENS_TEST(two_slow_screens_get_the_last_picture_and_come_to_rest),
        SCREENS_TEST(steady_frames_on_two_screens_allocate_nothing),
        SCREENS_TEST(a_layer_on_a_plane_crosses_to_a_screen_without_planes),
        SCREENS_TEST(either_screen_can_be_unplugged_with_no_jump_in_time),
        SCREENS_TEST(a_screen_has_a_place_once_it_has_been_seen),
        SCREENS_TEST(blank_switches_all_off_and_on),
        SCREENS_TEST(a_transition_reaches_every_screen),
        SCREENS_TEST(the_hud_is_on_the_first_screen_and_an_error_on_all),
        SCREENS_TEST(a_touch_is_on_the_first_connected_screen),
        SCREENS_TEST(a_screenshot_has_the_whole_row),
        SCREENS_TEST(the_report_lists_each_screen),
        SCREENS_TEST(an_error_covers_each_screen_under_a_viewport),
        SCREENS_TEST(brightness_dims_every_screen_under_a_viewport),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
