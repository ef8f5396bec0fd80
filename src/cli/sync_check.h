/* For `check --sync`: what in a scene does not suit the period. */
#pragma once

#include "cli/options.h"

/* Prints warnings to standard error. False if a scene cannot be loaded. */
bool sync_check(const struct options *options, const char *path, struct error *error);
