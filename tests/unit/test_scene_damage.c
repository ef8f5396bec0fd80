/* What the renderer repaints as the layers of a scene file change. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/world.h"
#include "random_scene.h"
#include "render_fixture.h"
#include "scene_pixels.h"
#include "unit.h"

#define SCENE_SIZE ((struct size){640, 480})

/* A small layer, with a large sprite, a button and a text in front of it. It blinks once a second.
 */
static const char scene_format[] =
    "[scene]\nsize = 640x480\n"
    "[image small]\nfile = assets/builtin/ball.png\nsize = 32x32\n"
    "[image large]\nfile = assets/builtin/ball.png\nsize = 480x480\n"
    "%s\n"
    "[sprite large]\nimage = large\n"
    "[button front]\ntext = Front\nsize = 300x200\nanchor = center\ndo = add\n"
    "[text title]\ntext = Title\nfont-size = 150\nanchor = bottom\n"
    "[timer blink]\nevery = 1s\ndo = toggle small\n";

static void check_blinking(const char *small_layer)
{
    char text[1024];
    snprintf(text, sizeof text, scene_format, small_layer);
    struct scene_request request = {
        .text = {(const uint8_t *)text, strlen(text)}, .screen = SCENE_SIZE, .sprites = -1};
    struct error error;
    struct scene *scene = scene_open(&request, &error);
    if (!scene)
        fail_msg("%s", error.message);
    struct world *world = world_create(&scene->plan, (struct ratio){1, 60});
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(SCENE_SIZE), 0);
    for (int second = 0; second < 4; second++) {
        assert_true(world_advance(world, second * FLICKS_PER_SECOND));
        assert_true(world_draw(world, &fixture.scene));
        uint64_t bytes = fixture_draw(&fixture, 0);
        if (second > 0)
            assert_in_range(bytes, 1, 64 * 64 * sizeof(color));
    }
    fixture_finish(&fixture);
    world_destroy(world);
    scene_destroy(scene);
}

TEST(a_layer_that_is_hidden_or_shown_does_not_repaint_those_in_front)
{
    check_blinking("[sprite small]\nimage = small");
    check_blinking("[sprite small]\nimage = small\nvelocity = 1, 0");
    check_blinking("[button small]\ntext = i\nsize = 40x40\ndo = add");
    check_blinking("[text small]\ntext = i\nfont-size = 20");
    check_blinking("[container small]\nangle = 9\nopacity = 50%\n"
                   "[sprite child]\nimage = small\nanchor = center\nparent = small");
}

TEST(random_layers_drawn_with_damage_equal_the_same_drawn_whole)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        char *text = random_layer_scene(seed);
        struct scene_fixture it;
        struct render_fixture fixture;
        scene_fixture_init(&it, text, 60);
        struct renderer_config config = unscaled(RANDOM_SCENE_SIZE);
        config.rotation = seed % 4 * 90;
        config.output = size_rotated(config.output, config.rotation);
        fixture_init_format(&fixture, config, 0, seed % 3 ? FORMAT_XRGB8888 : FORMAT_RGB565);
        for (int frame = 0; frame < 24; frame++) {
            assert_true(world_advance(it.world, 70 * FLICKS_PER_MS * frame));
            assert_true(world_draw(it.world, &fixture.scene));
            fixture_draw(&fixture, frame % 2);
            struct bitmap whole =
                fixture_as_stored(&fixture, pixels_of_list(&fixture.scene, RANDOM_SCENE_SIZE));
            fixture_assert_surface(&fixture, frame % 2, &whole);
            free(whole.pixels);
        }
        fixture_finish(&fixture);
        scene_fixture_finish(&it);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_layer_that_is_hidden_or_shown_does_not_repaint_those_in_front),
        cmocka_unit_test(random_layers_drawn_with_damage_equal_the_same_drawn_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
