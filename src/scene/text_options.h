/* The keys that say what a text reads and how it looks. */
#pragma once

#include "scene/parser.h"

struct text_options {
    const char *text, *font;
    struct text_style style;
};

/* Gives a wording its defaults, and returns its keys. */
struct key_table text_options_init(struct text_options *options);

/* Opens the font, and draws words that the scene keeps. NULL, with a mistake, on failure. */
struct rendered_text *text_options_render(struct scene_parser *parser,
                                          const struct section *section,
                                          struct text_options *options);
