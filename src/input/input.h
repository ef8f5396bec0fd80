/* Every input device of the machine as one stream of presses and pointing, while they come and go.
 */
#pragma once

#include "base/array.h"
#include "base/log.h"
#include "base/rect.h"

#define INPUT_DIRECTORY "/dev/input"

struct key_press {
    int code;    /* evdev's, such as KEY_KPPLUS */
    bool repeat; /* the key is being held */
    bool ctrl, alt, shift;
};

enum pointer_kind {
    POINTER_NONE,
    POINTER_TOUCH,
    POINTER_TABLET, /* says where it is, as a touch screen does, but also while it is not pressed */
    POINTER_MOUSE,
};

enum pointing_phase {
    POINTING_HOVER,
    POINTING_DOWN,
    POINTING_DRAG,
    POINTING_UP,
    POINTING_CANCEL, /* the finger was lost track of; nothing else in the pointing is set */
};

/* A place on a sensor runs from 0 to just below this, along either axis. */
#define SENSOR_SPAN (1 << 20)

/* One finger or button is down at a time: a press on another device takes over from it. */
struct pointing {
    enum pointing_phase phase;
    enum pointer_kind kind;
    struct point at;     /* on the sensor; not for a mouse */
    struct point motion; /* of a mouse */
};

struct input_report {
    bool is_key;
    struct key_press press;
    struct pointing pointing;
    const char *path, *name; /* of the device, until the next call; NULL if it has gone */
};

struct input;

/* Having no device is not a failure. Devices are grabbed, so their keys reach nobody else. */
struct input *input_create(const struct log *log, struct error *error);

/* The same for any directory of nodes, whose name must outlive it, and maybe with no grabs. */
struct input *input_create_in(const char *directory, bool grabs, const struct log *log,
                              struct error *error);

/* Waits a moment for held keys to come up, or they would repeat into the shell. Takes NULL. */
void input_destroy(struct input *input);

/* Readable when input_next() has work. */
int input_fd(const struct input *input);

/* The next report, without blocking. Call it until it is false. */
bool input_next(struct input *input, struct input_report *report);

/* While away, no device is open, and nothing is reported but the end of a touch. */
void input_set_away(struct input *input, bool away);

/* Whether a device with a key that quits is being read, so that the console may be muted. */
bool input_has_keyboard(const struct input *input);

/* The code of a key by its evdev name, in any letter case, with or without KEY_. */
bool input_find_key(const char *name, int *code, struct error *error);

#define KEY_NAME_BYTES 48

/* A name that input_find_key() takes for the code. False if it has none. */
bool input_name_key(int code, char name[KEY_NAME_BYTES]);

/* What the machine has for input, found without grabbing anything. */
struct input_device_info {
    char path[64], name[128];
    const char *kind;      /* such as "keypad" or "touch screen"; "other" is left alone */
    struct error obstacle; /* FAULT_NONE if it can be read */
};

typedef ARRAY(struct input_device_info) input_device_list;

/* Appends to `nodes`. Fails only if memory ran out. */
bool input_list_devices(input_device_list *devices, struct error *error);
