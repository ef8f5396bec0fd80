/*
 * Exact decimal numbers. A text is a number if it has an optional sign, digits and at most one
 * point, as in 7, -0.25, .5 or 007. Blanks around it are ignored. A comma between digits may stand
 * for the point. Before either, the other may mark the thousands: 1.299,00 or 1,299.00.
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

/* True for a number such as 1,299 or 1.299. Its mark counts as the decimal one all the same. */
bool decimal_looks_like_thousands(const char *text);

/* The point or comma before a number's decimals. 0 if it has none, or is not a number. */
char decimal_mark(const char *text);

/* Rounds to millionths. A number out of range gives DECIMAL_MAX + 1, with its sign. */
bool decimal_parse(const char *text, int64_t *millionths);

/* The shortest form, such as 3 or -0.25. */
void decimal_format(int64_t millionths, char text[DECIMAL_BYTES]);

/* Like strcmp(), for two numbers with any count of digits. */
int decimal_compare(const char *first, const char *second);

/*
 * Appends a number, rounded to `places` with halves away from 0, or for -1 with the places that it
 * has. It keeps its marks. Zeros after the sign fill it to `width` characters. False if memory ran
 * out.
 */
bool decimal_append(struct text_buffer *out, const char *number, int places, int width);
