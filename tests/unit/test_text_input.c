/* [input]: what keys and the actions type, erase and enter do to it. */
#include "unit.h"

#include <linux/input-event-codes.h>
#include <stdio.h>
#include <string.h>

#include "allocations.h"
#include "player/dispatch.h"
#include "player/player.h"
#include "scene/actions.h"
#include "scene_fixture.h"

/* `got` collects each code that is entered, after a dot. */
#define SPRITES "[image ball]\nfile = assets/builtin/ball.png\n[sprite balls]\nimage = ball\n"
#define INPUT SPRITES "[var got]\nvalue = ~\n[input code]\non-enter = set got {got}.{code}\n"

static struct playback *playback;
static struct keymap keymap;
static int64_t now_ns;

static struct world *world(void)
{
    return playback_world(playback);
}

static void start(const char *text)
{
    struct playback_config config = {.request = player_setup_default().request,
                                     .period_s = {1, 60}};
    config.request.screen = (struct size){640, 480};
    config.request.text = (struct bytes){(const uint8_t *)text, strlen(text)};
    struct error error;
    playback_destroy(playback);
    if (!(playback = playback_load(&config, &error)))
        fail_msg("%s", error.message);
    keymap = (struct keymap){0};
}

static const char *value_in(const struct world *in, const struct scene *scene, const char *name)
{
    return provider_text(
        world_provider(in, names_find(&scene->names, NAMES_PROVIDER, name)->index));
}

static const char *value_of(const char *name)
{
    return value_in(world(), playback_scene(playback), name);
}

static void deliver(struct key_press press)
{
    press.time_ns = now_ns += 1000000000;
    assert_true(dispatch_key(playback, &keymap, NULL, press));
}

#define PRESS(...) press_all((const int[]){__VA_ARGS__, 0}, (struct key_press){0})
#define PRESS_WITH(flag, ...)                                                                      \
    press_all((const int[]){__VA_ARGS__, 0}, (struct key_press){.flag = true})

static void press_all(const int *codes, struct key_press press)
{
    while ((press.code = *codes++))
        deliver(press);
}

static void run(const char *text)
{
    struct action action;
    struct error error;
    if (!action_parse(playback_scene(playback), text, FROM_CALLER, &action, &error))
        fail_msg("%s", error.message);
    assert_true(world_run_action(world(), &action));
    action_release(&action);
}

/* The name of the next effect, or "". */
static const char *next_effect(void)
{
    struct effect effect;
    return world_next_effect(world(), &effect) ? effect.action->type->name : "";
}

static void expect_warning(const char *words)
{
    struct effect effect;
    assert_true(world_next_effect(world(), &effect));
    assert_non_null(strstr(effect.text, words));
}

static void advance_to(int seconds)
{
    assert_true(world_advance(world(), seconds * FLICKS_PER_SECOND));
}

TEST(enter_runs_the_actions_and_then_clears_unless_it_is_empty)
{
    start(INPUT);
    PRESS(KEY_KPENTER, KEY_KP0, KEY_NUMLOCK, KEY_0, KEY_KP9, KEY_BACKSPACE, KEY_NUMERIC_7);
    assert_string_equal(value_of("code"), "007");
    PRESS(KEY_KPENTER, KEY_ENTER, KEY_BACKSPACE, KEY_A, KEY_OK);
    assert_string_equal(value_of("got"), "~.007.a");
    assert_string_equal(value_of("code"), "");
}

#define PUNCTUATION                                                                                \
    KEY_MINUS, KEY_EQUAL, KEY_LEFTBRACE, KEY_RIGHTBRACE, KEY_SEMICOLON, KEY_APOSTROPHE, KEY_GRAVE, \
        KEY_BACKSLASH, KEY_COMMA, KEY_DOT, KEY_SPACE, KEY_SLASH
