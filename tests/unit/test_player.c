#include "unit.h"

#include <linux/input-event-codes.h>

#include "allocations.h"
#include "base/monotonic.h"
#include "display/memory.h"
#include "player/hud.h"
#include "player/keymap.h"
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
    struct player_setup setup = {
        .stop_fd = -1, .reload_fd = -1, .hud = -1, .frame_limit = frames, .duration = NEVER};
    struct frame_sink sink = {allocations ? count_from_second_frame : NULL, &seen};
    setup.display =
        memory_display_create((struct size){640, 480}, (struct ratio){1, 60}, sink, &error);
    struct player *player = NULL;
    if (scene && setup.display)
        player = player_create(&setup, scene, &error);
    else
        scene_destroy(scene);
    bool done = player && player_run(player, &error);
    if (allocations)
        *allocations = allocations_count();
    player_destroy(player);
    if (setup.display)
        setup.display->ops->destroy(setup.display);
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

static struct action_list press(struct keymap *keymap, const struct scene *scene, int code,
                                int64_t at_s)
{
    return keymap_press(keymap, scene, false, (struct key_press){.code = code},
                        at_s * NS_PER_SECOND);
}

TEST(digits_and_enter_set_the_count_and_enter_alone_pauses)
{
    struct scene *scene = load_demo(-1);
    struct keymap keymap = {0};
    static const int codes[] = {KEY_KP4, KEY_9, KEY_BACKSPACE, KEY_NUMLOCK, KEY_KP2, KEY_0};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        assert_int_equal(press(&keymap, scene, codes[i], 0).count, 0);
    assert_string_equal(keymap_typed(&keymap, 0), "420");
    const struct action *action = press(&keymap, scene, KEY_KPENTER, 0).items;
    assert_true(action->kind == ACTION_COUNT && action->amount == 420);
    assert_int_equal(press(&keymap, scene, KEY_KPENTER, 0).items->kind, ACTION_PAUSE_OR_RESUME);

    press(&keymap, scene, KEY_KP7, 0);
    assert_int_equal(press(&keymap, scene, KEY_ENTER, 60).items->kind, ACTION_PAUSE_OR_RESUME);
    scene_destroy(scene);
}

TEST(only_plus_and_minus_repeat_and_c_needs_ctrl)
{
    struct scene *scene = load_demo(-1);
    static const struct {
        struct key_press press;
        size_t actions;
    } cases[] = {
        {{.code = KEY_KPPLUS, .repeat = true}, 1},
        {{.code = KEY_MINUS, .repeat = true}, 1},
        {{.code = KEY_KPASTERISK, .repeat = true}, 0},
        {{.code = KEY_SPACE, .repeat = true}, 0},
        {{.code = KEY_C}, 0},
        {{.code = KEY_C, .ctrl = true}, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(keymap_press(&(struct keymap){0}, scene, false, cases[i].press, 0).count,
                         cases[i].actions);
    scene_destroy(scene);
}

TEST(in_a_kiosk_no_default_key_quits_or_pauses)
{
    struct scene *scene = load_demo(-1);
    static const int codes[] = {KEY_ESC, KEY_Q, KEY_C, KEY_SPACE, KEY_KPENTER, KEY_KPPLUS};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        struct key_press press = {.code = codes[i], .ctrl = true};
        assert_int_equal(keymap_press(&(struct keymap){0}, scene, true, press, 0).count,
                         codes[i] == KEY_KPPLUS);
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(the_hud_lines_read_as_promised),
        cmocka_unit_test(the_longest_hud_line_fits_every_screen_and_has_every_glyph),
        cmocka_unit_test(digits_and_enter_set_the_count_and_enter_alone_pauses),
        cmocka_unit_test(only_plus_and_minus_repeat_and_c_needs_ctrl),
        cmocka_unit_test(in_a_kiosk_no_default_key_quits_or_pauses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
