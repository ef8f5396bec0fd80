/* Judges a picture file by its first and last bytes, which is far quicker than decoding it. */
#pragma once

#include "base/error.h"

/*
 * Fails if the file cannot be read, or does not start as a picture does. *looks_whole tells whether
 * it also ends as its format requires. If it does not, it is cut off, or has other data appended.
 */
bool file_ends_check(const char *path, bool *looks_whole, struct error *error);
