/* From a sensor's events to a place in the scene. */
#include "fake_evdev.h"
#include "player/pointer.h"
#include "unit.h"

static struct node *const node = &rig.nodes[0];

static void enable_single_touch(struct node *target)
{
    node_enable(target, EV_KEY, BTN_TOUCH);
    node_enable(target, EV_ABS, ABS_X, ABS_Y);
}

static void start_with_single_touch(void)
{
    enable_single_touch(node);
    node_plug(node);
    rig_start();
}

static void touch(struct node *target, int x, int y, bool down)
{
    node_emit(target, EV_ABS, ABS_X, x);
    node_emit(target, EV_ABS, ABS_Y, y);
    if (down != libevdev_get_event_value(target->evdev, EV_KEY, BTN_TOUCH))
        node_emit(target, EV_KEY, BTN_TOUCH, down);
    node_emit(target, EV_SYN, SYN_REPORT, 0);
}

static void finger(int slot, int axis, int value)
{
    node_emit(node, EV_ABS, ABS_MT_SLOT, slot);
    node_emit(node, EV_ABS, axis, value);
}

static void end_frame(void)
{
    node_emit(node, EV_SYN, SYN_REPORT, 0);
}

static void expect(enum pointing_phase phase, int x_percent, int y_percent)
{
    assert_true(input_next(rig.input, &rig.report));
    assert_false(rig.report.is_key);
    assert_int_equal(rig.report.pointing.phase, phase);
    assert_int_equal(rig.report.pointing.at.x * 100 / SENSOR_SPAN, x_percent);
    assert_int_equal(rig.report.pointing.at.y * 100 / SENSOR_SPAN, y_percent);
}

TEST(a_touch_stays_within_the_range_and_ends_where_it_was_last_down)
{
    start_with_single_touch();
    touch(node, 125, 180, true);
    expect(POINTING_DOWN, 25, 80);
    touch(node, 5, 900, true);
    expect(POINTING_DRAG, 0, 99);
    touch(node, 150, 150, false);
    expect(POINTING_UP, 0, 99);
}

TEST(multitouch_follows_the_first_finger_and_never_jumps_to_the_second)
{
    node_enable(node, EV_ABS, ABS_MT_SLOT, ABS_MT_TRACKING_ID, ABS_MT_POSITION_X,
                ABS_MT_POSITION_Y);
    node_plug(node);
    rig_start();
    for (int slot = 1; slot >= 0; slot--) {
        finger(slot, ABS_MT_TRACKING_ID, slot);
        finger(slot, ABS_MT_POSITION_X, 110 + slot);
        finger(slot, ABS_MT_POSITION_Y, 120 + slot);
        end_frame();
    }
    finger(1, ABS_MT_TRACKING_ID, -1);
    end_frame();
    finger(0, ABS_MT_POSITION_X, 150);
    end_frame();
    finger(1, ABS_MT_TRACKING_ID, 2); /* same position, so the kernel does not resend it */
    end_frame();
    expect(POINTING_DOWN, 11, 21);
    expect(POINTING_UP, 11, 21);
    expect(POINTING_DOWN, 11, 21);
}

TEST(dropped_events_cancel_a_touch_and_begin_none)
{
    start_with_single_touch();
    touch(node, 110, 110, true);
    expect(POINTING_DOWN, 10, 10);
    node_emit(node, EV_SYN, SYN_DROPPED, 0);
    end_frame();
    expect(POINTING_CANCEL, 0, 0);
    touch(node, 120, 120, false);
    rig_expect_no_report();
    node_emit(node, EV_SYN, SYN_DROPPED, 0);
    touch(node, 130, 130, true);
    end_frame();
    rig_expect_no_report();
}

TEST(going_away_or_pulling_the_plug_cancels_a_touch)
{
    start_with_single_touch();
    touch(node, 110, 110, true);
    expect(POINTING_DOWN, 10, 10);
    input_set_away(rig.input, true);
    expect(POINTING_CANCEL, 0, 0);

    libevdev_set_event_value(node->evdev, EV_KEY, BTN_TOUCH, 0);
    input_set_away(rig.input, false);
    touch(node, 110, 110, true);
    expect(POINTING_DOWN, 10, 10);
    node_unplug(node);
    expect(POINTING_CANCEL, 0, 0);
    assert_false(input_next(rig.input, &rig.report));
}

TEST(a_touch_on_another_device_takes_over)
{
    enable_single_touch(&rig.nodes[1]);
    node_plug(&rig.nodes[1]);
    start_with_single_touch();
    touch(node, 110, 110, true);
    expect(POINTING_DOWN, 10, 10);
    touch(&rig.nodes[1], 190, 190, true);
    expect(POINTING_DOWN, 90, 90);
    touch(node, 110, 110, false);
    rig_expect_no_report();
}

