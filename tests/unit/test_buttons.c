/* GPIO buttons, rotary knobs, and gamepads whose D-pad is a pair of axes. */
#include "fake_evdev.h"
#include "unit.h"

static struct node *const node = &rig.nodes[0];

static void start(void)
{
    node_plug(node);
    rig_start();
}

static void enable_axis(int axis, int maximum, int value)
{
    const struct input_absinfo range = {.maximum = maximum, .value = value};
    assert_int_equal(libevdev_enable_event_code(node->evdev, EV_ABS, axis, &range), 0);
}

/* Expects exactly `count` presses of `code` from one event. */
static void expect_presses(int type, int axis, int value, int code, int count)
{
    node_emit(node, type, axis, value);
    node_emit(node, EV_SYN, SYN_REPORT, 0);
    for (int i = 0; i < count; i++)
        rig_expect_press(code, false);
    while (input_next(rig.input, &rig.report))
        assert_true(rig.report.press.repeat); /* a held D-pad, if the machine is slow */
}

TEST(a_device_with_any_one_key_is_read_unless_that_is_a_power_key)
{
    rig_start();
    for (int code = KEY_ESC; code < KEY_MAX; code++) {
        const bool is_power = code == KEY_POWER || code == KEY_POWER2 || code == KEY_SLEEP ||
                              code == KEY_SUSPEND || code == KEY_WAKEUP;
        node_enable(node, EV_KEY, code);
        node_plug(node);
        rig_expect_no_report();
        assert_int_equal(node->open, !is_power);
        if (!is_power) {
            expect_presses(EV_KEY, code, 1, code, 1);
            expect_presses(EV_KEY, code, 0, 0, 0);
        }
        node_unplug(node);
        rig_expect_no_report();
        libevdev_disable_event_code(node->evdev, EV_KEY, code);
    }
}

TEST(media_keys_are_read_but_still_reach_the_system)
{
    node_enable(node, EV_KEY, KEY_VOLUMEUP, KEY_NEXTSONG);
    start();
    assert_true(node->open && !node->grabbed);
}

TEST(a_lid_switch_and_devices_with_a_sensor_axis_are_left_alone)
{
    node_enable(&rig.nodes[0], EV_SW, SW_LID);
    node_enable(&rig.nodes[1], EV_ABS, ABS_MISC);
    node_enable(&rig.nodes[2], EV_ABS, ABS_DISTANCE);
    for (int i = 0; i < 3; i++)
        node_plug(&rig.nodes[i]);
    rig_start();
    assert_false(rig.nodes[0].open || rig.nodes[1].open || rig.nodes[2].open);
}

TEST(a_relative_knob_presses_once_for_each_step_and_its_button_works)
{
    node_enable(node, EV_REL, REL_X);
    node_enable(node, EV_KEY, BTN_0);
    start();
    expect_presses(EV_REL, REL_X, 1, KEY_KNOB_UP, 1);
    expect_presses(EV_REL, REL_X, 1, KEY_KNOB_UP, 1);
    expect_presses(EV_REL, REL_X, -3, KEY_KNOB_DOWN, 3);
    expect_presses(EV_REL, REL_X, INT32_MIN, KEY_KNOB_DOWN, 32);
    expect_presses(EV_KEY, BTN_0, 1, BTN_0, 1);
}

/* The kernel's rotary encoder declares 0 to 24 for 24 steps. With rollover it goes from 23 to 0. */
TEST(an_absolute_knob_counts_from_where_it_stands_to_either_end)
{
    enable_axis(ABS_X, 24, 22);
    start();
    for (int position = 23; position <= 24; position++)
        expect_presses(EV_ABS, ABS_X, position, KEY_KNOB_UP, 1);
    for (int position = 23; position >= 0; position--)
        expect_presses(EV_ABS, ABS_X, position, KEY_KNOB_DOWN, 1);
}

