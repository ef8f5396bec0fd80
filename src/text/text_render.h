/* Renders a text into pictures. */
#pragma once

#include "base/rendered_text.h"
#include "text/font_list.h"

struct text_style {
    struct font *font;
    int size; /* the em in pixels, from 1 to MAX_FONT_SIZE */
    color color;
    int align;      /* of shorter lines: 0 is left, 1 centred and 2 right */
    int wrap_width; /* in pixels; 0 breaks lines only at '\n' */
    bool lenient;   /* draw '?' for a missing character, and do not fail */
};

/* Returns one reference to the result, which may outlive the font but not the budget. */
struct rendered_text *text_render(const struct text_style *style, const char *text,
                                  struct budget *budget, struct error *error);
