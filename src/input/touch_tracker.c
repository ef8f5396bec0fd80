#include "input/touch_tracker.h"

static bool has_key(const struct libevdev *evdev, int code)
{
    return libevdev_has_event_code(evdev, EV_KEY, code);
}

static bool has_range(const struct libevdev *evdev, int axis)
{
    const struct input_absinfo *range = libevdev_get_abs_info(evdev, axis);
    return range && range->maximum > range->minimum;
}

static bool has_slots(const struct libevdev *evdev)
{
    return libevdev_get_num_slots(evdev) > 0 && has_range(evdev, ABS_MT_POSITION_X) &&
           has_range(evdev, ABS_MT_POSITION_Y) &&
           libevdev_has_event_code(evdev, EV_ABS, ABS_MT_TRACKING_ID);
}

/* A touchpad has absolute axes, but they are not positions on the screen. */
static bool is_touchpad(const struct libevdev *evdev)
{
    return !libevdev_has_property(evdev, INPUT_PROP_DIRECT) &&
           (has_key(evdev, BTN_TOOL_FINGER) ||
            (libevdev_has_property(evdev, INPUT_PROP_POINTER) && has_key(evdev, BTN_TOUCH)));
}

static enum pointer_kind kind_of(const struct libevdev *evdev)
{
    if (has_key(evdev, BTN_LEFT) && libevdev_has_event_code(evdev, EV_REL, REL_X))
        return POINTER_MOUSE;
    if (is_touchpad(evdev) || libevdev_has_property(evdev, INPUT_PROP_ACCELEROMETER))
        return POINTER_NONE;
    if (has_slots(evdev))
        return POINTER_TOUCH;
    if (!has_range(evdev, ABS_X) || !has_range(evdev, ABS_Y))
        return POINTER_NONE;
    if (has_key(evdev, BTN_LEFT))
        return libevdev_has_property(evdev, INPUT_PROP_DIRECT) ? POINTER_TOUCH : POINTER_TABLET;
    return has_key(evdev, BTN_TOUCH) ? POINTER_TOUCH : POINTER_NONE;
}

void touch_tracker_init(struct touch_tracker *tracker, const struct libevdev *evdev)
{
    enum pointer_kind kind = kind_of(evdev);
    *tracker = (struct touch_tracker){.kind = kind,
                                      .has_slots = kind == POINTER_TOUCH && has_slots(evdev)};
}

bool touch_tracker_owns_key(const struct touch_tracker *tracker, int code)
{
    return tracker->kind != POINTER_NONE &&
           (code == BTN_LEFT || (code >= BTN_DIGI && code <= BTN_TOOL_QUADTAP));
}

bool touch_tracker_cancel(struct touch_tracker *tracker)
{
    bool was_down = tracker->down;
    tracker->down = tracker->began = false;
    return was_down;
}

/* Scales the centre of the axis's current step to SENSOR_SPAN. Values outside the range are
 * clamped. */
static int read_axis(const struct touch_tracker *tracker, const struct libevdev *evdev, int axis)
{
    const struct input_absinfo *range = libevdev_get_abs_info(evdev, axis);
    int value = tracker->has_slots ? libevdev_get_slot_value(evdev, tracker->slot, axis)
                                   : libevdev_get_event_value(evdev, EV_ABS, axis);
    int64_t step = clamp64(value, range->minimum, range->maximum) - range->minimum;
    return (2 * step + 1) * SENSOR_SPAN / (2 * ((int64_t)range->maximum - range->minimum + 1));
}

static struct point read_position(const struct touch_tracker *tracker, const struct libevdev *evdev)
{
    return (struct point){
        read_axis(tracker, evdev, tracker->has_slots ? ABS_MT_POSITION_X : ABS_X),
        read_axis(tracker, evdev, tracker->has_slots ? ABS_MT_POSITION_Y : ABS_Y),
    };
}

static bool is_pressing(const struct touch_tracker *tracker, const struct libevdev *evdev)
{
    if (tracker->has_slots)
        return libevdev_get_slot_value(evdev, tracker->slot, ABS_MT_TRACKING_ID) ==
               tracker->tracking_id;
    return libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH) ||
           libevdev_get_event_value(evdev, EV_KEY, BTN_LEFT);
}

static bool is_touch_start(const struct touch_tracker *tracker, const struct input_event *event)
{
    if (tracker->has_slots)
        return event->type == EV_ABS && event->code == ABS_MT_TRACKING_ID && event->value >= 0;
    return event->type == EV_KEY && event->value == 1 &&
           (event->code == BTN_TOUCH || event->code == BTN_LEFT);
}

static void accumulate(struct touch_tracker *tracker, const struct libevdev *evdev,
                       const struct input_event *event)
{
    if (!tracker->down && !tracker->began && is_touch_start(tracker, event)) {
        tracker->began = true;
        tracker->slot = libevdev_get_current_slot(evdev);
        tracker->tracking_id = event->value;
    }
    if (event->type == EV_REL && (event->code == REL_X || event->code == REL_Y)) {
        int *sum = event->code == REL_X ? &tracker->motion.x : &tracker->motion.y;
        *sum = clamp64((int64_t)*sum + event->value, -MAX_SIDE, MAX_SIDE);
    }
}

static bool end_frame(struct touch_tracker *tracker, const struct libevdev *evdev,
                      struct pointing *pointing)
{
    const struct touch_tracker before = *tracker;
    tracker->down = (before.down || before.began) && is_pressing(tracker, evdev);
    tracker->began = false;
    tracker->motion = (struct point){0, 0};
    /* A touch screen's position is invalid after the finger is lifted. */
    if (tracker->kind == POINTER_TABLET || (tracker->kind == POINTER_TOUCH && tracker->down))
        tracker->at = read_position(tracker, evdev);

    *pointing = (struct pointing){.kind = tracker->kind, .at = tracker->at};
    if (tracker->kind == POINTER_MOUSE)
        pointing->motion = before.motion;
    if (tracker->down != before.down) {
        pointing->phase = tracker->down ? POINTING_DOWN : POINTING_UP;
        return true;
    }
    pointing->phase = tracker->down ? POINTING_DRAG : POINTING_HOVER;
    return pointing->motion.x || pointing->motion.y || tracker->at.x != before.at.x ||
           tracker->at.y != before.at.y;
}

bool touch_tracker_handle_event(struct touch_tracker *tracker, const struct libevdev *evdev,
                                const struct input_event *event, struct pointing *pointing)
{
    if (tracker->kind == POINTER_NONE)
        return false;
    if (event->type == EV_SYN && event->code == SYN_REPORT)
        return end_frame(tracker, evdev, pointing);
    accumulate(tracker, evdev, event);
    return false;
}
