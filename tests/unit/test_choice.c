/* Which card, connector and mode are taken, and what is said when there is none. */
#include <errno.h>
#include <string.h>

#include "display/mode.h"
#include "fake_drm.h"
#include "unit.h"

#define MODE(width, height, kilohertz, columns, rows, ...)                                         \
    {                                                                                              \
        .hdisplay = (width), .vdisplay = (height), .clock = (kilohertz), .htotal = (columns),      \
        .vtotal = (rows), __VA_ARGS__                                                              \
    }
#define PREFERRED .type = DRM_MODE_TYPE_PREFERRED
#define INTERLACED .flags = DRM_MODE_FLAG_INTERLACE

/* The timings are those of CTA-861. */
static const drmModeModeInfo television[] = {
    MODE(3840, 2160, 297000, 4400, 2250, PREFERRED), /* 30 Hz */
    MODE(3840, 2160, 594000, 4400, 2250),            /* 60 Hz */
    MODE(1920, 1080, 297000, 2200, 1125),            /* 120 Hz */
    MODE(1920, 1080, 74250, 2200, 1125, INTERLACED), /* 60 Hz */
    MODE(1920, 1080, 148352, 2200, 1125),            /* 59.94 Hz */
    MODE(1920, 1080, 148500, 2200, 1125),            /* 60 Hz */
    MODE(1920, 1080, 148500, 2640, 1125),            /* 50 Hz */
    MODE(1280, 720, 74250, 1650, 750),               /* 60 Hz */
};

static struct kms_probe probe;
static struct kms_request request;

static struct fake_connector screen(uint32_t type, uint32_t number, drmModeConnection connection)
{
    return (struct fake_connector){type, number, connection, television, COUNT_OF(television),
                                   0,    0,      0};
}

static struct fake_connector hdmi(uint32_t number, drmModeConnection connection)
{
    return screen(DRM_MODE_CONNECTOR_HDMIA, number, connection);
}

static int set_up(void **state)
{
    (void)state;
    fake_drm_reset();
    fake.cards[0].connectors[0] = hdmi(1, DRM_MODE_CONNECTED);
    request = (struct kms_request){0};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    kms_probe_finish(&probe);
    return 0;
}

static void run_probe(void)
{
    struct error error;
    kms_probe_finish(&probe);
    assert_true(kms_probe_init(&probe, &request, &error));
}

static void expect_mode(const drmModeModeInfo *modes, int count, int wanted)
{
    fake.cards[0].connectors[0].modes = modes;
    fake.cards[0].connectors[0].mode_count = count;
    run_probe();
    assert_non_null(probe.mode);
    assert_memory_equal(&probe.mode->timing, &modes[wanted], sizeof *modes);
}

static void expect_output(const char *path, const char *connector)
{
    run_probe();
    assert_int_equal(probe.obstacle.fault, FAULT_NONE);
    assert_string_equal(probe.card->path, path);
    assert_string_equal(probe.connector->name, connector);
}

/* The probe predicts the same error that creating the display gives. */
static void expect_error(enum fault fault, const char *cause, const char *advice)
{
    struct error error;
    assert_null(kms_display_create(&request, &(struct log){0}, &error));
    if (!strstr(error.message, cause) || !strstr(error.message, advice))
        fail_msg("%s", error.message);
    assert_int_equal(error.fault, fault);
    run_probe();
    assert_string_equal(probe.obstacle.message, error.message);
}

static void expect_rate(drmModeModeInfo timing, int64_t num, int64_t den)
{
    const struct ratio rate = mode_from_timing(&timing).refresh_hz;
    assert_int_equal(rate.num, num);
    assert_int_equal(rate.den, den);
}

TEST(rates_are_exact)
{
    expect_rate((drmModeModeInfo)MODE(720, 480, 27000, 858, 525), 60000, 1001);
    expect_rate((drmModeModeInfo)MODE(720, 576, 13500, 864, 625, INTERLACED), 50, 1);
    expect_rate((drmModeModeInfo)MODE(320, 240, 12600, 400, 250, .flags = DRM_MODE_FLAG_DBLSCAN),
                63, 1);
    expect_rate((drmModeModeInfo)MODE(320, 240, 12600, 400, 250, .vscan = 3), 42, 1);
    expect_rate((drmModeModeInfo)MODE(320, 240, 0, 0, 0), 60, 1);
}

