#include "input/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/monotonic.h"

enum key_value {
    RELEASED,
    PRESSED,
    REPEATED,
};

bool device_is_node_name(const char *name)
{
    return strncmp(name, "event", strlen("event")) == 0;
}

/* Cheap pads send their D-pad as ABS_X and ABS_Y. Some of them also declare a hat that they never
 * use; those have joystick buttons and no BTN_SOUTH. */
static bool stick_is_dpad(const struct libevdev *evdev)
{
    const bool has_dpad = libevdev_has_event_code(evdev, EV_ABS, ABS_HAT0Y) ||
                          libevdev_has_event_code(evdev, EV_KEY, BTN_DPAD_UP);
    return !has_dpad || !libevdev_has_event_code(evdev, EV_KEY, BTN_SOUTH);
}

int device_init(struct device *device, const char *path)
{
    *device = (struct device){.fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (device->fd < 0)
        return -errno;
    ioctl(device->fd, EVIOCSCLOCKID, &(int){CLOCK_MONOTONIC});
    int result = libevdev_new_from_fd(device->fd, &device->evdev);
    if (result < 0) {
        close(device->fd);
        return result;
    }
    snprintf(device->path, sizeof device->path, "%s", path);
    touch_tracker_init(&device->touch, device->evdev);
    device->kind = device_classify(device->evdev, device->touch.kind);
    if (device->kind == DEVICE_GAMEPAD) { /* its ABS_X and ABS_Y are not a position */
        device->touch = (struct touch_tracker){.kind = POINTER_NONE};
        device->stick_is_dpad = stick_is_dpad(device->evdev);
    }
    if (device->kind == DEVICE_KNOB)
        knob_init(&device->knob, device->evdev);
    device->wants_grab = device_may_grab(device->evdev, device->kind);
    return 0;
}

void device_finish(struct device *device)
{
    libevdev_free(device->evdev);
    close(device->fd); /* which ends the grab */
}

void device_open_error(const char *path, int result, struct error *error)
{
    if (result == -EACCES || result == -EPERM)
        fail_system(error,
                    "no permission to read %s; type \"sudo usermod -aG input $USER\" and log in "
                    "again",
                    path);
    else
        fail_system(error, "cannot read %s: %s", path, strerror(-result));
}

bool device_is_down(const struct device *device, int code)
{
    return libevdev_get_event_value(device->evdev, EV_KEY, code) != RELEASED;
}

bool device_has_pressed_key(const struct device *device)
{
    return memchr(device->pressed, true, sizeof device->pressed);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static size_t port_length(const char *address)
{
    const char *slash = strrchr(address, '/');
    return slash ? (size_t)(slash - address) : strlen(address);
}

/* Nodes of one device have addresses such as usb-1.2/input0 and usb-1.2/input1. Over Bluetooth that
 * is the adapter's address, and `uniq` tells devices apart. */
bool device_is_sibling(const struct device *device, const struct device *other)
{
    const struct libevdev *a = device->evdev, *b = other->evdev;
    const char *phys = or_empty(libevdev_get_phys(a)), *other_phys = or_empty(libevdev_get_phys(b));
    size_t length = port_length(phys);
    return device != other && length > 0 && length == port_length(other_phys) &&
           strncmp(phys, other_phys, length) == 0 &&
           strcmp(or_empty(libevdev_get_uniq(a)), or_empty(libevdev_get_uniq(b))) == 0 &&
           libevdev_get_id_vendor(a) == libevdev_get_id_vendor(b) &&
           libevdev_get_id_product(a) == libevdev_get_id_product(b);
}

bool is_dpad_code(int code)
{
    return code >= BTN_DPAD_UP && code <= BTN_DPAD_RIGHT;
}

/* Gamepads use three different codes for their Back button. */
static int normalize_code(const struct device *device, int code)
{
    bool is_back = device->kind == DEVICE_GAMEPAD && (code == KEY_BACK || code == BTN_BACK);
    return is_back ? BTN_SELECT : code;
}

/* Returns the code that an EV_KEY event presses, or 0. Ignores repeats of a key that was down
 * before the device was opened, such as the Enter that started the program. */
static int track_key(struct device *device, const struct input_event *event)
{
    if (event->code >= KEY_CNT || touch_tracker_owns_key(&device->touch, event->code))
        return 0;
    int code = normalize_code(device, event->code);
    bool was_pressed = device->pressed[code];
    if (event->value == REPEATED)
        return was_pressed && !is_dpad_code(code) ? code : 0;
    if (was_pressed && event->value == RELEASED)
        device->duplicate_until_ns[code] =
            max64(device->duplicate_until_ns[code], device->event_ns);
    device->pressed[code] = event->value == PRESSED;
    return device->pressed[code] && !was_pressed ? code : 0;
}

/* Sets one axis of the D-pad to the sign of `direction`. Returns the code that this presses, or 0.
 */
static int set_dpad_axis(struct device *device, bool horizontal, int direction)
{
    int low = horizontal ? BTN_DPAD_LEFT : BTN_DPAD_UP;
    int high = horizontal ? BTN_DPAD_RIGHT : BTN_DPAD_DOWN;
    int code = direction < 0 ? low : direction > 0 ? high : 0;
    bool is_new = code && !device->pressed[code];
    device->pressed[low] = code == low;
    device->pressed[high] = code == high;
    return is_new ? code : 0;
}

/* A stick presses beyond 1/2 of its travel and releases below 1/4, so jitter presses nothing. */
static int track_stick(struct device *device, const struct input_event *event)
{
    const struct input_absinfo *range = libevdev_get_abs_info(device->evdev, event->code);
    /* Both in half units, so that the centre is exact. */
    const int64_t offset = 2 * (int64_t)event->value - range->minimum - range->maximum;
    const int64_t travel = (int64_t)range->maximum - range->minimum;
    int *current = &device->stick_direction[event->code == ABS_Y];
    int direction = offset < 0 ? -1 : 1;
    if (llabs(offset) * (direction == *current ? 4 : 2) <= travel)
        direction = 0;
    if (direction == *current)
        return 0;
    *current = direction;
    return set_dpad_axis(device, event->code == ABS_X, direction);
}

static int track_press(struct device *device, const struct input_event *event)
{
    if (event->type == EV_KEY)
        return track_key(device, event);
    if (event->type != EV_ABS)
        return 0;
    if (event->code == ABS_HAT0X || event->code == ABS_HAT0Y)
        return set_dpad_axis(device, event->code == ABS_HAT0X, event->value);
    if (device->stick_is_dpad && (event->code == ABS_X || event->code == ABS_Y))
        return track_stick(device, event);
    return 0;
}

/* Handles SYN_DROPPED. libevdev's sync events describe state and not typing, so they may release a
 * key but never press one. */
static void resync(struct device *device)
{
    struct input_event event;
    device->has_lost_events = true;
    while (libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) ==
           LIBEVDEV_READ_STATUS_SYNC)
        device->pressed[track_press(device, &event)] = false;
    if (device->kind == DEVICE_KNOB)
        knob_init(&device->knob, device->evdev);
}

static bool handle_event(struct device *device, const struct input_event *event,
                         struct input_report *report)
{
    device->event_ns = event->input_event_sec * NS_PER_SECOND + event->input_event_usec * 1000;
    knob_handle_event(&device->knob, device->evdev, event);
    int code = track_press(device, event);
    *report = (struct input_report){
        .is_key = code != 0,
        .press = {.code = code, .repeat = event->type == EV_KEY && event->value == REPEATED},
    };
    if (code && !report->press.repeat) {
        device->caps_lock ^= code == KEY_CAPSLOCK;
        report->press.follows_loss = device->has_lost_events;
        device->has_lost_events = false;
    }
    report->press.caps_lock = device->caps_lock;
    return code ||
           touch_tracker_handle_event(&device->touch, device->evdev, event, &report->pointing);
}

/* Waits until all keys are up, or the console would never see their release. */
static enum device_status grab_if_idle(struct device *device)
{
    for (int code = 0; code < KEY_CNT; code++) {
        if (device_is_down(device, code))
            return DEVICE_NO_REPORT;
    }
    device->wants_grab = false;
    return libevdev_grab(device->evdev, LIBEVDEV_GRAB) == -EBUSY ? DEVICE_BUSY : DEVICE_NO_REPORT;
}

enum device_status device_next(struct device *device, struct input_report *report)
{
    for (;;) {
        *report =
            (struct input_report){.is_key = true, .press.code = knob_next_press(&device->knob)};
        if (report->press.code)
            return DEVICE_REPORT;
        struct input_event event;
        int status = libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_NORMAL, &event);
        if (status == -EAGAIN || status == -EINTR)
            return device->wants_grab ? grab_if_idle(device) : DEVICE_NO_REPORT;
        if (status < 0)
            return DEVICE_GONE;
        if (status == LIBEVDEV_READ_STATUS_SYNC) {
            resync(device);
            *report = (struct input_report){.pointing.phase = POINTING_CANCEL};
            if (touch_tracker_cancel(&device->touch))
                return DEVICE_REPORT;
        } else if (handle_event(device, &event, report)) {
            return DEVICE_REPORT;
        }
    }
}
