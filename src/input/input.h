/* Merges all input devices into one stream of key and pointer reports, and follows hotplug. */
#pragma once

#include "base/array.h"
#include "base/log.h"
#include "base/rect.h"

#define INPUT_DIRECTORY "/dev/input"

/* One step of a rotary knob. These follow evdev's own codes, which end at 0x2ff. */
#define KEY_KNOB_UP 0x300
#define KEY_KNOB_DOWN 0x301
#define KEY_CODE_COUNT 0x302

struct key_press {
    int code;    /* an evdev code, such as KEY_KPPLUS */
    bool repeat; /* the key is being held */
    bool ctrl, alt, shift;
    bool caps_lock;    /* of this device; it is off when the device is opened */
    bool follows_loss; /* the kernel dropped events of this device since its last press */
    int64_t time_ns;   /* the event's own time, for comparing presses; 0 if unknown */
};

enum pointer_kind {
    POINTER_NONE,
    POINTER_TOUCH,
    POINTER_TABLET, /* absolute like a touch screen, but also moves while not pressed */
    POINTER_MOUSE,
};

enum pointing_phase {
    POINTING_HOVER,
    POINTING_DOWN,
    POINTING_DRAG,
    POINTING_UP,
    POINTING_CANCEL, /* the touch ended without a release; no other field is set */
};

/* Absolute positions run from 0 to SENSOR_SPAN - 1 on both axes. */
#define SENSOR_SPAN (1 << 20)

/* Only one finger or button is down at a time. A press on another device replaces it. */
struct pointing {
    enum pointing_phase phase;
    enum pointer_kind kind;
    struct point at;     /* the absolute position; not set for a mouse */
    struct point motion; /* of a mouse */
};

struct input_report {
    bool is_key;
    struct key_press press;
    struct pointing pointing;
    const char *path, *name; /* of the device, valid until the next call; NULL if it is gone */
};

struct input;

/* Succeeds even with no device. Devices are grabbed, so their keys reach no other program. */
struct input *input_create(const struct log *log, struct error *error);

/* Like input_create(), for any directory and with optional grabs. `directory` must outlive it. */
struct input *input_create_in(const char *directory, bool grabs, const struct log *log,
                              struct error *error);

/* Makes a television send its remote control's keys, through every HDMI-CEC adapter that exists or
 * appears. Call it at most once. */
bool input_enable_cec(struct input *input, bool wakes_television, struct error *error);

/* Wakes the television or sends it to standby. Does nothing unless CEC is on. Accepts NULL. */
void input_set_television_power(struct input *input, bool on);

/* Waits up to 1 s for the release of held keys, which would repeat in the shell. Accepts NULL. */
void input_destroy(struct input *input);

/* Readable when input_next() has work. */
int input_fd(const struct input *input);

/* Reads the next report without blocking. Call it until it returns false. */
bool input_next(struct input *input, struct input_report *report);

/* While away, all devices are closed, and the only report is POINTING_CANCEL. */
void input_set_away(struct input *input, bool away);

/* Whether a device with Esc or Q is open, so that the console may be muted. */
bool input_has_keyboard(const struct input *input);

/* Looks up a key by its evdev name, in any letter case, with or without KEY_. */
bool input_find_key(const char *name, int *code, struct error *error);

#define KEY_NAME_BYTES 48

/* Writes a name that input_find_key() accepts. Returns false if the code has none. */
bool input_name_key(int code, char name[KEY_NAME_BYTES]);

/* One input device, as `kmsprite probe` lists it. */
struct input_device_info {
    char path[64], name[128];
    const char *kind;      /* such as "keypad" or "touch screen"; "other" is ignored */
    const char *note;      /* what the user must do before it works, or NULL */
    struct error obstacle; /* FAULT_NONE if it can be read */
};

typedef ARRAY(struct input_device_info) input_device_list;

/* Appends every device to `devices`, without grabbing any. Fails only if memory ran out. */
bool input_list_devices(input_device_list *devices, struct error *error);
