/*
 * Makes the screens as bright as was asked: a built-in panel by its backlight, which a worker
 * thread writes, and any other screen by the output's dimmer. That also takes over if the backlight
 * fails.
 */
#pragma once

#include "base/log.h"
#include "player/output.h"

struct brightness;

/* The output and the folder's name are borrowed. No backlight is touched before brightness_set().
 */
struct brightness *brightness_create(struct output *output, const char *backlight_folder,
                                     struct log log, struct error *error);

/* Puts the backlight back as it was found. Accepts NULL. */
void brightness_destroy(struct brightness *brightness);

/* From 0 to FIXED_ONE. */
void brightness_set(struct brightness *brightness, fixed value);

/* Call it when the descriptor is readable, and when a display may have changed. */
void brightness_dispatch(struct brightness *brightness);
int brightness_fd(const struct brightness *brightness);
