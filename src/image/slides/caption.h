/* Reads the text file that holds a slide's caption. */
#pragma once

#include "base/error.h"

/*
 * Returns valid UTF-8 for free(), without a byte order mark, carriage returns or the line breaks at
 * its end. NULL on failure. Errors name the file.
 */
char *caption_read(const char *path, struct error *error);
