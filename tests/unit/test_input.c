/* Keys, gamepads and hot-plug. */
#include <dirent.h>
#include <malloc.h>
#include <poll.h>
#include <sys/stat.h>

#include "fake_evdev.h"
#include "unit.h"

static struct node *const node = &rig.nodes[0], *const second = &rig.nodes[1];

static void plug_keyboard(void)
{
    node_enable(node, EV_KEY, KEY_ESC, KEY_POWER, KEY_KPPLUS, KEY_RIGHTCTRL, KEY_ENTER, KEY_A,
                KEY_C, KEY_H, KEY_Q);
    node_plug(node);
}

static void start_with_gamepad(void)
{
    node_enable(node, EV_KEY, BTN_SOUTH, BTN_DPAD_UP, KEY_BACK, BTN_BACK);
    node_enable(node, EV_ABS, ABS_HAT0X, ABS_HAT0Y);
    node_plug(node);
    rig_start();
}

static void start_with_keypads(const char *address, const char *second_address)
{
    libevdev_set_phys(node->evdev, address);
    libevdev_set_phys(second->evdev, second_address);
    for (int i = 0; i < 2; i++) {
        node_enable(&rig.nodes[i], EV_KEY, KEY_KP1);
        node_plug(&rig.nodes[i]);
    }
    rig_start();
}

static bool wakes_within(int timeout_ms)
{
    return poll(&(struct pollfd){.fd = input_fd(rig.input), .events = POLLIN}, 1, timeout_ms) == 1;
}

static int count_reports(void)
{
    int count = 0;
    while (input_next(rig.input, &rig.report))
        count++;
    return count;
}

/* Three presses, each held until it repeats, on both nodes 8 ms apart. */
static int count_doubled_presses(void)
{
    for (int i = 0; i < 3 * 2; i++) {
        node_emit(&rig.nodes[i % 2], EV_KEY, KEY_KP1, 1);
        node_emit(&rig.nodes[i % 2], EV_KEY, KEY_KP1, 2);
        node_emit(&rig.nodes[i % 2], EV_KEY, KEY_KP1, 0);
        rig.now_ms += i % 2 ? 100 : 8;
    }
    return count_reports();
}

static int count_descriptors(void)
{
    int count = 0;
    DIR *directory = opendir("/proc/self/fd");
    while (directory && readdir(directory))
        count++;
    assert_true(directory && closedir(directory) == 0);
    return count;
}

TEST(a_held_key_presses_once_and_then_repeats)
{
    plug_keyboard();
    rig_start();
    assert_true(node->grabbed && input_has_keyboard(rig.input));
    node_emit(node, EV_KEY, KEY_KPPLUS, 1);
    node_emit(node, EV_KEY, KEY_KPPLUS, 2);
    node_emit(node, EV_KEY, KEY_KPPLUS, 0);
    rig_expect_press(KEY_KPPLUS, false);
    rig_expect_press(KEY_KPPLUS, true);
    rig_expect_no_report();
}

TEST(a_press_carries_the_modifiers_of_its_moment)
{
    plug_keyboard();
    rig_start();
    node_emit(node, EV_KEY, KEY_RIGHTCTRL, 1);
    node_emit(node, EV_KEY, KEY_C, 1);
    node_emit(node, EV_KEY, KEY_RIGHTCTRL, 0);
    rig_expect_press(KEY_RIGHTCTRL, false);
    rig_expect_press(KEY_C, false);
    assert_true(rig.report.press.ctrl && !rig.report.press.alt && !rig.report.press.shift);
}

TEST(the_enter_that_started_us_delays_the_grab_and_presses_nothing)
{
    plug_keyboard();
    libevdev_set_event_value(node->evdev, EV_KEY, KEY_ENTER, 1);
    rig_start();
    node_emit(node, EV_KEY, KEY_ENTER, 2);
    rig_expect_no_report();
    assert_false(node->grabbed);
    node_emit(node, EV_KEY, KEY_ENTER, 0);
    rig_expect_no_report();
    assert_true(node->grabbed);
}