#define DIGITS KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6, KEY_7, KEY_8, KEY_9, KEY_0
#define LETTERS                                                                                    \
    KEY_A, KEY_B, KEY_C, KEY_D, KEY_E, KEY_F, KEY_G, KEY_H, KEY_I, KEY_J, KEY_K, KEY_L, KEY_M,     \
        KEY_N, KEY_O, KEY_P, KEY_Q, KEY_R, KEY_S, KEY_T, KEY_U, KEY_V, KEY_W, KEY_X, KEY_Y, KEY_Z

TEST(keys_type_by_the_us_layout_and_lose_their_default_actions)
{
    start(INPUT "length = 200");
    PRESS(LETTERS, DIGITS, PUNCTUATION);
    PRESS_WITH(shift, LETTERS, DIGITS, PUNCTUATION);
    PRESS(KEY_KP0, KEY_KP1, KEY_KP2, KEY_KP3, KEY_KP4, KEY_KP5, KEY_KP6, KEY_KP7, KEY_KP8, KEY_KP9,
          KEY_KPDOT, KEY_KPPLUS, KEY_KPMINUS, KEY_KPASTERISK, KEY_KPSLASH, KEY_KPCOMMA);
    PRESS_WITH(caps_lock, KEY_Q, KEY_1, KEY_SLASH);
    deliver((struct key_press){.code = KEY_Q, .shift = true, .caps_lock = true});
    assert_string_equal(value_of("code"), "abcdefghijklmnopqrstuvwxyz1234567890-=[];'`\\,. /"
                                          "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()_+{}:\"~|<> ?"
                                          "0123456789.+-*/,Q1/q");
    PRESS(KEY_ENTER, KEY_ENTER);
    assert_string_equal(next_effect(), "");
    assert_int_equal(world_stats(world()).sprites, 1);
    assert_false(world_stats(world()).paused);
}

TEST(held_keys_and_those_with_ctrl_or_alt_do_nothing_but_ctrl_c_and_esc_quit)
{
    start(INPUT);
    PRESS(KEY_5);
    PRESS_WITH(repeat, KEY_5, KEY_KPPLUS, KEY_BACKSPACE, KEY_ENTER);
    PRESS_WITH(ctrl, KEY_Q, KEY_H);
    PRESS_WITH(alt, KEY_KP4);
    assert_string_equal(next_effect(), "");
    assert_int_equal(world_stats(world()).sprites, 1);
    PRESS_WITH(ctrl, KEY_C);
    assert_string_equal(next_effect(), "quit");
    PRESS(KEY_ESC);
    assert_string_equal(next_effect(), "quit");
    assert_string_equal(value_of("code"), "5");
}

TEST(bound_keys_keep_their_actions_and_default_keys_off_leaves_the_input_working)
{
    start(INPUT "[keys]\nkpplus = add 4\nkp2 = none\n[scene]\ndefault-keys = off");
    PRESS(KEY_KP1, KEY_KPPLUS, KEY_KP2, KEY_KP3);
    assert_string_equal(value_of("code"), "13");
    assert_int_equal(world_stats(world()).sprites, 5);
}

TEST(keys_go_to_the_first_input_only)
{
    start(INPUT "[input another]");
    PRESS(KEY_1);
    run("type another 2");
    assert_string_equal(value_of("code"), "1");
    assert_string_equal(value_of("another"), "2");
}

TEST(a_code_that_is_cut_or_has_lost_keys_is_not_entered)
{
    start(INPUT "length = 2");
    PRESS(KEY_1, KEY_2, KEY_3);
    assert_string_equal(value_of("code"), "12");
    PRESS(KEY_ENTER, KEY_4);
    PRESS_WITH(follows_loss, KEY_LEFTSHIFT);
    PRESS(KEY_5, KEY_ENTER, KEY_6, KEY_7, KEY_ENTER);
    assert_string_equal(value_of("got"), "~.67");
    expect_warning("more than 2 characters; raise its length");
    expect_warning("the kernel dropped keys");
    /* Whoever erases has seen what is left. */
    PRESS(KEY_1, KEY_2, KEY_3, KEY_BACKSPACE, KEY_9, KEY_ENTER);
    assert_string_equal(value_of("got"), "~.67.19");
}

