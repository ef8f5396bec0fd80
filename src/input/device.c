#include "input/device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

static enum device_kind kind_of(const struct device *device)
{
    if (has_key(device, KEY_ESC) || has_key(device, KEY_Q))
        return DEVICE_KEYBOARD;
    /* The codes of a PC keyboard's own keys end at Delete. Volume and power come after. */
    for (int code = KEY_ESC; code <= KEY_DELETE; code++) {
        if (has_key(device, code))
            return DEVICE_KEYPAD;
    }
    return DEVICE_OTHER;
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
    int result = libevdev_new_from_fd(device->fd, &device->evdev);
    if (result < 0) {
        close(device->fd);
        return result;
    }
    snprintf(device->path, sizeof device->path, "%s", path);
    device->kind = kind_of(device);
    device->wants_grab = may_grab(device);
    return 0;
}

void device_finish(struct device *device)
{
    libevdev_free(device->evdev);
    close(device->fd); /* which ends the grab */
}

void device_explain(const char *path, int result, struct error *error)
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
    for (size_t i = 0; i < sizeof device->pressed; i++) {
        if (device->pressed[i])
            return true;
    }
    return false;
}

/* Whether the event is a press. A key that was down before we came, such as the Enter that started
 * the program, makes none by repeating. */
static bool track_key(struct device *device, const struct input_event *event)
{
    if (event->type != EV_KEY || event->code >= KEY_CNT)
        return false;
    uint8_t *byte = &device->pressed[event->code / 8], bit = 1 << event->code % 8;
    if (event->value == PRESSED)
        *byte |= bit;
    else if (event->value == RELEASED)
        *byte &= ~bit;
    return *byte & bit;
}

/* The kernel dropped events. What libevdev makes up in their place is state, not typing. */
static void catch_up(struct device *device)
{
    struct input_event event;
    while (libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) ==
           LIBEVDEV_READ_STATUS_SYNC) {
        if (event.value == RELEASED)
            track_key(device, &event);
    }
}

/* The console would never see the release of a key that is down at the grab. */
static enum device_news grab_if_idle(struct device *device)
{
    for (int code = 0; code < KEY_CNT; code++) {
        if (device_is_down(device, code))
            return DEVICE_QUIET;
    }
    device->wants_grab = false;
    return libevdev_grab(device->evdev, LIBEVDEV_GRAB) == -EBUSY ? DEVICE_TAKEN : DEVICE_QUIET;
}

enum device_news device_next(struct device *device, struct key_press *press)
{
    for (;;) {
        struct input_event event;
        int status = libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_NORMAL, &event);
        if (status == -EAGAIN || status == -EINTR)
            return device->wants_grab ? grab_if_idle(device) : DEVICE_QUIET;
        if (status < 0)
            return DEVICE_GONE;
        if (status == LIBEVDEV_READ_STATUS_SYNC) {
            catch_up(device);
        } else if (track_key(device, &event)) {
            *press = (struct key_press){.code = event.code, .repeat = event.value == REPEATED};
            return DEVICE_PRESS;
        }
    }
}
