/* The one finger or button with which a device points. */
#pragma once

#include <libevdev/libevdev.h>

#include "input/input.h"

struct contact {
    enum pointer_kind kind;
    bool has_slots; /* it speaks multitouch protocol B */
    bool down;
    int slot, tracking_id; /* of the finger that is followed */
    struct point at;

    /* Gathered since the last SYN_REPORT */
    bool began;
    struct point motion;
};

void contact_init(struct contact *contact, const struct libevdev *evdev);

/* Whether a code is part of pointing, and so no key. */
bool contact_owns_key(const struct contact *contact, int code);

/* Takes each event that libevdev hands out. True if that completes something to report. */
bool contact_follow(struct contact *contact, const struct libevdev *evdev,
                    const struct input_event *event, struct pointing *pointing);

/* Forgets the finger until it is lifted and put down again. True if there was one. */
bool contact_abandon(struct contact *contact);
