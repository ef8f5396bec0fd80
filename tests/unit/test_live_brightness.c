/* `brightness` in a player on the stand-in for libdrm, with a folder of plain files as backlights.
 */
#include "unit.h"

#include <errno.h>
#include <poll.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "display/backlight.h"
#include "display/kms.h"
#include "fake_drm.h"
#include "live_player.h"

#define WHITE "[scene]\nbackground = white\n"

static const char *const backlight_names[] = {"a", "b", "c"};

static atomic_int writes, write_errno;
static atomic_bool holds_writes;
static sem_t write_released;

int real_write(const struct backlight *backlight, int level) __asm__("__real_backlight_write");
int fake_write(const struct backlight *backlight, int level) __asm__("__wrap_backlight_write");
int fake_write(const struct backlight *backlight, int level)
{
    if (holds_writes)
        sem_wait(&write_released);
    int failure = write_errno ? write_errno : real_write(backlight, level);
    writes++;
    return failure;
}

static const char *path_of(const char *name, const char *attribute)
{
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", name, attribute);
    return path;
}

/* It starts at level 1. */
static void add_backlight(const char *name, const char *type, const char *max_level)
{
    assert_int_equal(mkdir(name, 0700), 0);
    live_write_file(path_of(name, "type"), type);
    live_write_file(path_of(name, "max_brightness"), max_level);
    live_write_file(path_of(name, "brightness"), "1\n");
}

static long level_of(const char *name)
{
    struct bytes file;
    assert_true(file_read(path_of(name, "brightness"), 64, &file, &(struct error){0}));
    long level = strtol((const char *)file.data, NULL, 10);
    bytes_free(&file);
    return level;
}

static void start_on(uint32_t connector_type, const char *scene)
{
    struct display **shown = &live.setup.output.display;
    (*shown)->ops->destroy(*shown);
    fake.cards[0].connectors[0].type = connector_type;
    static const struct kms_request request;
    *shown = kms_display_create(&request, &live.setup.log, &(struct error){0});
    assert_non_null(*shown);
    live_start(scene);
}

static void act(const char *action)
{
    assert_true(player_do(live.player, action, &(struct error){0}));
    live_step();
    live_play_for(100);
}

/* The fake time stands still while the worker thread writes. */
#define PLAY_UNTIL(condition)                                                                      \
    while (!(condition)) {                                                                         \
        poll(&(struct pollfd){.fd = player_fd(live.player), .events = POLLIN}, 1, 10);             \
        live_step();                                                                               \
    }

static uint32_t color_on_screen(void)
{
    uint32_t pixels[64 * 48];
    fake_drm_compose(pixels);
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        assert_int_equal(pixels[i], pixels[0]);
    return pixels[0] & 0xffffff;
}

static void assert_reported_backlight(const char *name)
{
    json_t *report = player_report(live.player);
    const json_t *backlight = json_object_get(report, "backlight");
    assert_string_equal(json_is_null(backlight) ? "" : json_string_value(backlight), name);
    json_decref(report);
}

static int set_up(void **state)
{
    writes = write_errno = 0;
    holds_writes = false;
    sem_init(&write_released, 0, 0);
    int failed = live_set_up(state);
    live.setup.backlight_folder = ".";
    return failed;
}

static int tear_down(void **state)
{
    holds_writes = false;
    sem_post(&write_released);
    for (size_t i = 0; i < COUNT_OF(backlight_names); i++) {
        unlink(path_of(backlight_names[i], "type"));
        unlink(path_of(backlight_names[i], "max_brightness"));
        unlink(path_of(backlight_names[i], "brightness"));
        rmdir(backlight_names[i]);
    }
    return live_tear_down(state);
}

TEST(a_panel_is_dimmed_by_its_best_backlight_which_is_put_back_at_the_end)
{
    add_backlight("a", "raw\n", "255\n");
    add_backlight("b", "firmware\n", "200\n");
    add_backlight("c", "platform\n", "255\n");
    start_on(DRM_MODE_CONNECTOR_DSI, WHITE);
    assert_reported_backlight("");
    act("brightness 40%");
    PLAY_UNTIL(writes == 1);
    assert_int_equal(level_of("b"), 80);
    assert_int_equal(color_on_screen(), 0xffffff);
    assert_int_equal(live_report("brightness"), 40);
    assert_reported_backlight("b");

    player_destroy(live.player);
    live.player = NULL;
    assert_int_equal(level_of("b"), 1);
    assert_int_equal(writes, 2);
}

