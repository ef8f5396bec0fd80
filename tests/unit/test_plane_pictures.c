/* What the planes compose is what the renderer would have drawn. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plane_fixture.h"
#include "random_scene.h"

#define BLEND_ERROR 2
#define RGB565_BLEND_ERROR (BLEND_ERROR + 8)

#define IMAGES                                                                                     \
    "|[image photo]|file = photo.bmp|[image ball]|file = ball.png|size = 21x14"                    \
    "|[image tile]|file = photo.bmp|frame-size = 20x12"
#define PHOTO "[scene]" IMAGES "|[sprite back]|image = photo"
#define TICKER "|[text news]|text = Trains run late|position = 0, 70|velocity = -3, 0 px/frame"

static void write_layer(FILE *file, struct random *random, int number)
{
    const char *kind = PICK(random, "sprite", "sprite", "text", "box");
    fprintf(file, "|[%s l%d]|position = %d, %d", kind, number,
            (int)random_between(random, -20, 150), (int)random_between(random, -10, 90));
    const char *motion = PICK(
        random, "", "|velocity = -170, 0|edge = wrap", "|velocity = 90, 61|edge = bounce",
        "|velocity = 0, 75|edge = wrap|area = 10, 10, 120x60", "|velocity = 200, 9|edge = none");
    if (strcmp(kind, "sprite") == 0)
        fprintf(file, "%s%s",
                PICK(random, "|image = ball", "|image = ball|count = 2|speed = 30..90",
                     "|image = tile|frames = 0", "|image = tile|frames = 0..3|frame-time = 60ms"),
                motion);
    else if (strcmp(kind, "text") == 0)
        fprintf(file, "|text = %s|font-size = 14%s",
                PICK(random, "Ag", "A text wider than the screen is"), motion);
    else
        fputs(PICK(random, "|size = 70x20|color = red -> blue",
                   "|size = 30x30|radius = 9|color = green"),
              file);
    fputs(PICK(random, "", "", "", "", "|opacity = 60%", "|tint = #ff8040", "|flip = x",
               "|angle = 90", "|fade-in = 300ms", "|parent = frame", "|parent = frame",
               "|blend = add", "|angle = 17", "|scale = 1.5"),
          file);
}

/* Few layers, of which most can go on planes. The caller frees the text. */
static char *random_plain_scene(uint64_t seed)
{
    struct random random = {seed};
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fprintf(file, "[scene]%s" IMAGES "|[sprite back]|image = photo",
            PICK(&random, "", "", "|size = 140x80|fit = center", "|size = 200x120|fit = center"));
    int count = random_between(&random, 2, 6), frame_at = random_between(&random, 0, count - 1);
    for (int i = 0; i < count; i++) {
        if (i == frame_at)
            fprintf(file, "|[container frame]|position = 15, 8|size = 110x70|clip = on%s",
                    PICK(&random, "", "", "|opacity = 70%"));
        write_layer(file, &random, i);
    }
    fprintf(
        file, "|[tween t]|layer = l%d|time = 400ms|loop = pingpong|%s",
        (int)random_between(&random, 0, count - 1),
        PICK(&random, "position = -30, 0 -> 120, 51", "opacity = 0 -> 1", "tint = red -> white"));
    fprintf(file, "|[timer timer]|every = 330ms|do = toggle l%d",
            (int)random_between(&random, 0, count - 1));
    fclose(file);
    return text;
}

static void play_briefly(void)
{
    live_play_for(900);
}

static void without_alpha_or_scaling(void)
{
    fake.no_alpha = fake.no_scaling = true;
}

/* Returns whether it used an overlay. With `all` the hardware cannot scale, so the pixels match. */
static bool check_random_scene(const char *scene, uint64_t seed)
{
    struct random random = {~seed};
    struct plane_run run = {.scene = scene, .play = play_briefly};
    run.mode = random_between(&random, 0, 1) ? PLANES_AUTO : PLANES_ALL;
    run.rotation = 90 * random_between(&random, 0, 3);
    run.format = random_between(&random, 0, 3) ? FORMAT_XRGB8888 : FORMAT_RGB565;
    run.prepare = run.mode == PLANES_ALL ? without_alpha_or_scaling : NULL;
    struct recording seen =
        assert_as_in_software(run, run.format == FORMAT_RGB565 ? RGB565_BLEND_ERROR : BLEND_ERROR);
    assert_int_equal(seen.missed, 0);
    assert_true(run.mode == PLANES_ALL || seen.most_planes <= 3);
    return seen.most_planes > 1;
}

