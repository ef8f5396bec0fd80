/* Turns the axis of a rotary encoder into one key press for each step. */
#pragma once

#include <libevdev/libevdev.h>
#include <stdbool.h>

/* All zeros ignores every event. */
struct knob {
    int type, axis; /* EV_REL or EV_ABS, and its code */
    int position;   /* of an absolute axis */
    int steps;      /* not reported yet; negative for KEY_KNOB_DOWN */
};

/* Whether the device has exactly one axis, of a kind that a knob may use. */
bool knob_is_present(const struct libevdev *evdev);

/* Starts from the current position. Does nothing but clear `knob` unless knob_is_present(). */
void knob_init(struct knob *knob, const struct libevdev *evdev);

void knob_handle_event(struct knob *knob, const struct libevdev *evdev,
                       const struct input_event *event);

/* Returns KEY_KNOB_UP or KEY_KNOB_DOWN for the next unreported step, or 0. */
int knob_next_press(struct knob *knob);
