/* Reads the file of --options: NAME = VALUE lines that set the display's options. */
#pragma once

#include "cli/options.h"

/* Every valid line takes effect. The error is that of the first invalid line. */
bool option_file_read(struct options *options, const char *path, struct error *error);
