/* The report's lists of the layers on planes, and of the moving layers that are in software. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plane_fixture.h"
#include "player/planes/usage.h"
#include "player/report.h"

#define IMAGES                                                                                     \
    "|[image photo]|file = photo.bmp|[image ball]|file = ball.png|size = 21x14"                    \
    "|[image tile]|file = photo.bmp|frame-size = 20x12"
#define BACK IMAGES "|[sprite back]|image = photo"
#define PHOTO "[scene]" BACK
#define FITTED "[scene]|size = 80x48" BACK
#define TICKER                                                                                     \
    "|[text news]|text = Late|font-size = 14|position = 0, 75|velocity = 70, 0|edge = bounce"
#define LOGO(name) "|[sprite " name "]|image = ball|velocity = 90, 40|area = 0, 0, 160x60"
#define BAND "|[box band]|size = 160x22|position = 0, 74|color = #000000a0"

static void assert_field(const char *field, const char *expected)
{
    json_t *report = player_report(live.player);
    char *text = json_dumps(json_object_get(report, field), JSON_STYLE);
    assert_string_equal(text, expected);
    free(text);
    json_decref(report);
}

static void assert_in_software(const char *name, const char *obstacle)
{
    char expected[200];
    snprintf(expected, sizeof expected, "[{\"name\": \"%s\", \"obstacle\": \"%s\"}]", name,
             obstacle);
    assert_field("software_layers", expected);
}

TEST(the_layers_on_planes_are_named_from_back_to_front)
{
    plane_run_start(&(struct plane_run){.scene = PHOTO LOGO("caf\xc3\xa9\\n") TICKER});
    assert_field("plane_layers", "[\"caf\xc3\xa9\\\\n\", \"news\"]");
    assert_field("software_layers", "[]");
    live_reply(live_send("hide news"));
    live_play_for(100);
    assert_field("plane_layers", "[\"caf\xc3\xa9\\\\n\"]");
    plane_run_stop();
}

TEST(still_layers_that_share_a_plane_are_all_named)
{
    plane_run_start(&(struct plane_run){
        .scene = PHOTO TICKER "|[box label]|size = 40x20|position = 0, 74|color = red"
                              "|[text word]|text = News|font-size = 12|position = 2, 76"});
    assert_field("plane_layers", "[\"news\", \"label\", \"word\"]");
    plane_run_stop();
}

TEST(a_layer_that_is_drawn_out_of_the_files_order_has_its_own_name)
{
    plane_run_start(&(struct plane_run){
        .scene = PHOTO "|[container c]" TICKER LOGO("logo") "|parent = c|blend = add"});
    assert_field("plane_layers", "[\"news\"]");
    assert_in_software("logo", "it has a blend");
    plane_run_stop();
}

static void with_one_plane(void)
{
    fake.overlay_count = 0;
}

static void with_two_planes_at_once(void)
{
    fake.max_planes = 2;
}

static void without_scaling(void)
{
    fake.no_scaling = true;
}

static void refuse_first_frame(void)
{
    fake.refused_commits = 1;
}

#define S LOGO("s")
#define REFUSED "the driver refused it, or display memory is full"
#define LARGE(name) "|[sprite " name "]|image = large|position = 9, 9|velocity = 1, 1 px/frame"

TEST(a_moving_layer_in_software_has_its_obstacle)
{
    static const struct {
        const char *obstacle;
        struct plane_run run;
    } cases[] = {
        {"planes are off", {.scene = PHOTO S, .mode = PLANES_OFF}},
        {"the display offers no overlay planes", {.scene = PHOTO S, .prepare = with_one_plane}},
        {"the scene is scaled to the screen", {.scene = FITTED S}},
        {"the scene is scaled to the screen",
         {.scene = FITTED S, .mode = PLANES_ALL, .prepare = without_scaling}},
        {"it is faded or cut as part of a larger picture",
         {.scene =
              PHOTO "|[container c]|opacity = 50%|[box b]|parent = c|size = 9x9" S "|parent = c"}},
        {"it is turned, between pixels, or scaled with filter = nearest",
         {.scene = PHOTO S "|angle = 30"}},
        {"it is scaled", {.scene = PHOTO S "|scale = 2"}},
        {"it has too many sprites or tiles", {.scene = PHOTO S "|count = 3"}},
        {"it has too many sprites or tiles", {.scene = PHOTO S "|count = 300"}},
        {"it is too large",
         {.scene = PHOTO "|[image large]|file = ball.png|size = 140x90" LARGE("s")}},
        {"its picture changes too often",
         {.scene = PHOTO "|[sprite s]|image = tile|frame-time = 20ms"}},
        {"no plane is left", {.scene = PHOTO S LOGO("other") TICKER}},
        {"no plane is left", {.scene = PHOTO S TICKER BAND}},
        {"it has been behind a layer that cannot go on a plane",
         {.scene = PHOTO S "|[sprite post]|image = ball|angle = 30"}},
        {"it has been behind the HUD, pointer, error banner or dimming",
         {.scene = "[scene]|hud = lag" BACK S}},
        {"the planes would read too much memory",
         {.scene = "[image large]|file = photo.bmp|size = 1200x720|fit = stretch" LARGE("s")
              LARGE("a") LARGE("b") LARGE("c") LARGE("d") LARGE("e"),
          .mode = PLANES_ALL,
          .screen = {1920, 1080}}},
        {REFUSED, {.scene = PHOTO S TICKER, .prepare = with_two_planes_at_once}},
        {REFUSED, {.scene = PHOTO S, .prepare = refuse_first_frame}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        plane_run_start(&cases[i].run);
        live_play_for(400);
        assert_in_software("s", cases[i].obstacle);
        plane_run_stop();
    }
}

TEST(a_logo_that_has_touched_a_band_stays_in_software_and_says_why)
{
    plane_run_start(&(struct plane_run){
        .scene =
            PHOTO "|[sprite logo]|image = ball|position = 0, 55|velocity = 0, 10" BAND TICKER});
    assert_field("plane_layers", "[\"logo\", \"news\"]");
    /* It is behind the band from 0.5 s to 4.9 s, and its first wait ends before that. */
    for (int second = 1; second <= 8; second++) {
        live_play_for(1000);
        assert_field("plane_layers", "[\"news\"]");
        assert_in_software("logo", "no plane is left for a layer that it has been behind");
    }
    plane_run_stop();
}

