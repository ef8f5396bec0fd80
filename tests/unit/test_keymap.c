/* The default keys: typed counts, repeats, kiosks and barcode scanners. */
#include "unit.h"

#include <linux/input-event-codes.h>
#include <stdio.h>
#include <string.h>

#include "base/monotonic.h"
#include "player/keymap.h"
#include "player/player.h"

#define PERSON_MS 150
#define SCANNER_MS 8

static struct playback *demo;
static struct keymap keymap;
static int64_t now_ns;
static char actions[256]; /* what the presses so far gave, such as "add 1;pause 0;" */

static void start(bool kiosk)
{
    keymap = (struct keymap){.kiosk = kiosk};
    now_ns = 100 * NS_PER_SECOND;
    actions[0] = '\0';
}

static void deliver(struct key_press press, int64_t after_ms)
{
    press.time_ns = now_ns += after_ms * NS_PER_MS;
    struct action_list list = keymap_press(&keymap, demo, press, now_ns);
    for (size_t i = 0; i < list.count; i++)
        snprintf(actions + strlen(actions), sizeof actions - strlen(actions), "%s %d;",
                 list.items[i].type->name, (int)list.items[i].amount);
}

static void press(int code, int64_t after_ms)
{
    deliver((struct key_press){.code = code}, after_ms);
}

/* The first key comes after a second, and the others `gap_ms` apart. */
static void type(const char *text, int64_t gap_ms)
{
    static const char characters[] = "0123456789AHQ- \n";
    static const int codes[] = {KEY_0, KEY_1, KEY_2, KEY_3, KEY_4, KEY_5,     KEY_6,     KEY_7,
                                KEY_8, KEY_9, KEY_A, KEY_H, KEY_Q, KEY_MINUS, KEY_SPACE, KEY_ENTER};
    for (const char *at = text; *at; at++)
        press(codes[strchr(characters, *at) - characters], at == text ? 1000 : gap_ms);
}

TEST(digits_and_enter_set_the_count_and_enter_alone_pauses)
{
    start(false);
    static const int codes[] = {KEY_KP4, KEY_9, KEY_BACKSPACE, KEY_NUMLOCK, KEY_KP2, KEY_0};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        press(codes[i], PERSON_MS);
    assert_string_equal(keymap_typed(&keymap, now_ns), "420");
    assert_string_equal(actions, "");
    press(KEY_KPENTER, PERSON_MS);
    press(KEY_KPENTER, PERSON_MS);
    assert_string_equal(actions, "count 420;pause 0;");

    start(false);
    press(KEY_KP7, PERSON_MS);
    press(KEY_ENTER, 60000);
    assert_string_equal(actions, "pause 0;");
}

static void expect_actions(const int *codes, size_t count, const char *expected)
{
    start(false);
    for (size_t i = 0; i < count; i++)
        press(codes[i], PERSON_MS);
    assert_string_equal(actions, expected);
}

TEST(a_remote_control_types_a_count_and_steers_with_its_arrows)
{
    static const int codes[] = {KEY_NUMERIC_1, KEY_NUMERIC_9, KEY_NUMERIC_0, KEY_OK,  KEY_OK,
                                KEY_UP,        KEY_DOWN,      KEY_RIGHT,     KEY_LEFT};
    expect_actions(codes, COUNT_OF(codes), "count 190;pause 0;add 1;remove 1;double 0;halve 0;");
}

TEST(a_pad_with_joystick_buttons_has_shoulders_start_and_select)
{
    static const int codes[] = {BTN_PINKIE, BTN_TOP2, BTN_BASE4, BTN_TRIGGER, BTN_BASE3};
    expect_actions(codes, COUNT_OF(codes), "double 0;halve 0;pause 0;quit 0;");
}

TEST(a_knob_adds_and_removes_at_any_speed)
{
    start(true);
    for (int i = 0; i < 5; i++)
        press(i < 4 ? KEY_KNOB_UP : KEY_KNOB_DOWN, 1);
    assert_string_equal(actions, "add 1;add 1;add 1;add 1;remove 1;");
}

TEST(enter_resumes_a_paused_scene)
{
    start(false);
    world_set_paused(playback_world(demo), true);
    press(KEY_ENTER, PERSON_MS);
    world_set_paused(playback_world(demo), false);
    assert_string_equal(actions, "resume 0;");
}

