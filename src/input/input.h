/* Every keyboard and keypad of the machine as one stream of presses, while they come and go. */
#pragma once

#include "base/array.h"
#include "base/log.h"

struct key_press {
    int code;    /* evdev's, such as KEY_KPPLUS */
    bool repeat; /* the key is being held */
    bool ctrl, alt, shift;
};

struct input;

/* Having no device is not a failure. Devices are grabbed, so their keys reach nobody else. */
struct input *input_create(const struct log *log, struct error *error);

/* The same for the nodes in a directory other than /dev/input. The string must outlive it. */
struct input *input_create_in(const char *directory, const struct log *log, struct error *error);

/* Waits a moment for held keys to come up, or they would repeat into the shell. Takes NULL. */
void input_destroy(struct input *input);

/* Readable when input_next() has work. */
int input_fd(const struct input *input);

/* The next press, without blocking. Call it until it is false. */
bool input_next(struct input *input, struct key_press *press);

/* While away, no device is grabbed and nothing is reported. */
void input_set_away(struct input *input, bool away);

/* Whether a device with a key that quits is being read, so that the console may be muted. */
bool input_has_keyboard(const struct input *input);

/* The code of a key by its evdev name, in any letter case, with or without KEY_. */
bool input_find_key(const char *name, int *code, struct error *error);

/* What the machine has for input, found without grabbing anything. */
struct input_node {
    char path[64], name[128];
    const char *kind;      /* "keyboard", "keypad", or "other" for what is left alone */
    struct error obstacle; /* FAULT_NONE if it can be read */
};

typedef ARRAY(struct input_node) input_node_array;

/* Appends to `nodes`. Fails only if memory ran out. */
bool input_survey(input_node_array *nodes, struct error *error);
