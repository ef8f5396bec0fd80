#include "input/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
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

static bool has_key(const struct device *device, int code)
{
    return libevdev_has_event_code(device->evdev, EV_KEY, code);
}

static bool has_key_among(const struct device *device, int first, int last)
{
    for (int code = first; code <= last; code++) {
        if (has_key(device, code))
            return true;
    }
    return false;
}

static enum device_kind kind_of(const struct device *device)
{
    enum pointer_kind pointer = device->touch.kind;
    if (has_key(device, KEY_ESC) || has_key(device, KEY_Q))
        return DEVICE_KEYBOARD;
    if (has_key_among(device, BTN_JOYSTICK, BTN_THUMBR) || has_key(device, BTN_DPAD_UP))
        return DEVICE_GAMEPAD;
    if (pointer == POINTER_TOUCH || pointer == POINTER_TABLET)
        return pointer == POINTER_TOUCH ? DEVICE_TOUCH_SCREEN : DEVICE_TABLET;
    /* The codes of a PC keyboard's own keys end at Delete. Volume and power come after. */
    if (has_key_among(device, KEY_ESC, KEY_DELETE))
        return DEVICE_KEYPAD;
    return pointer == POINTER_MOUSE ? DEVICE_MOUSE : DEVICE_OTHER;
}

/* A grab would keep the power button of a front panel or a remote from the system. Nearly every
 * USB keyboard claims to have one, so there the claim means nothing. */
static bool may_grab(const struct device *device)
{
    return device->kind == DEVICE_KEYBOARD ||
           !(has_key(device, KEY_POWER) || libevdev_has_event_code(device->evdev, EV_SW, SW_LID));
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
    device->kind = kind_of(device);
    if (device->kind == DEVICE_GAMEPAD) /* whose ABS_X and ABS_Y are a stick */
        device->touch = (struct touch_tracker){.kind = POINTER_NONE};
    device->wants_grab = may_grab(device);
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

/* The same for a D-pad that is a pair of axes. */
static int track_hat(struct device *device, const struct input_event *event)
{
    int low = event->code == ABS_HAT0X ? BTN_DPAD_LEFT : BTN_DPAD_UP;
    int high = event->code == ABS_HAT0X ? BTN_DPAD_RIGHT : BTN_DPAD_DOWN;
    int code = event->value < 0 ? low : event->value > 0 ? high : 0;
    bool is_new = code && !device->pressed[code];
    device->pressed[low] = code == low;
    device->pressed[high] = code == high;
    return is_new ? code : 0;
}

static int track_press(struct device *device, const struct input_event *event)
{
    if (event->type == EV_ABS && (event->code == ABS_HAT0X || event->code == ABS_HAT0Y))
        return track_hat(device, event);
    return event->type == EV_KEY ? track_key(device, event) : 0;
}

/* Handles SYN_DROPPED. libevdev's sync events describe state and not typing, so they may release a
 * key but never press one. */
static void resync(struct device *device)
{
    struct input_event event;
    while (libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) ==
           LIBEVDEV_READ_STATUS_SYNC)
        device->pressed[track_press(device, &event)] = false;
}

static bool handle_event(struct device *device, const struct input_event *event,
                         struct input_report *report)
{
    device->event_ns = event->input_event_sec * NS_PER_SECOND + event->input_event_usec * 1000;
    int code = track_press(device, event);
    *report = (struct input_report){
        .is_key = code != 0,
        .press = {.code = code, .repeat = event->type == EV_KEY && event->value == REPEATED},
    };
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