TEST(only_plus_and_minus_repeat_and_c_needs_ctrl)
{
    start(false);
    static const int held[] = {KEY_KPPLUS, KEY_MINUS, KEY_KPASTERISK, KEY_SPACE, KEY_5};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        deliver((struct key_press){.code = held[i], .repeat = true}, 10);
        deliver((struct key_press){.code = held[i], .repeat = true}, 10);
    }
    assert_string_equal(keymap_typed(&keymap, now_ns), "");
    press(KEY_C, PERSON_MS);
    deliver((struct key_press){.code = KEY_C, .ctrl = true}, 10);
    assert_string_equal(actions, "add 1;add 1;remove 1;remove 1;quit 0;");
}

TEST(in_a_kiosk_no_default_key_quits_pauses_or_switches_console)
{
    start(true);
    static const int codes[] = {KEY_ESC, KEY_Q, KEY_C, KEY_SPACE, KEY_KPENTER, KEY_KPPLUS};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        deliver((struct key_press){.code = codes[i], .ctrl = true}, PERSON_MS);
    assert_string_equal(actions, "add 1;");
    const struct key_press f2 = {.code = KEY_F2, .ctrl = true, .alt = true};
    assert_int_equal(keymap_console_for(&keymap, f2), 0);
    assert_int_equal(keymap_console_for(&(struct keymap){0}, f2), 2);
}

TEST(a_scanned_code_does_nothing_and_a_person_can_type_after_it)
{
    static const char *const codes[] = {"4006381333931\n", "1234\n", "7\n", "AQ-12 H5\n",
                                        "12-34\n"};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        start(false);
        type(codes[i], SCANNER_MS);
        assert_string_equal(actions, "");
        type("25\n", PERSON_MS);
        assert_string_equal(actions, "count 25;");
    }
}

TEST(a_scanner_that_waits_before_its_enter_is_ignored_too)
{
    start(false);
    type("123456", SCANNER_MS);
    assert_string_equal(keymap_typed(&keymap, now_ns), "");
    press(KEY_ENTER, PERSON_MS);
    assert_string_equal(actions, "");
}

TEST(a_count_of_more_than_seven_digits_is_dropped_at_any_speed)
{
    start(false);
    type("12345678\n", PERSON_MS);
    type("1234567\n", PERSON_MS);
    assert_string_equal(actions, "count 1234567;");
}

TEST(a_keypads_triple_zero_key_and_its_numlock_presses_are_not_a_scanner)
{
    start(false);
    press(KEY_NUMLOCK, PERSON_MS);
    press(KEY_KP2, 1);
    press(KEY_NUMLOCK, 1);
    type("000", SCANNER_MS);
    press(KEY_KPENTER, PERSON_MS);
    assert_string_equal(actions, "count 2000;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(digits_and_enter_set_the_count_and_enter_alone_pauses),
        cmocka_unit_test(a_remote_control_types_a_count_and_steers_with_its_arrows),
        cmocka_unit_test(a_pad_with_joystick_buttons_has_shoulders_start_and_select),
        cmocka_unit_test(a_knob_adds_and_removes_at_any_speed),
        cmocka_unit_test(enter_resumes_a_paused_scene),
        cmocka_unit_test(only_plus_and_minus_repeat_and_c_needs_ctrl),
        cmocka_unit_test(in_a_kiosk_no_default_key_quits_pauses_or_switches_console),
        cmocka_unit_test(a_scanned_code_does_nothing_and_a_person_can_type_after_it),
        cmocka_unit_test(a_scanner_that_waits_before_its_enter_is_ignored_too),
        cmocka_unit_test(a_count_of_more_than_seven_digits_is_dropped_at_any_speed),
        cmocka_unit_test(a_keypads_triple_zero_key_and_its_numlock_presses_are_not_a_scanner),
    };
    struct playback_config config = {.request = player_setup_default().request,
                                     .period_s = {1, 60}};
    config.request.screen = (struct size){640, 480};
    struct error error;
    demo = playback_load(&config, &error);
    int failures = demo ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    playback_destroy(demo);
    return failures;
}
