/* The backlight of a built-in panel, as the kernel offers it in /sys/class/backlight. */
#pragma once

#include <limits.h>

#include "base/error.h"
#include "base/fixed.h"

struct backlight {
    char name[NAME_MAX + 1];
    int fd; /* of its file `brightness` */
    int max_level, original_level;
};

/* Whether a connector with a name such as DSI-1 leads to a built-in panel. */
bool connector_has_backlight(const char *connector);

/* Scales a brightness from 0 to FIXED_ONE. Only 0 gives level 0, at which a panel may be off. */
int brightness_to_level(fixed brightness, int max_level);

/* Opens the best backlight in the folder, and changes nothing. On failure nothing is left open. */
bool backlight_init(struct backlight *backlight, const char *folder, struct error *error);
void backlight_finish(struct backlight *backlight);

/* May take longer than a frame, since many backlights are on an I2C bus. Returns 0 or an errno. */
int backlight_write(const struct backlight *backlight, int level);