TEST(type_and_erase_count_whole_characters)
{
    start(INPUT "length = 4");
    run("type code é語🙂ßx");
    assert_string_equal(value_of("code"), "é語🙂ß");
    run("erase code");
    run("erase code");
    run("type code \" \"");
    run("type code !");
    run("enter code");
    assert_string_equal(value_of("got"), "~.é語 !");
}

TEST(it_clears_after_the_timeout_since_the_last_key_even_in_a_pause)
{
    start(INPUT);
    run("pause");
    PRESS(KEY_1);
    advance_to(9);
    PRESS(KEY_2);
    advance_to(18);
    assert_string_equal(value_of("code"), "12");
    advance_to(19);
    assert_string_equal(value_of("code"), "");
    assert_string_equal(value_of("got"), "~");
    assert_true(world_next_event(world()) == NEVER);

    start(INPUT "timeout = off");
    PRESS(KEY_1);
    advance_to(9999);
    assert_string_equal(value_of("code"), "1");
}

TEST(an_input_that_enters_itself_acts_once)
{
    start(INPUT "on-enter = enter code");
    PRESS(KEY_1, KEY_ENTER);
    assert_string_equal(value_of("got"), "~.1");
}

TEST(inputs_enter_each_other_only_four_deep)
{
#define LINK(name, next) "[input " name "]\non-enter = type " next " 1\non-enter = enter " next "\n"
    start(LINK("a", "b") LINK("b", "c") LINK("c", "d") LINK("d", "code") INPUT);
    PRESS(KEY_1, KEY_ENTER);
    expect_warning("4 inputs have entered each other");
    run("type b 1");
    run("enter b");
    assert_string_equal(value_of("got"), "~.1");
}

TEST(typing_allocates_nothing)
{
    start("[input code]");
    allocations_reset();
    PRESS(LETTERS, KEY_BACKSPACE, KEY_ENTER);
    assert_int_equal(allocations_count(), 0);
}

TEST(a_resize_keeps_what_is_typed_and_its_timeout)
{
    const char *text = "[input code]|length = 3";
    struct scene_fixture it = {0};
    scene_fixture_restart(&it, text, 0);
    scene_fixture_do(&it, "type code 12");
    scene_fixture_resize(&it, text, (struct size){90, 90});
    scene_fixture_do(&it, "type code 34");
    scene_fixture_resize(&it, text, (struct size){80, 80});
    assert_string_equal(value_in(it.world, it.scene, "code"), "123");
    assert_true(world_next_event(it.world) == 10 * FLICKS_PER_SECOND);
    scene_fixture_finish(&it);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enter_runs_the_actions_and_then_clears_unless_it_is_empty),
        cmocka_unit_test(keys_type_by_the_us_layout_and_lose_their_default_actions),
        cmocka_unit_test(held_keys_and_those_with_ctrl_or_alt_do_nothing_but_ctrl_c_and_esc_quit),
        cmocka_unit_test(
            bound_keys_keep_their_actions_and_default_keys_off_leaves_the_input_working),
        cmocka_unit_test(keys_go_to_the_first_input_only),
        cmocka_unit_test(a_code_that_is_cut_or_has_lost_keys_is_not_entered),
        cmocka_unit_test(type_and_erase_count_whole_characters),
        cmocka_unit_test(it_clears_after_the_timeout_since_the_last_key_even_in_a_pause),
        cmocka_unit_test(an_input_that_enters_itself_acts_once),
        cmocka_unit_test(inputs_enter_each_other_only_four_deep),
        cmocka_unit_test(typing_allocates_nothing),
        cmocka_unit_test(a_resize_keeps_what_is_typed_and_its_timeout),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    playback_destroy(playback);
    return failures;
}
