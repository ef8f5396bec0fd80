/* The keys for the content and the style of a text. */
#pragma once

#include "scene/parser.h"

/* The keys of text_options_init() but `text`, for warn_no_effect(). */
#define TEXT_STYLE_KEYS                                                                            \
    "font, font-size, font-weight, font-style, font-face, lang, color, width, align, valign, "     \
    "line-height, overflow, outline, shadow, antialias"

struct text_options {
    const char *text;
    struct font_request font;
    struct text_style style; /* `width` sets only its wrap_width: the section decides on the box */
};

/* Sets the defaults, and returns the keys. */
struct key_table text_options_init(struct text_options *options);

/*
 * Opens the fonts, which completes the style. The style then lasts as long as the scene. On failure
 * adds an error and returns false.
 */
bool text_options_open(struct scene_parser *parser, const struct section *section,
                       struct text_options *options);

/*
 * Opens the fonts and renders the text, which the scene owns. On failure adds an error and returns
 * NULL.
 */
struct rendered_text *text_options_render(struct scene_parser *parser,
                                          const struct section *section,
                                          struct text_options *options);
