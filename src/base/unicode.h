/* Compares names that can be spelt in more than one way. */
#pragma once

#include <stdbool.h>

/*
 * Whether two UTF-8 file names are canonically equivalent, as é is to e with a combining accent.
 * Invalid UTF-8 is equivalent to nothing.
 */
bool names_are_equivalent(const char *first, const char *second);

/* The same, but A to Z match a to z, with or without accents. */
bool names_are_equivalent_in_any_case(const char *first, const char *second);

/* Whether two texts differ at most in the case of Latin, Greek, Cyrillic and Armenian letters. */
bool texts_match_in_any_case(const char *first, const char *second);