TEST(keyboards_come_and_go_with_their_directory)
{
    rig_start();
    for (int round = 0; round < 3; round++) {
        assert_false(input_has_keyboard(rig.input));
        plug_keyboard();
        rig_expect_no_report();
        assert_true(node->grabbed && input_has_keyboard(rig.input));
        node_unplug(node);
        rig_expect_no_report();
    }
}

TEST(a_device_that_fails_is_dropped)
{
    plug_keyboard();
    rig_start();
    node->unplugged = true;
    node_emit(node, EV_KEY, KEY_A, 1);
    rig_expect_no_report();
    assert_false(node->open || input_has_keyboard(rig.input));
}

TEST(a_node_is_read_once_its_permissions_allow)
{
    node->denied = true;
    plug_keyboard();
    rig_start();
    assert_false(input_has_keyboard(rig.input));
    node->denied = false;
    chmod(node->path, 0660);
    rig_expect_no_report();
    assert_true(input_has_keyboard(rig.input));
}

TEST(dropped_events_make_no_presses)
{
    plug_keyboard();
    rig_start();
    node_emit(node, EV_SYN, SYN_DROPPED, 0);
    node_emit(node, EV_KEY, KEY_Q, 1);
    node_emit(node, EV_SYN, SYN_REPORT, 0);
    node_emit(node, EV_KEY, KEY_H, 1);
    rig_expect_press(KEY_H, false);
}

static struct key_press stroke(struct node *target, int code)
{
    node_emit(target, EV_KEY, code, 1);
    node_emit(target, EV_KEY, code, 0);
    rig_expect_press(code, false);
    return rig.report.press;
}

TEST(only_the_first_press_after_dropped_events_says_so)
{
    plug_keyboard();
    rig_start();
    assert_false(stroke(node, KEY_H).follows_loss);
    node_emit(node, EV_SYN, SYN_DROPPED, 0);
    node_emit(node, EV_SYN, SYN_REPORT, 0);
    assert_true(stroke(node, KEY_H).follows_loss);
    assert_false(stroke(node, KEY_H).follows_loss);
}

TEST(caps_lock_holds_only_for_its_own_device)
{
    node_enable(node, EV_KEY, KEY_CAPSLOCK);
    node_enable(second, EV_KEY, KEY_ESC, KEY_Q);
    node_plug(second);
    plug_keyboard();
    rig_start();
    stroke(node, KEY_CAPSLOCK);
    assert_true(stroke(node, KEY_H).caps_lock);
    assert_false(stroke(second, KEY_Q).caps_lock);
    stroke(node, KEY_CAPSLOCK);
    assert_false(stroke(node, KEY_H).caps_lock);
}

TEST(a_power_button_is_left_alone)
{
    node_enable(node, EV_KEY, KEY_SLEEP, KEY_POWER);
    node_plug(node);
    rig_start();
    assert_false(node->open);
}

TEST(a_remote_with_a_power_key_is_read_but_not_grabbed)
{
    node_enable(node, EV_KEY, KEY_ENTER, KEY_POWER);
    node_plug(node);
    rig_start();
    assert_true(node->open && !node->grabbed);
}

TEST(a_keypad_that_cannot_quit_is_no_keyboard)
{
    node_enable(node, EV_KEY, KEY_KPPLUS);
    node_plug(node);
    rig_start();
    assert_true(node->grabbed && !input_has_keyboard(rig.input));
}

TEST(a_keyboard_that_another_program_grabbed_does_not_count)
{
    node->busy = true;
    plug_keyboard();
    rig_start();
    assert_false(input_has_keyboard(rig.input));
}

