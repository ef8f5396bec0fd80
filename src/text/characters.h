/* Unicode processing that does not depend on the font. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include <stdint.h>

#define MAX_CHARACTERS 50000

typedef ARRAY(uint32_t) character_list;

/*
 * Decodes UTF-8 into an empty list, which the caller frees either way. Line ends become '\n', a
 * tab a space, and a letter with a separate accent the one character that keyboards give.
 * Broken UTF-8 is an error unless `lenient`, which makes it '?'.
 */
bool characters_decode(const char *text, bool lenient, character_list *list, struct error *error);

/* Puts one line in the order in which it is seen, left to right, and joins Arabic letters. */
bool characters_arrange(const uint32_t *line, size_t count, uint32_t *seen, struct error *error);

/* Format characters and variation selectors: they take no room and need no glyph. */
bool character_is_invisible(uint32_t character);

/* A space of any width. */
bool character_is_space(uint32_t character);

/* An accent or vowel sign that belongs over or under the middle of the letter before it. */
bool character_is_centred_mark(uint32_t character);
