/* Loads the scene that a command starts with. */
#pragma once

#include "cli/options.h"

/*
 * Loads a scene, unless -o or --report would overwrite one of its files. A signal on `stop_fd`,
 * which may be -1, cancels the load, with an error whose fault is FAULT_NONE. On failure
 * *is_broken, if given, tells whether the error is in the scene or the file of --options, and so
 * may be shown on screen.
 */
struct scene *first_scene_open(const struct options *options, struct scene_request request,
                               int stop_fd, bool *is_broken, struct error *error);
