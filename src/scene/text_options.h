/* The keys for the content and the style of a text. */
#pragma once

#include "scene/parser.h"

/* The keys of text_options_init() but `text`, for warn_no_effect(). */
#define TEXT_STYLE_KEYS                                                                            \
    "font, font-size, font-weight, font-style, font-face, lang, color, width, align, valign, "     \
    "line-height, overflow, outline, shadow, antialias"

struct text_options {
    const char *text;
    const char *separator;      /* or NULL */
    struct text_source *source; /* set by text_options_render() if the text has a {…} */
    struct font_request font;
    struct text_style style; /* `width` sets only its wrap_width: the section decides on the box */
};

/* Sets the defaults, and returns the keys. */
struct key_table text_options_init(struct text_options *options);

/* The same without the key `text`. */
struct key_table text_options_init_style(struct text_options *options);

/* The key `separator`, for a section whose texts may hold `*`. */
struct key_table text_options_separator_key(struct text_options *options);

/*
 * Opens the fonts, which completes the style. The style then lasts as long as the scene. On failure
 * adds an error and returns false.
 */
bool text_options_open(struct scene_parser *parser, const struct section *section,
                       struct text_options *options);

/*
 * Opens the fonts and renders the text of a layer, which the scene owns. It is empty if the text
 * has a `{…}`. On failure adds an error and returns NULL.
 */
struct rendered_text *text_options_render(struct scene_parser *parser,
                                          const struct section *section, const struct name *layer,
                                          struct text_options *options);
