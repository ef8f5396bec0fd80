/*
 * Finds the font, script and direction of each character, and where lines may break. None of it
 * depends on the font size.
 */
#pragma once

#include <hb.h>

#include "text/text_style.h"

struct character_info {
    struct font *font; /* NULL if no font has the character */
    hb_script_t script;
    int8_t level, paragraph_level; /* bidi embedding levels: odd is right to left */
    bool starts_grapheme;
    bool ends_run;    /* even if the next character has the same font, script and level */
    bool starts_word; /* a line may break before it; only set if the style wraps */
};

/* The characters from `start` up to, but not including, `end`. */
struct span {
    size_t start, end;
};

/* After the text's `count` characters come a '\n' and the two that layout may add to a line. */
struct itemized_text {
    uint32_t *characters;
    struct character_info *info;
    size_t count;
    size_t hyphen, ellipsis; /* the indexes of those two */
};

/* Call itemized_text_finish() even on failure. */
bool itemize(struct itemized_text *text, const char *utf8, const struct text_style *style,
             struct budget *budget, struct error *error);
void itemized_text_finish(struct itemized_text *text);

/* The first run of a span that is not empty: characters of one font, script and level. */
struct span first_run(const struct itemized_text *text, struct span span);

/* The characters from `start` to the next '\n', or to the end of the text. */
struct span paragraph_at(const struct itemized_text *text, size_t start);
