/* One evdev node. */
#pragma once

#include <libevdev/libevdev.h>
#include <stdint.h>

#include "input/input.h"

#define INPUT_DIRECTORY "/dev/input"

enum device_kind {
    DEVICE_OTHER,    /* has no key for typing: a power button, a lid switch, a mouse */
    DEVICE_KEYPAD,   /* has such keys, but none that quits */
    DEVICE_KEYBOARD, /* has Esc or Q */
};

struct device {
    char path[sizeof((struct input_node *)0)->path];
    int fd;
    struct libevdev *evdev;
    enum device_kind kind;
    bool wants_grab;
    uint8_t pressed[KEY_CNT / 8]; /* the keys that we saw go down and that still are */
};

enum device_news {
    DEVICE_QUIET,
    DEVICE_PRESS,
    DEVICE_GONE,
    DEVICE_TAKEN, /* another program has grabbed it */
};

/* Whether a name in /dev/input is that of an evdev node. */
bool device_is_node_name(const char *name);

/* Opens it and grabs nothing. 0, or a negative errno with nothing left to finish. */
int device_init(struct device *device, const char *path);
void device_finish(struct device *device);

/* Words for what device_init() gave. */
void device_explain(const char *path, int result, struct error *error);

/* Reads on to the next press, and sets its code and `repeat`. Grabs the device once it can. */
enum device_news device_next(struct device *device, struct key_press *press);

bool device_is_down(const struct device *device, int code);

/* Whether a key that we saw go down is still down. */
bool device_has_pressed_key(const struct device *device);
