/* Decides whether a font can draw a grapheme cluster, by the rules that HarfBuzz shapes with. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The characters that a font has glyphs for. */
struct character_set {
    bool (*has)(const void *context, uint32_t character);
    const void *context;
};

/* Characters may be composed or decomposed to fit the set, and invisible ones need no glyph. */
bool cluster_is_covered(const uint32_t *cluster, size_t length, struct character_set set);

enum presentation {
    PRESENTATION_ANY,
    PRESENTATION_TEXT,  /* asked for by U+FE0E */
    PRESENTATION_EMOJI, /* by U+FE0F, or as a flag, a skin tone, a keycap or a joined emoji */
};

enum presentation cluster_presentation(const uint32_t *cluster, size_t length);

/* Whether a character by itself is usually shown as a colour emoji. */
bool character_is_emoji(uint32_t character);
