/* The keys for the content and the style of a text. */
#pragma once

#include "scene/parser.h"

struct text_options {
    const char *text, *font;
    struct text_style style;
};

/* Sets the defaults, and returns the keys. */
struct key_table text_options_init(struct text_options *options);

/*
 * Opens the font and renders the text, which the scene owns. On failure adds an error and returns
 * NULL.
 */
struct rendered_text *text_options_render(struct scene_parser *parser,
                                          const struct section *section,
                                          struct text_options *options);
