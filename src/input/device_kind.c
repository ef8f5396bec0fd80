#include "input/device_kind.h"

#include "input/knob.h"

static bool has_key(const struct libevdev *evdev, int code)
{
    return libevdev_has_event_code(evdev, EV_KEY, code);
}

static bool has_key_among(const struct libevdev *evdev, int first, int last)
{
    for (int code = first; code <= last; code++) {
        if (has_key(evdev, code))
            return true;
    }
    return false;
}

static bool is_power_key(int code)
{
    return code == KEY_POWER || code == KEY_POWER2 || code == KEY_SLEEP || code == KEY_SUSPEND ||
           code == KEY_WAKEUP;
}

static bool has_other_than_power_keys(const struct libevdev *evdev)
{
    for (int code = KEY_RESERVED + 1; code < KEY_CNT; code++) {
        if (has_key(evdev, code) && !is_power_key(code))
            return true;
    }
    return false;
}

static bool is_touchpad_or_sensor(const struct libevdev *evdev)
{
    return libevdev_has_property(evdev, INPUT_PROP_ACCELEROMETER) ||
           libevdev_has_event_code(evdev, EV_ABS, ABS_MT_POSITION_X) ||
           (libevdev_has_event_code(evdev, EV_ABS, ABS_X) &&
            libevdev_has_event_code(evdev, EV_ABS, ABS_Y));
}

enum device_kind device_classify(const struct libevdev *evdev, enum pointer_kind pointer)
{
    if (has_key(evdev, KEY_ESC) || has_key(evdev, KEY_Q))
        return DEVICE_KEYBOARD;
    if (has_key_among(evdev, BTN_JOYSTICK, BTN_THUMBR) ||
        has_key_among(evdev, BTN_DPAD_UP, BTN_DPAD_RIGHT))
        return DEVICE_GAMEPAD;
    if (pointer == POINTER_TOUCH || pointer == POINTER_TABLET)
        return pointer == POINTER_TOUCH ? DEVICE_TOUCH_SCREEN : DEVICE_TABLET;
    /* The codes of a PC keyboard's own keys end at Delete. Volume and power come after. */
    if (has_key_among(evdev, KEY_ESC, KEY_DELETE))
        return DEVICE_KEYPAD;
    if (pointer == POINTER_MOUSE)
        return DEVICE_MOUSE;
    if (is_touchpad_or_sensor(evdev))
        return DEVICE_OTHER;
    if (knob_is_present(evdev))
        return DEVICE_KNOB;
    if (has_other_than_power_keys(evdev))
        return DEVICE_BUTTONS;
    return has_key(evdev, KEY_POWER) ? DEVICE_POWER_BUTTON : DEVICE_OTHER;
}

bool device_kind_is_used(enum device_kind kind)
{
    return kind != DEVICE_OTHER && kind != DEVICE_POWER_BUTTON;
}

bool device_may_grab(const struct libevdev *evdev, enum device_kind kind)
{
    /* Nearly every USB keyboard declares KEY_POWER, whether it has that key or not. */
    if (kind == DEVICE_KEYBOARD)
        return true;
    /* These type nothing into a shell, and the system may use them for volume or brightness. */
    if (kind == DEVICE_BUTTONS || kind == DEVICE_KNOB)
        return false;
    return !has_key(evdev, KEY_POWER) && !libevdev_has_event_code(evdev, EV_SW, SW_LID);
}

bool device_is_cec(const struct libevdev *evdev)
{
    return libevdev_get_id_bustype(evdev) == BUS_CEC;
}
