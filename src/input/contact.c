#include "input/contact.h"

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

/* It has absolute axes, but they do not stand for places on the screen. */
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

void contact_init(struct contact *contact, const struct libevdev *evdev)
{
    enum pointer_kind kind = kind_of(evdev);
    *contact =
        (struct contact){.kind = kind, .has_slots = kind == POINTER_TOUCH && has_slots(evdev)};
}

bool contact_owns_key(const struct contact *contact, int code)
{
    return contact->kind != POINTER_NONE &&
           (code == BTN_LEFT || (code >= BTN_DIGI && code <= BTN_TOOL_QUADTAP));
}

bool contact_abandon(struct contact *contact)
{
    bool was_down = contact->down;
    contact->down = contact->began = false;
    return was_down;
}

/* The middle of the step that the axis is on. Sensors do stray outside their range. */
static int read_axis(const struct contact *contact, const struct libevdev *evdev, int axis)
{
    const struct input_absinfo *range = libevdev_get_abs_info(evdev, axis);
    int value = contact->has_slots ? libevdev_get_slot_value(evdev, contact->slot, axis)
                                   : libevdev_get_event_value(evdev, EV_ABS, axis);
    int64_t step = clamp64(value, range->minimum, range->maximum) - range->minimum;
    return (2 * step + 1) * SENSOR_SPAN / (2 * ((int64_t)range->maximum - range->minimum + 1));
}

static struct point read_place(const struct contact *contact, const struct libevdev *evdev)
{
    return (struct point){
        read_axis(contact, evdev, contact->has_slots ? ABS_MT_POSITION_X : ABS_X),
        read_axis(contact, evdev, contact->has_slots ? ABS_MT_POSITION_Y : ABS_Y),
    };
}

static bool is_pressing(const struct contact *contact, const struct libevdev *evdev)
{
    if (contact->has_slots)
        return libevdev_get_slot_value(evdev, contact->slot, ABS_MT_TRACKING_ID) ==
               contact->tracking_id;
    return libevdev_get_event_value(evdev, EV_KEY, BTN_TOUCH) ||
           libevdev_get_event_value(evdev, EV_KEY, BTN_LEFT);
}

static bool is_beginning(const struct contact *contact, const struct input_event *event)
{
    if (contact->has_slots)
        return event->type == EV_ABS && event->code == ABS_MT_TRACKING_ID && event->value >= 0;
    return event->type == EV_KEY && event->value == 1 &&
           (event->code == BTN_TOUCH || event->code == BTN_LEFT);
}

static void gather(struct contact *contact, const struct libevdev *evdev,
                   const struct input_event *event)
{
    if (!contact->down && !contact->began && is_beginning(contact, event)) {
        contact->began = true;
        contact->slot = libevdev_get_current_slot(evdev);
        contact->tracking_id = event->value;
    }
    if (event->type == EV_REL && (event->code == REL_X || event->code == REL_Y)) {
        int *sum = event->code == REL_X ? &contact->motion.x : &contact->motion.y;
        *sum = clamp64((int64_t)*sum + event->value, -MAX_SIDE, MAX_SIDE);
    }
}

static bool conclude(struct contact *contact, const struct libevdev *evdev,
                     struct pointing *pointing)
{
    const struct contact before = *contact;
    contact->down = (before.down || before.began) && is_pressing(contact, evdev);
    contact->began = false;
    contact->motion = (struct point){0, 0};
    /* Once a finger is lifted, what a touch screen says of its place means nothing. */
    if (contact->kind == POINTER_TABLET || (contact->kind == POINTER_TOUCH && contact->down))
        contact->at = read_place(contact, evdev);

    *pointing = (struct pointing){.kind = contact->kind, .at = contact->at};
    if (contact->kind == POINTER_MOUSE)
        pointing->motion = before.motion;
    if (contact->down != before.down) {
        pointing->phase = contact->down ? POINTING_DOWN : POINTING_UP;
        return true;
    }
    pointing->phase = contact->down ? POINTING_DRAG : POINTING_HOVER;
    return pointing->motion.x || pointing->motion.y || contact->at.x != before.at.x ||
           contact->at.y != before.at.y;
}

bool contact_follow(struct contact *contact, const struct libevdev *evdev,
                    const struct input_event *event, struct pointing *pointing)
{
    if (contact->kind == POINTER_NONE)
        return false;
    if (event->type == EV_SYN && event->code == SYN_REPORT)
        return conclude(contact, evdev, pointing);
    gather(contact, evdev, event);
    return false;
}