TEST(the_key_that_quits_is_followed_until_it_is_up)
{
    plug_keyboard();
    rig_start();
    node_emit(node, EV_KEY, KEY_Q, 1);
    rig_expect_press(KEY_Q, false);
    node_emit(node, EV_KEY, KEY_Q, 0);
    input_destroy(rig.input);
    rig.input = NULL;
    assert_int_equal(libevdev_get_event_value(node->evdev, EV_KEY, KEY_Q), 0);
}

TEST(a_hat_presses_the_buttons_of_a_dpad)
{
    static const int turns[][3] = {{ABS_HAT0Y, -1, BTN_DPAD_UP},
                                   {ABS_HAT0Y, 1, BTN_DPAD_DOWN},
                                   {ABS_HAT0X, -1, BTN_DPAD_LEFT},
                                   {ABS_HAT0X, 1, BTN_DPAD_RIGHT}};
    start_with_gamepad();
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        node_emit(node, EV_ABS, turns[i][0], turns[i][1]);
        rig_expect_press(turns[i][2], false);
    }
}

TEST(a_dpad_that_is_both_hat_and_buttons_presses_once)
{
    start_with_gamepad();
    node_emit(node, EV_ABS, ABS_HAT0Y, -1);
    node_emit(node, EV_KEY, BTN_DPAD_UP, 1);
    assert_int_equal(count_reports(), 1);
}

TEST(a_dpad_repeats_while_it_is_held_and_then_wakes_nobody)
{
    start_with_gamepad();
    node_emit(node, EV_KEY, BTN_DPAD_UP, 1);
    rig_expect_press(BTN_DPAD_UP, false);
    for (int i = 0; i < 2; i++) {
        assert_true(wakes_within(10000));
        rig_expect_press(BTN_DPAD_UP, true);
    }
    node_emit(node, EV_KEY, BTN_DPAD_UP, 0);
    rig_expect_no_report();
    assert_false(wakes_within(100));
}

TEST(a_dpad_whose_release_was_dropped_does_not_repeat)
{
    start_with_gamepad();
    node_emit(node, EV_ABS, ABS_HAT0Y, -1);
    rig_expect_press(BTN_DPAD_UP, false);
    node_emit(node, EV_SYN, SYN_DROPPED, 0);
    node_emit(node, EV_ABS, ABS_HAT0Y, 1);
    node_emit(node, EV_SYN, SYN_REPORT, 0);
    rig_expect_no_report();
    assert_false(wakes_within(500));
}

TEST(a_gamepad_pulled_out_does_not_repeat)
{
    start_with_gamepad();
    node_emit(node, EV_ABS, ABS_HAT0Y, -1);
    rig_expect_press(BTN_DPAD_UP, false);
    node_unplug(node);
    rig_expect_no_report();
    assert_false(wakes_within(500));
}

TEST(back_is_select_on_a_gamepad_only)
{
    node_enable(second, EV_KEY, KEY_ESC, KEY_BACK);
    node_plug(second);
    start_with_gamepad();
    node_emit(node, EV_KEY, KEY_BACK, 1);
    node_emit(node, EV_KEY, KEY_BACK, 0);
    node_emit(node, EV_KEY, BTN_BACK, 1);
    rig_expect_press(BTN_SELECT, false);
    rig_expect_press(BTN_SELECT, false);
    node_emit(second, EV_KEY, KEY_BACK, 1);
    rig_expect_press(KEY_BACK, false);
}

TEST(two_nodes_of_one_keypad_act_once)
{
    start_with_keypads("usb-1.2/input0", "usb-1.2/input1");
    assert_int_equal(count_doubled_presses(), 3 * 2);
}

TEST(two_keypads_of_one_make_both_act)
{
    start_with_keypads("usb-1.2/input0", "usb-1.2.1/input0");
    assert_int_equal(count_doubled_presses(), 2 * 3 * 2);
}

