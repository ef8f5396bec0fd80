/* A text to pictures. */
#pragma once

#include "base/rendered_text.h"
#include "image/font.h"

struct text_style {
    struct font *font;
    int size; /* the em in pixels, from 1 to MAX_FONT_SIZE */
    color color;
    int align;      /* of shorter lines, in halves: 0 is left, 1 centred and 2 right */
    int wrap_width; /* in pixels; 0 breaks lines only at '\n' */
    bool lenient;   /* what the font lacks becomes '?' and is no error */
};

/* The caller holds the result once. It may outlive the font, but not the budget. */
struct rendered_text *text_render(const struct text_style *style, const char *text,
                                  struct budget *budget, struct error *error);
