/* How a text looks. Only `fonts`, `size` and `color` must be set: 0 is the default of the rest. */
#pragma once

#include "text/font_list.h"

/* Each value is the number of halves of the spare room that go before the text. */
enum text_align {
    ALIGN_START, /* left or top */
    ALIGN_CENTER,
    ALIGN_END,
};

/* What happens to a text that is larger than its box. */
enum text_overflow {
    OVERFLOW_CLIP,
    OVERFLOW_ELLIPSIS,
    OVERFLOW_SHRINK, /* to the largest font size at which it fits with no word broken */
};

/* At most one is above 0. With neither, the first font gives the height. */
struct line_height {
    int pixels, percent; /* the percentage is of the font size */
};

struct text_outline {
    int width; /* in 64ths of a pixel */
    color color;
};

struct text_shadow {
    struct point offset;
    color color;
};

/* A callback for each character that no font has. */
struct missing_observer {
    void (*note)(void *context, uint32_t character); /* or NULL */
    void *context;
};

struct text_style {
    struct font_list *fonts;
    int size; /* the em in pixels, from 1 to MAX_FONT_SIZE */
    color color;
    const char *lang; /* BCP 47, or NULL */

    int wrap_width;    /* in pixels; 0 breaks lines only at '\n' */
    struct size box;   /* a side of 0 is as long as the text */
    int align, valign; /* each an enum text_align */
    int overflow;      /* an enum text_overflow */
    struct line_height line_height;

    struct text_outline outline;
    struct text_shadow shadow;
    bool aliased; /* each pixel is either fully covered or clear */

    /* With either of these, a character that no font has is drawn as a box and is no error. */
    struct missing_observer missing;
    bool lenient; /* also draws '?' for bytes that are not UTF-8 */
};