TEST(two_keypads_on_one_bluetooth_adapter_both_act)
{
    libevdev_set_uniq(node->evdev, "00:00:00:00:00:01");
    libevdev_set_uniq(second->evdev, "00:00:00:00:00:02");
    start_with_keypads("00:00:00:00:00:aa", "00:00:00:00:00:aa");
    assert_int_equal(count_doubled_presses(), 2 * 3 * 2);
}

TEST(after_a_switch_the_console_sees_ctrl_come_up_before_the_grab)
{
    plug_keyboard();
    rig_start();
    input_set_away(rig.input, true);
    chmod(node->path, 0660);
    rig_expect_no_report();
    assert_false(node->open);

    libevdev_set_event_value(node->evdev, EV_KEY, KEY_RIGHTCTRL, 1);
    input_set_away(rig.input, false);
    assert_int_equal(count_reports(), 0);
    assert_true(node->open && !node->grabbed);
    node_emit(node, EV_KEY, KEY_RIGHTCTRL, 0);
    rig_expect_no_report();
    assert_true(node->grabbed);
}

TEST(hundreds_of_replugs_cost_no_descriptor_and_no_memory)
{
    rig_start();
    int descriptors = 0;
    size_t bytes = 0;
    for (int round = 0; round < 300; round++) {
        plug_keyboard();
        rig_expect_no_report();
        assert_true(node->grabbed);
        node_unplug(node);
        rig_expect_no_report();
        if (round == 10) {
            descriptors = count_descriptors();
            bytes = mallinfo2().uordblks;
        }
    }
    assert_int_equal(count_descriptors(), descriptors);
    assert_int_equal(mallinfo2().uordblks, bytes);
}

TEST(every_name_that_is_printed_finds_its_key)
{
    char name[KEY_NAME_BYTES];
    struct error error;
    for (int code = KEY_ESC, found; code < KEY_CODE_COUNT; code++) {
        if (input_name_key(code, name)) {
            assert_true(input_find_key(name, &found, &error));
            assert_int_equal(found, code);
        }
    }
    assert_true(input_name_key(KEY_KP7, name));
    assert_string_equal(name, "kp7");
    assert_true(input_name_key(KEY_KNOB_DOWN, name));
    assert_string_equal(name, "knob_down");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_held_key_presses_once_and_then_repeats),
        CASE(a_press_carries_the_modifiers_of_its_moment),
        CASE(the_enter_that_started_us_delays_the_grab_and_presses_nothing),
        CASE(keyboards_come_and_go_with_their_directory),
        CASE(a_device_that_fails_is_dropped),
        CASE(a_node_is_read_once_its_permissions_allow),
        CASE(dropped_events_make_no_presses),
        CASE(only_the_first_press_after_dropped_events_says_so),
        CASE(caps_lock_holds_only_for_its_own_device),
        CASE(a_power_button_is_left_alone),
        CASE(a_remote_with_a_power_key_is_read_but_not_grabbed),
        CASE(a_keypad_that_cannot_quit_is_no_keyboard),
        CASE(a_keyboard_that_another_program_grabbed_does_not_count),
        CASE(the_key_that_quits_is_followed_until_it_is_up),
        CASE(a_hat_presses_the_buttons_of_a_dpad),
        CASE(a_dpad_that_is_both_hat_and_buttons_presses_once),
        CASE(a_dpad_repeats_while_it_is_held_and_then_wakes_nobody),
        CASE(a_dpad_whose_release_was_dropped_does_not_repeat),
        CASE(a_gamepad_pulled_out_does_not_repeat),
        CASE(back_is_select_on_a_gamepad_only),
        CASE(two_nodes_of_one_keypad_act_once),
        CASE(two_keypads_of_one_make_both_act),
        CASE(two_keypads_on_one_bluetooth_adapter_both_act),
        CASE(after_a_switch_the_console_sees_ctrl_come_up_before_the_grab),
        CASE(hundreds_of_replugs_cost_no_descriptor_and_no_memory),
        CASE(every_name_that_is_printed_finds_its_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
