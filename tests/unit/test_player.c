/* The player with the stepped time source, and the HUD. */
#include "unit.h"

#include "allocations.h"
#include "display/memory.h"
#include "player/hud.h"
#include "player/player.h"

static struct scene *load_demo(int sprites)
{
    struct diagnostics diagnostics = {0};
    struct scene_request request = {.screen = {640, 480}, .sprites = sprites};
    struct scene *scene = scene_load(&request, &diagnostics);
    diagnostics_finish(&diagnostics);
    return scene;
}

static bool count_from_second_frame(void *frames, const struct surface *frame, struct error *error)
{
    (void)frame;
    (void)error;
    if (++*(int *)frames == 1)
        allocations_reset();
    return true;
}

static bool play_demo(int sprites, int frames, size_t *allocations)
{
    struct error error;
    int seen = 0;
    struct scene *scene = load_demo(sprites);
    struct player_setup setup = player_setup_default();
    setup.frame_limit = frames;
    setup.output.time_source = &stepped_time_source;
    struct frame_sink sink = {allocations ? count_from_second_frame : NULL, &seen};
    setup.output.display =
        memory_display_create((struct size){640, 480}, (struct ratio){1, 60}, sink, &error);
    struct player *player = NULL;
    if (scene && setup.output.display)
        player = player_create(&setup, scene, &error);
    else
        scene_destroy(scene);
    bool done = player && player_run(player, &error);
    if (allocations)
        *allocations = allocations_count();
    player_destroy(player);
    if (setup.output.display)
        setup.output.display->ops->destroy(setup.output.display);
    return done;
}

TEST(a_steady_frame_allocates_nothing)
{
    for (int sprites = 1; sprites <= 10000; sprites *= 100) {
        size_t allocations = 1;
        assert_true(play_demo(sprites, 100, &allocations));
        assert_int_equal(allocations, 0);
    }
}

TEST(any_allocation_may_fail)
{
    for (size_t n = 1;; n++) {
        allocations_fail_nth(n);
        bool done = play_demo(5, 2, NULL);
        if (!allocations_failed()) {
            assert_true(done && n > 20);
            break;
        }
    }
    allocations_reset();
}

TEST(the_hud_lines_read_as_promised)
{
    char line[HUD_LINE_BYTES];
    struct hud_stats figures = {HUD_LAG, 600, 12, 0, FLICKS_PER_SECOND / 60, ""};
    hud_format(&figures, line);
    assert_string_equal(line, "FPS: 60.0 | Sprites: 12 | Lag: 0");
    figures.mode = HUD_TIME;
    hud_format(&figures, line);
    assert_string_equal(line, "FPS: 60.0 | DT: 16.667ms | Sprites: 12");
}

TEST(the_longest_hud_line_fits_every_screen_and_has_every_glyph)
{
    static const struct size screens[] = {{320, 240}, {640, 480}, {1080, 1920}, {3840, 2160}};
    struct hud_stats figures = {HUD_TIME, 1440, 1000000, 0, FLICKS_PER_SECOND / 10, "12"};
    for (size_t i = 0; i < COUNT_OF(screens); i++) {
        struct hud hud;
        assert_true(hud_init(&hud, screens[i]) && hud_draw(&hud, &figures));
        assert_int_equal(hud.list.batches.count, 2);
        assert_true(hud.font.cell.height * 50 >= screens[i].height);
        for (size_t k = 0; k < hud.list.items.count; k++)
            assert_true(hud.list.items.items[k].x + hud.font.cell.width <= screens[i].width);
        hud_finish(&hud);
    }
    for (const char *at = "FPS:0123456789.|SpritesLagDTmsCount_"; *at; at++)
        assert_int_not_equal(hud_font_glyph(*at), hud_font_glyph(' '));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_hud_lines_read_as_promised),
        cmocka_unit_test(the_longest_hud_line_fits_every_screen_and_has_every_glyph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