TEST(a_touchpad_and_a_motion_sensor_are_left_alone)
{
    for (int i = 0; i < 3; i++) {
        enable_single_touch(&rig.nodes[i]);
        node_plug(&rig.nodes[i]);
    }
    node_enable(&rig.nodes[1], EV_KEY, BTN_TOOL_FINGER, BTN_LEFT);
    libevdev_enable_property(rig.nodes[2].evdev, INPUT_PROP_ACCELEROMETER);
    rig_start();
    assert_true(node->open && !rig.nodes[1].open && !rig.nodes[2].open);
}

static void expect_point(struct point point, int x, int y)
{
    assert_int_equal(point.x, x);
    assert_int_equal(point.y, y);
}

/* Touches the pixel at 100, 0 of an 800x400 panel. */
static struct pointer touched(struct touch_mounting mounting, struct renderer_config *rendering)
{
    const struct pointing pointing = {.kind = POINTER_TOUCH, .at = {SENSOR_SPAN / 8 + 1, 0}};
    struct pointer pointer = {0};
    rendering->output = (struct size){800, 400};
    pointer_update(&pointer, &pointing, mounting, rendering, 0);
    return pointer;
}

TEST(a_touch_is_mounted_and_then_turned_back)
{
    static const struct {
        struct touch_mounting mounting;
        int rotation, x, y;
    } cases[] = {
        {{0}, 0, 100, 0},
        {{0}, 90, 0, 699},
        {{0}, 180, 699, 399},
        {{0}, 270, 399, 100},
        {{.invert_x = true}, 0, 699, 0},
        {{.invert_y = true}, 0, 100, 399},
        {{.swap_xy = true}, 0, 0, 50},
        {{.swap_xy = true, .invert_x = true}, 0, 799, 50},
        {{.invert_x = true}, 90, 0, 100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct renderer_config rendering = {.rotation = cases[i].rotation};
        expect_point(touched(cases[i].mounting, &rendering).at, cases[i].x, cases[i].y);
    }
}

TEST(the_fit_is_undone_and_the_margin_lies_outside_the_scene)
{
    static const struct {
        enum fit fit;
        int x, y;
    } cases[] = {
        {FIT_STRETCH, 12, 0}, {FIT_COVER, 12, 25}, {FIT_CONTAIN, -25, 0}, {FIT_CENTER, -250, -150}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct renderer_config rendering = {.scene = {100, 100}, .fit = cases[i].fit};
        const struct pointer pointer = touched((struct touch_mounting){0}, &rendering);
        expect_point(pointer_in_scene(&pointer, &rendering), cases[i].x, cases[i].y);
    }
}

TEST(a_touch_lands_in_the_part_that_the_screen_shows)
{
    static const struct {
        struct renderer_config rendering;
        int x, y;
    } cases[] = {
        {{.part = {1000, 500, 400, 200}}, 1050, 500},
        {{.part = {1000, 500, 200, 200}}, 1000, 500}, /* from the margin */
        {{.part = {1000, 500, 200, 400}, .rotation = 90}, 1000, 849},
        {{.whole = {1600, 800}, .origin = {800, 400}}, 1125, 500},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct renderer_config rendering = cases[i].rendering;
        rendering.scene = (struct size){2000, 1000};
        const struct pointer pointer = touched((struct touch_mounting){0}, &rendering);
        expect_point(pointer_in_scene(&pointer, &rendering), cases[i].x, cases[i].y);
    }
}

TEST(a_mouse_moves_as_the_viewer_sees_and_its_arrow_goes_after_three_seconds)
{
    const struct renderer_config rendering = {.output = {800, 400}, .rotation = 90};
    const struct pointing pointing = {.kind = POINTER_MOUSE, .motion = {10, -1000}};
    struct pointer pointer = {0};
    pointer_update(&pointer, &pointing, (struct touch_mounting){.swap_xy = true}, &rendering, 5);
    expect_point(pointer.at, 210, 0);
    assert_int_equal(pointer_steady_until(&pointer, 5), 5 + 3 * FLICKS_PER_SECOND);
    assert_int_equal(pointer_steady_until(&pointer, 5 + 3 * FLICKS_PER_SECOND), NEVER);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_touch_stays_within_the_range_and_ends_where_it_was_last_down),
        CASE(multitouch_follows_the_first_finger_and_never_jumps_to_the_second),
        CASE(dropped_events_cancel_a_touch_and_begin_none),
        CASE(going_away_or_pulling_the_plug_cancels_a_touch),
        CASE(a_touch_on_another_device_takes_over),
        CASE(a_touchpad_and_a_motion_sensor_are_left_alone),
        CASE(a_touch_is_mounted_and_then_turned_back),
        CASE(the_fit_is_undone_and_the_margin_lies_outside_the_scene),
        CASE(a_touch_lands_in_the_part_that_the_screen_shows),
        CASE(a_mouse_moves_as_the_viewer_sees_and_its_arrow_goes_after_three_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
