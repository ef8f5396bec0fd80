/* Scans a value from left to right, ignoring letter case and blanks between its parts. */
#pragma once

#include <stdbool.h>

#include "base/integer.h"

/* On a match each of these advances *text. Otherwise it returns false and leaves *text as it is. */
bool scan_word(const char **text, const char *word);
bool scan_end(const char **text);
bool scan_integer(const char **text, int64_t *value);

/* An exact number such as 3, -0.25, .5 or 1/30. */
bool scan_number(const char **text, struct ratio *value);

/* The x of 600x400, or the multiplication sign U+00D7. */
bool scan_times(const char **text);
