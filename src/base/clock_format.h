/* The text of a clock or a countdown at a Unix time, and when that text next changes. */
#pragma once

#include <locale.h>

#include "base/error.h"
#include "base/zone.h"

#define CLOCK_TEXT_BYTES 1024

struct clock_format {
    const char *text; /* with the conversions of strftime() */
    const struct zone *zone;
    locale_t locale; /* for the names of days and months */
    bool counts_down;
    int64_t until; /* the Unix time at which a countdown reaches 0 */
};

/* Fails if the text has a conversion that is unknown, or that a countdown cannot show. */
bool clock_format_check(const struct clock_format *format, struct error *error);

/* Whether it shows a time at all. */
bool clock_format_has_time(const struct clock_format *format);

/* Whether it shows something that depends on the locale. */
bool clock_format_has_names(const struct clock_format *format);

/* The format must have passed the check. False if the result was too long, and is cut short. */
bool clock_format_write(const struct clock_format *format, int64_t unix_time,
                        char text[CLOCK_TEXT_BYTES]);

/*
 * The Unix time at which the text next changes, or INT64_MAX. For a text that holds for over a
 * year, it may be an earlier time at which to ask again.
 */
int64_t clock_format_next_change(const struct clock_format *format, int64_t unix_time);