TEST(a_made_up_pixel_clock_counts_as_60_hz)
{
    expect_rate((drmModeModeInfo)MODE(320, 240, 1, 320, 240), 60, 1);
    expect_rate((drmModeModeInfo)MODE(32, 8, 1, 32, 8, .vrefresh = 4), 60, 1);
    expect_rate((drmModeModeInfo)MODE(480, 320, 60, 480, 320), 60, 1);
}

TEST(a_4k_television_gets_1080p_at_60)
{
    expect_mode(television, COUNT_OF(television), 5);
}

TEST(a_television_that_prefers_1080i_gets_720p)
{
    const drmModeModeInfo modes[] = {MODE(1920, 1080, 74250, 2200, 1125, INTERLACED, PREFERRED),
                                     MODE(1920, 1080, 74250, 2750, 1125), television[7]};
    expect_mode(modes, COUNT_OF(modes), 2);
}

TEST(a_panel_gets_its_native_size_up_to_1920x1200_either_way_up)
{
    const drmModeModeInfo natives[] = {MODE(1366, 768, 85500, 1792, 798, PREFERRED),
                                       MODE(1920, 1200, 154000, 2080, 1235, PREFERRED),
                                       MODE(1200, 1920, 154000, 1300, 1974, PREFERRED)};
    for (size_t i = 0; i < COUNT_OF(natives); i++)
        expect_mode((drmModeModeInfo[]){television[5], natives[i]}, 2, 1);
}

TEST(a_screen_with_one_size_gets_it)
{
    expect_mode(television, 2, 1);
    expect_mode(television, 1, 0);
}

TEST(a_requested_rate_gets_the_nearest_progressive_mode)
{
    request = (struct kms_request){.size = {1920, 1080}, .refresh_hz = {5994, 100}};
    expect_mode(television, COUNT_OF(television), 4);
    request.refresh_hz = (struct ratio){60, 1};
    expect_mode(television, 5, 4);
    request.refresh_hz = (struct ratio){50, 1};
    expect_mode(television, COUNT_OF(television), 6);
}

TEST(a_render_only_card_and_empty_sockets_are_passed_over)
{
    fake.card_count = 2;
    fake.cards[0].render_only = true;
    fake.cards[1].connectors[0] = hdmi(1, DRM_MODE_DISCONNECTED);
    fake.cards[1].connectors[1] = hdmi(2, DRM_MODE_CONNECTED);
    expect_output("/fake/card1", "HDMI-A-2");
}

TEST(a_pi_5_has_hdmi_and_a_panel_on_separate_cards)
{
    fake.card_count = 3;
    fake.cards[0].render_only = true;
    fake.cards[1].connectors[0] = hdmi(1, DRM_MODE_DISCONNECTED);
    fake.cards[1].connectors[1] = hdmi(2, DRM_MODE_DISCONNECTED);
    fake.cards[2].connectors[0] = screen(DRM_MODE_CONNECTOR_DSI, 1, DRM_MODE_CONNECTED);
    expect_output("/fake/card2", "DSI-1");
    fake.cards[1].connectors[1].connection = DRM_MODE_CONNECTED;
    expect_output("/fake/card1", "HDMI-A-2");
    request.connector = "DSI-1";
    expect_output("/fake/card2", "DSI-1");
}

TEST(composite_comes_last)
{
    fake.cards[0].connectors[0] =
        screen(DRM_MODE_CONNECTOR_Composite, 1, DRM_MODE_UNKNOWNCONNECTION);
    expect_output("/fake/card0", "Composite-1");
    fake.cards[0].connectors[1] = hdmi(1, DRM_MODE_CONNECTED);
    expect_output("/fake/card0", "HDMI-A-1");
}

TEST(a_free_card_goes_before_a_held_one)
{
    fake.card_count = 2;
    fake.cards[0].held = true;
    fake.cards[1].connectors[0] = hdmi(2, DRM_MODE_CONNECTED);
    expect_output("/fake/card1", "HDMI-A-2");
}

TEST(a_device_or_connector_may_be_asked_for)
{
    fake.card_count = 2;
    fake.cards[1].connectors[0] = hdmi(2, DRM_MODE_CONNECTED);
    request = (struct kms_request){.connector = "hdmi-a-2"};
    expect_output("/fake/card1", "HDMI-A-2");
    request = (struct kms_request){.device = "/fake/card1"};
    expect_output("/fake/card1", "HDMI-A-2");
}

