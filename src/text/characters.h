/* Unicode processing that does not depend on the font. */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

#define MAX_CHARACTERS 50000

#define SOFT_HYPHEN 0xad
#define ZERO_WIDTH_JOINER 0x200d
#define ELLIPSIS 0x2026

typedef ARRAY(uint32_t) character_list;

/*
 * Decodes UTF-8 into an empty list, which the caller frees either way. Line ends become '\n', and a
 * tab a space. Broken UTF-8 is an error unless `lenient`, which makes it '?'.
 */
bool characters_decode(const char *text, bool lenient, character_list *list, struct error *error);

/*
 * The length of the grapheme cluster at the start of `text`: a letter with its marks, a Hangul or
 * Indic syllable, a flag or an emoji sequence. `count` is at least 1.
 */
size_t grapheme_length(const uint32_t *text, size_t count);

static inline bool character_within(uint32_t character, uint32_t first, uint32_t last)
{
    return character >= first && character <= last;
}

/* Unicode's default ignorable characters, less the fillers that HarfBuzz draws: they need no glyph.
 */
bool character_is_invisible(uint32_t character);

/* A decimal digit of any script. */
bool character_is_digit(uint32_t character);

/* A space of any width. */
bool character_is_space(uint32_t character);

/* For messages, such as: "é" (U+00E9) */
struct character_name {
    char text[24];
};

struct character_name character_name(uint32_t character);

/* Two of these make a country's flag. */
bool character_is_regional_indicator(uint32_t character);

/* A skin tone, or one of the tags that spell a region's flag. It changes the emoji before it. */
bool character_is_emoji_modifier(uint32_t character);
