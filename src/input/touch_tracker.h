/* The one finger or button with which a device points. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/input.h"

struct touch_tracker {
    enum pointer_kind kind;
    bool has_slots; /* it speaks multitouch protocol B */
    bool down;
    int slot, tracking_id; /* of the finger that is followed */
    struct point at;

    /* Gathered since the last SYN_REPORT */
    bool began;
    struct point motion;
};

void touch_tracker_init(struct touch_tracker *tracker, const struct libevdev *evdev);

/* Whether a code is part of pointing, and so no key. */
bool touch_tracker_owns_key(const struct touch_tracker *tracker, int code);

/* Takes each event that libevdev hands out. True if that completes something to report. */
bool touch_tracker_handle_event(struct touch_tracker *tracker, const struct libevdev *evdev,
                                const struct input_event *event, struct pointing *pointing);

/* Forgets the finger until it is lifted and put down again. True if there was one. */
bool touch_tracker_cancel(struct touch_tracker *tracker);