static void play_and_dim(void)
{
    live_play_for(1000);
    assert_true(player_do(live.player, "brightness 40%", &(struct error){0}));
    live_step();
    live_play_for(1000);
}

TEST(a_layer_leaves_its_plane_when_the_picture_is_dimmed)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER, .play = play_and_dim}, BLEND_ERROR);
    assert_int_equal(seen.most_planes, 2);
    assert_int_equal(seen.planes, 1);
}

#define SEEDS 40

TEST(random_scenes_of_plain_layers_look_as_in_software)
{
    int with_overlays = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        char *scene = random_plain_scene(seed);
        with_overlays += check_random_scene(scene, seed);
        free(scene);
    }
    assert_true(with_overlays > SEEDS / 2);
}

TEST(random_scenes_of_every_kind_of_layer_look_as_in_software)
{
    static const char folder[] = "../../tests/unit/";
    int with_overlays = 0;
    for (uint64_t seed = 1; seed <= SEEDS / 2; seed++) {
        char *scene = random_layer_scene(seed);
        for (char *at; (at = strstr(scene, folder));)
            memset(at, ' ', strlen(folder));
        with_overlays += check_random_scene(scene, seed);
        free(scene);
    }
    assert_true(with_overlays > 0);
}

TEST(opaque_art_is_exact_at_every_rotation_and_in_both_formats)
{
    for (int i = 0; i < 8; i++) {
        const struct plane_run run = {
            .scene = PHOTO
            "|[sprite s]|image = tile|frames = 0..3|velocity = 130, 70|flip = auto|edge = wrap"
            "|[box label]|size = 30x40|position = 40, 10|color = red -> blue",
            .rotation = i % 4 * 90,
            .format = i / 4};
        assert_int_equal(assert_as_in_software(run, 0).most_planes, 3);
    }
}

static void with_small_buffers(void)
{
    fake.max_side = 200;
}

static void play_long(void)
{
    live_play_for(9000);
}

TEST(a_ticker_of_several_pictures_and_wider_than_any_buffer_takes_one_plane)
{
    for (int rotation = 0; rotation <= 90; rotation += 90) {
        const struct plane_run run = {
            .scene = PHOTO
            "|[text news]|font-size = 28|position = 0, 50|velocity = -4, 0 px/frame|text = "
            "Sphinx of black quartz, judge my vow; pack my box with five dozen liquor jugs. "
            "How vexingly quick daft zebras jump! The five boxing wizards jump quickly.",
            .rotation = rotation,
            .prepare = with_small_buffers,
            .play = play_long};
        struct recording seen = assert_as_in_software(run, BLEND_ERROR);
        assert_int_equal(seen.planes, 2);
        assert_int_equal(seen.plan_changes, 0);
    }
}

TEST(a_panorama_scrolls_on_a_plane_under_a_ticker)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene =
                               PHOTO "|velocity = -3, 0 px/frame|edge = none" TICKER "|edge = none",
                           .play = play_briefly},
        BLEND_ERROR);
    assert_int_equal(seen.most_planes, 3);
}

static void write_band(void)
{
    live_write_file(
        "band.tmx",
        "<map orientation='orthogonal' width='1' height='1' tilewidth='150' tileheight='12'>"
        "<tileset firstgid='1' tilewidth='150' tileheight='12'><image "
        "source='photo.bmp'/></tileset>"
        "<layer width='1' height='1'><data encoding='csv'>1</data></layer></map>");
}

TEST(a_band_that_repeats_and_so_shows_twice_takes_one_plane)
{
    const struct plane_run run = {.scene = PHOTO "|[map band]|file = band.tmx|position = 0, 40"
                                                 "|velocity = -4, 0 px/frame",
                                  .prepare = write_band};
    struct recording seen = assert_as_in_software(run, 0);
    assert_int_equal(seen.planes, 2);
    assert_int_equal(seen.plan_changes, 0);
}