TEST(no_card_is_no_display)
{
    fake.cards[0].render_only = true;
    expect_error(FAULT_SYSTEM, "no display: /dev/dri has no card", "kmsprite render");
    fake.card_count = 0;
    expect_error(FAULT_SYSTEM, "no display: /dev/dri has no card", "kmsprite render");
}

TEST(a_wrong_device_is_named)
{
    request.device = "/fake/card7";
    expect_error(FAULT_SYSTEM, "cannot open /fake/card7: No such file", "kmsprite probe");
    request.device = "/fake/card0";
    fake.cards[0].render_only = true;
    expect_error(FAULT_SYSTEM, "/fake/card0 cannot drive a screen", "kmsprite probe");
}

TEST(empty_sockets_are_named)
{
    fake.cards[0].connectors[0] = hdmi(1, DRM_MODE_DISCONNECTED);
    fake.cards[0].connectors[1] = hdmi(2, DRM_MODE_DISCONNECTED);
    expect_error(FAULT_SYSTEM, "no screen is connected to HDMI-A-1, HDMI-A-2;", "plug one in");
}

TEST(no_permission_names_the_group)
{
    fake.cards[0].open_errno = EACCES;
    expect_error(FAULT_SYSTEM, "no permission to open /fake/card0", "usermod -aG video");
}

TEST(a_held_card_says_how_to_free_it)
{
    fake.cards[0].held = true;
    expect_error(FAULT_SYSTEM, "/fake/card0 is held by a desktop", "systemctl stop display-man");
}

TEST(an_unknown_connector_lists_those_there_are)
{
    fake.cards[0].connectors[1] = hdmi(2, DRM_MODE_DISCONNECTED);
    request.connector = "HDMI-1";
    expect_error(FAULT_INPUT, "no connector \"HDMI-1\"", "one of HDMI-A-1, HDMI-A-2");
}

TEST(an_unknown_mode_lists_those_there_are)
{
    request.size = (struct size){800, 600};
    expect_error(FAULT_INPUT, "HDMI-A-1 has no mode 800x600;", "of 3840x2160, 1920x1080, 1280x720");
    request = (struct kms_request){.size = {1920, 1080}, .refresh_hz = {75, 1}};
    expect_error(FAULT_INPUT, "no mode 1920x1080@75;",
                 "of 1920x1080@120, 1920x1080@60, 1920x1080@59.94, 1920x1080@50");
}

TEST(a_long_list_of_modes_is_cut_between_two)
{
    drmModeModeInfo modes[200];
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        modes[i] = (drmModeModeInfo)MODE(1000 + i, 720, 74250, 1650, 750);
    fake.cards[0].connectors[0].modes = modes;
    fake.cards[0].connectors[0].mode_count = COUNT_OF(modes);
    request.size = (struct size){800, 600};
    expect_error(FAULT_INPUT, "of 1000x720, 1001x720", "x720, ...");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(rates_are_exact),
        CASE(a_made_up_pixel_clock_counts_as_60_hz),
        CASE(a_4k_television_gets_1080p_at_60),
        CASE(a_television_that_prefers_1080i_gets_720p),
        CASE(a_panel_gets_its_native_size_up_to_1920x1200_either_way_up),
        CASE(a_screen_with_one_size_gets_it),
        CASE(a_requested_rate_gets_the_nearest_progressive_mode),
        CASE(a_render_only_card_and_empty_sockets_are_passed_over),
        CASE(a_pi_5_has_hdmi_and_a_panel_on_separate_cards),
        CASE(composite_comes_last),
        CASE(a_free_card_goes_before_a_held_one),
        CASE(a_device_or_connector_may_be_asked_for),
        CASE(no_card_is_no_display),
        CASE(a_wrong_device_is_named),
        CASE(empty_sockets_are_named),
        CASE(no_permission_names_the_group),
        CASE(a_held_card_says_how_to_free_it),
        CASE(an_unknown_connector_lists_those_there_are),
        CASE(an_unknown_mode_lists_those_there_are),
        CASE(a_long_list_of_modes_is_cut_between_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
