/* A file of NAME = VALUE lines that says how the screen is mounted, for --options. */
#pragma once

#include "cli/options.h"

/* Every sound line takes effect. The error is that of the first line that is not. */
bool option_file_read(struct options *options, const char *path, struct error *error);