static void show_hud_and_pointer_and_banner(void)
{
    struct error error = {.message = "Broken"};
    live_reply(live_send("hud lag"));
    player_dispatch_input(live.player, &(struct input_report){.pointing = {.kind = POINTER_MOUSE}});
    live_play_for(1000);
    player_show_error(live.player, &error);
    live_play_for(500);
}

TEST(the_hud_the_pointer_and_the_error_banner_stay_in_front)
{
    static const char *const scenes[] = {
        PHOTO "|[sprite s]|image = ball|velocity = 60, 0",
        PHOTO "|[sprite s]|image = ball|position = 0, 45|velocity = 160, 0",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        struct recording seen = assert_as_in_software(
            (struct plane_run){.scene = scenes[i], .play = show_hud_and_pointer_and_banner},
            BLEND_ERROR);
        assert_int_equal(seen.planes, 1);
        assert_int_equal(seen.plan_changes, 1);
    }
}

static void fade_to_another_scene(void)
{
    live_write_file("next.ini", "[scene]\ntransition = fade 300ms\nbackground = red\n"
                                "[text t]\ntext = Next\nvelocity = 50, 0");
    int connection = live_send("scene next.ini");
    live_finish_jobs();
    live_reply(connection);
    live_play_for(800);
}

TEST(a_transition_is_drawn_in_software_and_the_next_scene_has_planes_again)
{
    struct recording seen = assert_as_in_software(
        (struct plane_run){.scene = PHOTO TICKER, .play = fade_to_another_scene}, BLEND_ERROR);
    assert_int_equal(seen.planes, 2);
    assert_int_equal(seen.plan_changes, 2);
}

static void pause_blank_and_replug(void)
{
    live_reply(live_send("pause"));
    live_reply(live_send("blank on"));
    live_play_for(200);
    assert_int_equal(live_report("planes"), 0);
    live_reply(live_send("blank off"));
    live_play_for(200);
    live_plug_in_larger_screen();
    live_play_for(400);
}

TEST(planes_come_back_after_blanking_and_on_another_screen)
{
    struct plane_run run = {.scene = "[scene]|size = 160x96|fit = center" IMAGES
                                     "|[sprite s]|image = tile|position = 60, 40|velocity = 9, 5",
                            .play = pause_blank_and_replug};
    struct recording seen = plane_run_record(&run);
    run.mode = PLANES_OFF;
    struct recording expected = plane_run_record(&run);
    assert_int_equal(seen.planes, 2);
    assert_int_equal(seen.plan_changes, 0);
    assert_memory_equal(seen.frames.items[seen.frames.count - 1].pixels,
                        expected.frames.items[expected.frames.count - 1].pixels,
                        bitmap_bytes((struct size){80, 60}));
    recording_finish(&seen);
    recording_finish(&expected);
}

/* The model of vc4 scales by taking the nearest pixel, so its pictures are those of that filter. */
static void assert_scales_as(const char *scene, const char *expected_scene, int rotation,
                             int planes)
{
    struct recording seen = plane_run_record(
        &(struct plane_run){.scene = scene, .mode = PLANES_ALL, .rotation = rotation});
    struct recording expected = plane_run_record(
        &(struct plane_run){.scene = expected_scene, .mode = PLANES_ALL, .rotation = rotation});
    assert_int_equal(seen.planes, planes);
    assert_int_equal(seen.plan_changes, 0);
    assert_int_equal(expected.most_planes, 1);
    assert_int_equal(seen.frames.count, expected.frames.count);
    for (size_t i = 0; i < seen.frames.count; i++)
        assert_memory_equal(seen.frames.items[i].pixels, expected.frames.items[i].pixels,
                            bitmap_bytes(PLANE_SCREEN));
    recording_finish(&seen);
    recording_finish(&expected);
}

#define CROWD_AND_SPRITE                                                                           \
    IMAGES "|[sprite back]|image = photo|[sprite crowd]|image = tile|frames = 5|count = 20|speed " \
           "= 10..40"                                                                              \
           "|[sprite s]|image = tile|frames = 0|velocity = 50, 30"