TEST(only_a_brightness_of_zero_switches_a_backlight_off)
{
    assert_int_equal(brightness_to_level(0, 31), 0);
    assert_int_equal(brightness_to_level(FIXED_ONE / 100, 31), 1);
    assert_int_equal(brightness_to_level(FIXED_ONE, 31), 31);
    assert_int_equal(brightness_to_level(FIXED_ONE, INT_MAX), INT_MAX);
}

TEST(frames_go_on_during_a_slow_write_and_only_the_latest_value_follows_it)
{
    add_backlight("a", "raw\n", "100\n");
    start_on(DRM_MODE_CONNECTOR_DSI, WHITE "hud = lag\n");
    holds_writes = true;
    const int64_t frames = live_report("frames");
    act("brightness 10%");
    act("brightness 20%");
    act("brightness 30%");
    assert_int_equal(live_report("frames"), frames + 15);
    holds_writes = false;
    sem_post(&write_released);
    PLAY_UNTIL(writes == 2);
    assert_int_equal(level_of("a"), 30);
}

TEST(an_hdmi_screen_is_dimmed_in_the_picture_and_then_draws_nothing_more)
{
    add_backlight("a", "raw\n", "255\n");
    start_on(DRM_MODE_CONNECTOR_HDMIA, WHITE);
    act("brightness 40%");
    assert_int_equal(color_on_screen(), 0x666666);
    assert_reported_backlight("");
    const int64_t frames = live_report("frames");
    live_play_for(5000);
    assert_int_equal(live_report("frames"), frames);
    assert_int_equal(live.wake_ns, NEVER);
    assert_int_equal(writes, 0);
}

static void assert_dims_instead(const char *reason)
{
    start_on(DRM_MODE_CONNECTOR_DSI, WHITE);
    act("brightness 40%");
    PLAY_UNTIL(strstr(live.log, "dimmed instead"));
    act("brightness 20%");
    assert_int_equal(color_on_screen(), 0x333333);
    assert_reported_backlight("");
    assert_non_null(strstr(live.log, reason));
    assert_null(strstr(strstr(live.log, reason) + 1, reason));
}

TEST(a_panel_with_no_backlight_is_dimmed_in_the_picture)
{
    assert_dims_instead("has no backlight");
}

TEST(so_is_one_whose_backlight_is_only_a_switch)
{
    add_backlight("a", "raw\n", "1\n");
    assert_dims_instead("can only be on or off");
}

TEST(so_is_one_whose_backlight_refuses_the_write)
{
    add_backlight("a", "raw\n", "255\n");
    write_errno = EIO;
    assert_dims_instead("cannot set the backlight a: Input/output error");
}

TEST(a_panel_uses_its_backlight_while_an_hdmi_screen_beside_it_is_dimmed_in_the_picture)
{
    uint32_t pixels[80 * 60];
    add_backlight("a", "raw\n", "100\n");
    fake_drm_add_head();
    fake.cards[0].connectors[0].type = DRM_MODE_CONNECTOR_DSI;
    live_open_screens("all", LAYOUT_ROW);
    live_start(WHITE);
    act("brightness 40%");
    PLAY_UNTIL(writes == 1);
    assert_int_equal(level_of("a"), 40);
    fake_drm_compose_head(0, pixels);
    assert_int_equal(pixels[0], 0xffffffff);
    fake_drm_compose_head(1, pixels);
    assert_int_equal(pixels[0], 0xff666666);
}

#define LIVE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(a_panel_is_dimmed_by_its_best_backlight_which_is_put_back_at_the_end),
        LIVE_TEST(only_a_brightness_of_zero_switches_a_backlight_off),
        LIVE_TEST(frames_go_on_during_a_slow_write_and_only_the_latest_value_follows_it),
        LIVE_TEST(an_hdmi_screen_is_dimmed_in_the_picture_and_then_draws_nothing_more),
        LIVE_TEST(a_panel_with_no_backlight_is_dimmed_in_the_picture),
        LIVE_TEST(so_is_one_whose_backlight_is_only_a_switch),
        LIVE_TEST(so_is_one_whose_backlight_refuses_the_write),
        LIVE_TEST(
            a_panel_uses_its_backlight_while_an_hdmi_screen_beside_it_is_dimmed_in_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