TEST(an_absolute_knob_that_rolls_over_keeps_its_direction)
{
    enable_axis(ABS_Y, 24, 0);
    start();
    for (int step = 1; step <= 50; step++)
        expect_presses(EV_ABS, ABS_Y, step % 24, KEY_KNOB_UP, 1);
    for (int step = 49; step >= 0; step--)
        expect_presses(EV_ABS, ABS_Y, step % 24, KEY_KNOB_DOWN, 1);
}

TEST(steps_that_the_kernel_dropped_press_nothing)
{
    enable_axis(ABS_X, 24, 0);
    start();
    node_emit(node, EV_SYN, SYN_DROPPED, 0);
    expect_presses(EV_ABS, ABS_X, 9, 0, 0);
    expect_presses(EV_ABS, ABS_X, 8, KEY_KNOB_DOWN, 1);
}

static void start_with_stick(int button)
{
    node_enable(node, EV_KEY, button);
    enable_axis(ABS_X, 255, 127);
    enable_axis(ABS_Y, 255, 127);
    start();
}

TEST(a_pad_without_a_hat_has_its_dpad_on_x_and_y)
{
    start_with_stick(BTN_TRIGGER);
    expect_presses(EV_ABS, ABS_Y, 0, BTN_DPAD_UP, 1);
    expect_presses(EV_ABS, ABS_Y, 127, 0, 0);
    expect_presses(EV_ABS, ABS_Y, 0, BTN_DPAD_UP, 1);
    expect_presses(EV_ABS, ABS_Y, 255, BTN_DPAD_DOWN, 1);
    expect_presses(EV_ABS, ABS_X, 0, BTN_DPAD_LEFT, 1);
    expect_presses(EV_ABS, ABS_X, 255, BTN_DPAD_RIGHT, 1);
}

TEST(a_stick_that_jitters_at_the_threshold_presses_once)
{
    start_with_stick(BTN_SOUTH);
    expect_presses(EV_ABS, ABS_X, 188, 0, 0);
    expect_presses(EV_ABS, ABS_X, 194, BTN_DPAD_RIGHT, 1);
    expect_presses(EV_ABS, ABS_X, 188, 0, 0);
    expect_presses(EV_ABS, ABS_X, 194, 0, 0);
    expect_presses(EV_ABS, ABS_X, 150, 0, 0);
    expect_presses(EV_ABS, ABS_X, 194, BTN_DPAD_RIGHT, 1);
}

TEST(an_arcade_stick_that_declares_an_unused_hat_has_a_dpad_too)
{
    node_enable(node, EV_ABS, ABS_HAT0X, ABS_HAT0Y);
    start_with_stick(BTN_TRIGGER);
    expect_presses(EV_ABS, ABS_Y, 0, BTN_DPAD_UP, 1);
}

TEST(the_stick_of_a_gamepad_with_a_real_dpad_does_nothing)
{
    node_enable(node, EV_ABS, ABS_HAT0X, ABS_HAT0Y);
    start_with_stick(BTN_SOUTH);
    expect_presses(EV_ABS, ABS_Y, 0, 0, 0);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_device_with_any_one_key_is_read_unless_that_is_a_power_key),
        CASE(media_keys_are_read_but_still_reach_the_system),
        CASE(a_lid_switch_and_devices_with_a_sensor_axis_are_left_alone),
        CASE(a_relative_knob_presses_once_for_each_step_and_its_button_works),
        CASE(an_absolute_knob_counts_from_where_it_stands_to_either_end),
        CASE(an_absolute_knob_that_rolls_over_keeps_its_direction),
        CASE(steps_that_the_kernel_dropped_press_nothing),
        CASE(a_pad_without_a_hat_has_its_dpad_on_x_and_y),
        CASE(a_stick_that_jitters_at_the_threshold_presses_once),
        CASE(an_arcade_stick_that_declares_an_unused_hat_has_a_dpad_too),
        CASE(the_stick_of_a_gamepad_with_a_real_dpad_does_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
