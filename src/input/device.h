/* One evdev node. */
#pragma once

#include <libevdev/libevdev.h>
#include <stdint.h>

#include "input/device_kind.h"
#include "input/knob.h"
#include "input/touch_tracker.h"

struct device {
    char path[sizeof((struct input_device_info *)0)->path];
    int fd;
    struct libevdev *evdev;
    enum device_kind kind;
    bool wants_grab;
    struct touch_tracker touch;
    struct knob knob;
    bool stick_is_dpad;
    int stick_direction[2]; /* of ABS_X and ABS_Y: -1, 0 or 1 */

    bool caps_lock;
    bool has_lost_events;         /* since the last press */
    bool pressed[KEY_CODE_COUNT]; /* keys that went down since the device was opened */
    int64_t
        duplicate_until_ns[KEY_CODE_COUNT]; /* a sibling's press before this time is a duplicate */
    int64_t event_ns;                       /* the time of the last event */
};

enum device_status {
    DEVICE_NO_REPORT,
    DEVICE_REPORT,
    DEVICE_GONE,
    DEVICE_BUSY, /* another program has grabbed it */
};

/* Whether a name in /dev/input is that of an evdev node. */
bool device_is_node_name(const char *name);

/* Opens the device without grabbing it. Returns 0, or a negative errno with nothing left open. */
int device_init(struct device *device, const char *path);
void device_finish(struct device *device);

/* Sets the error for a failed device_init(). */
void device_open_error(const char *path, int result, struct error *error);

/* Reads events until there is a report, and fills in all of it but the held modifiers, path and
 * name. Grabs the device as soon as all its keys are up. */
enum device_status device_next(struct device *device, struct input_report *report);

/* Whether the two are nodes of one piece of hardware. */
bool device_is_sibling(const struct device *device, const struct device *other);

bool is_dpad_code(int code);

bool device_is_down(const struct device *device, int code);

/* Whether any entry of `pressed` is set. */
bool device_has_pressed_key(const struct device *device);