TEST(only_the_foremost_layers_in_software_are_listed)
{
    char scene[8192] = PHOTO;
    for (int i = 0; i < MAX_SOFTWARE_LAYERS + 8; i++)
        snprintf(scene + strlen(scene), sizeof scene - strlen(scene), LOGO("s%d"), i);
    plane_run_start(&(struct plane_run){.scene = scene});
    assert_field("plane_layers", "[\"s38\", \"s39\"]");
    json_t *report = player_report(live.player);
    const json_t *layers = json_object_get(report, "software_layers");
    const json_t *hindmost = json_array_get(layers, 0);
    assert_int_equal(json_array_size(layers), 32);
    assert_string_equal(json_string_value(json_object_get(hindmost, "name")), "s6");
    assert_string_equal(json_string_value(json_object_get(hindmost, "obstacle")),
                        "too many layers are in front of it");
    json_decref(report);
    plane_run_stop();
}

TEST(no_layer_is_named_during_a_transition)
{
    plane_run_start(&(struct plane_run){.scene = PHOTO TICKER});
    live_write_file("next.ini", "[scene]\ntransition = fade 1s\n[image ball]\nfile = ball.png\n"
                                "size = 9x9\n[sprite b]\nimage = ball\nvelocity = 20, 0\n");
    const int connection = live_send("scene next.ini");
    live_finish_jobs();
    live_play_for(500);
    assert_field("plane_layers", "[]");
    assert_field("software_layers", "[]");
    live_play_for(1000);
    assert_field("plane_layers", "[\"b\"]");
    live_reply(connection);
    plane_run_stop();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_layers_on_planes_are_named_from_back_to_front),
        cmocka_unit_test(still_layers_that_share_a_plane_are_all_named),
        cmocka_unit_test(a_layer_that_is_drawn_out_of_the_files_order_has_its_own_name),
        cmocka_unit_test(a_moving_layer_in_software_has_its_obstacle),
        cmocka_unit_test(a_logo_that_has_touched_a_band_stays_in_software_and_says_why),
        cmocka_unit_test(only_the_foremost_layers_in_software_are_listed),
        cmocka_unit_test(no_layer_is_named_during_a_transition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
