/* Classifies an input device by the events that it can send. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/input.h"

enum device_kind {
    DEVICE_OTHER, /* a lid switch, a touchpad, a motion sensor */
    DEVICE_POWER_BUTTON,
    DEVICE_MOUSE,
    DEVICE_TABLET,
    DEVICE_TOUCH_SCREEN,
    DEVICE_GAMEPAD,
    DEVICE_KNOB,     /* has a single axis, and perhaps buttons */
    DEVICE_BUTTONS,  /* has keys, but none for typing: a GPIO button, or media keys */
    DEVICE_KEYPAD,   /* has keys for typing, but none that quits */
    DEVICE_KEYBOARD, /* has Esc or Q */
};

enum device_kind device_classify(const struct libevdev *evdev, enum pointer_kind pointer);

/* Whether devices of this kind are read at all. */
bool device_kind_is_used(enum device_kind kind);

/* Whether a device may be grabbed, which hides its keys from the rest of the system. */
bool device_may_grab(const struct libevdev *evdev, enum device_kind kind);

/* Whether the keys come from a television's remote control, over HDMI-CEC. */
bool device_is_cec(const struct libevdev *evdev);
