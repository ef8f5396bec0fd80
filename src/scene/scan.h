/* Reading a value from left to right. Blanks between its parts, and letter case, do not count. */
#pragma once

#include <stdbool.h>

#include "base/integer.h"

/* Each of these steps over what it finds, and otherwise leaves *text alone and is false. */
bool scan_word(const char **text, const char *word);
bool scan_end(const char **text);
bool scan_integer(const char **text, int64_t *value);

/* Such as 3, -0.25, .5 or 1/30, exactly. */
bool scan_number(const char **text, struct ratio *value);

/* The x of 600x400, or the sign that a word processor makes of it. */
bool scan_times(const char **text);
