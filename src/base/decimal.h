/*
 * Exact decimal numbers. A text is a number if it has an optional sign, digits and at most one
 * point, as in 7, -0.25, .5 or 007. Blanks around it are ignored.
 */
#pragma once

#include <stdint.h>

#include "base/text_buffer.h"

/* Arithmetic is on counts of millionths, with 12 digits before the point. */
#define DECIMAL_PLACES 6
#define DECIMAL_ONE INT64_C(1000000)
#define DECIMAL_MAX INT64_C(999999999999999999)
#define DECIMAL_BYTES 24

bool decimal_is_number(const char *text);

/* Rounds to millionths. A number out of range gives DECIMAL_MAX + 1, with its sign. */
bool decimal_parse(const char *text, int64_t *millionths);

/* The shortest form, such as 3 or -0.25. */
void decimal_format(int64_t millionths, char text[DECIMAL_BYTES]);

/* Like strcmp(), for two numbers with any count of digits. */
int decimal_compare(const char *first, const char *second);

/*
 * Appends a number, rounded to `places` with halves away from 0, or for -1 with the places that it
 * has. Zeros after the sign fill it to `width` characters. False if memory ran out.
 */
bool decimal_append(struct text_buffer *out, const char *number, int places, int width);
