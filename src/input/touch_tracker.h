/* Tracks the first finger of a touch screen, or the left button of a mouse or tablet. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/input.h"

struct touch_tracker {
    enum pointer_kind kind;
    bool has_slots; /* the device uses multitouch protocol B */
    bool down;
    int slot, tracking_id; /* of the tracked finger */
    struct point at;

    /* Accumulated since the last SYN_REPORT */
    bool began;
    struct point motion;
};

void touch_tracker_init(struct touch_tracker *tracker, const struct libevdev *evdev);

/* Whether an EV_KEY code belongs to pointing and must not be reported as a key. */
bool touch_tracker_owns_key(const struct touch_tracker *tracker, int code);

/* Call this with every event. Returns true if it has filled in *pointing. */
bool touch_tracker_handle_event(struct touch_tracker *tracker, const struct libevdev *evdev,
                                const struct input_event *event, struct pointing *pointing);

/* Ignores the finger until it is lifted and put down again. Returns whether one was down. */
bool touch_tracker_cancel(struct touch_tracker *tracker);