TEST(with_all_the_hardware_scales_a_fitted_scene_and_the_layers_over_it)
{
    for (int rotation = 0; rotation < 360; rotation += 90) {
        assert_scales_as("[scene]|size = 60x48" CROWD_AND_SPRITE,
                         "[scene]|size = 60x48|filter = nearest" CROWD_AND_SPRITE, rotation, 2);
        assert_scales_as("[scene]|size = 80x60|fit = cover" IMAGES "|[sprite back]|image = photo",
                         "[scene]|size = 80x60|fit = cover|filter = nearest" IMAGES
                         "|[sprite back]|image = photo",
                         rotation, 1);
    }
}

#define SCALED_SPRITE                                                                              \
    PHOTO "|[sprite s]|image = tile|frames = 0|position = 20, 20|velocity = 1, 0 px/frame|scale "  \
          "= 2"

TEST(with_all_the_hardware_scales_a_layer)
{
    assert_scales_as(SCALED_SPRITE, SCALED_SPRITE "|filter = nearest", 0, 2);
}

#define WALL(keys)                                                                                 \
    "[scene]|size = 7680x4320" keys IMAGES "|[sprite back]|image = photo|position = 7000, 4000"    \
    "|[sprite s]|image = tile|frames = 0|position = 7070, 4030|velocity = 2, 0 px/frame"

TEST(planes_show_a_part_of_a_scene_and_keep_out_of_its_margin)
{
    for (int i = 0; i < 4; i++) {
        const struct plane_run run = {
            .scene = WALL(""), .rotation = i * 90, .format = i % 2, .part = {7101, 4000, 120, 96}};
        assert_int_equal(assert_as_in_software(run, 0).most_planes, 2);
    }
}

TEST(the_hardware_scales_a_part_from_a_picture_of_its_size)
{
    struct plane_run run = {.scene = WALL(""), .mode = PLANES_ALL, .part = {7101, 4010, 80, 48}};
    struct recording seen = plane_run_record(&run);
    run.scene = WALL("|filter = nearest");
    struct recording expected = plane_run_record(&run);
    assert_int_equal(seen.most_planes, 2);
    assert_true(seen.bytes_written < (int64_t)MAX_SURFACES * 2 * 80 * 48 * 4);
    for (size_t i = 0; i < 40; i++)
        assert_memory_equal(seen.frames.items[i].pixels, expected.frames.items[i].pixels,
                            bitmap_bytes(PLANE_SCREEN));
    recording_finish(&seen);
    recording_finish(&expected);
}

TEST(auto_leaves_all_scaling_to_the_renderer)
{
    static const char *const scenes[] = {SCALED_SPRITE, "[scene]|size = 60x48" CROWD_AND_SPRITE};
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_int_equal(
            assert_as_in_software((struct plane_run){.scene = scenes[i]}, 0).test_commits, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_leaves_its_plane_when_the_picture_is_dimmed),
        cmocka_unit_test(random_scenes_of_plain_layers_look_as_in_software),
        cmocka_unit_test(random_scenes_of_every_kind_of_layer_look_as_in_software),
        cmocka_unit_test(opaque_art_is_exact_at_every_rotation_and_in_both_formats),
        cmocka_unit_test(a_ticker_of_several_pictures_and_wider_than_any_buffer_takes_one_plane),
        cmocka_unit_test(a_panorama_scrolls_on_a_plane_under_a_ticker),
        cmocka_unit_test(a_band_that_repeats_and_so_shows_twice_takes_one_plane),
        cmocka_unit_test(the_hud_the_pointer_and_the_error_banner_stay_in_front),
        cmocka_unit_test(a_transition_is_drawn_in_software_and_the_next_scene_has_planes_again),
        cmocka_unit_test(planes_come_back_after_blanking_and_on_another_screen),
        cmocka_unit_test(with_all_the_hardware_scales_a_fitted_scene_and_the_layers_over_it),
        cmocka_unit_test(with_all_the_hardware_scales_a_layer),
        cmocka_unit_test(planes_show_a_part_of_a_scene_and_keep_out_of_its_margin),
        cmocka_unit_test(the_hardware_scales_a_part_from_a_picture_of_its_size),
        cmocka_unit_test(auto_leaves_all_scaling_to_the_renderer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
