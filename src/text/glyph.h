/* The pixels of glyphs, through the cache of their font's library. */
#pragma once

#include "text/font.h"

/* In place of a glyph's number: a hollow box, for a character that no font has. */
#define GLYPH_MISSING_BOX UINT32_MAX

struct glyph_request {
    struct font *font;
    uint32_t glyph;
    int size;
    struct point phase; /* the pen's fraction of a pixel, 0 to 63 */
    bool antialias;     /* if false, the pen moves to the nearest whole pixel */
    int outline;        /* if above 0, the glyph grown by this many 64ths, as coverage */
    color foreground;   /* for the layers of a colour glyph that use the text's colour */
};

struct glyph_bitmap {
    struct rect box;         /* whole pixels, from the pen's whole pixel on the baseline */
    const uint8_t *coverage; /* box.width * box.height bytes; or NULL, and then: */
    const uint32_t *colors;  /* premultiplied 0xAARRGGBB, for a colour glyph */
};

/* The advance of GLYPH_MISSING_BOX. */
static inline int font_missing_advance(int size)
{
    return size * SUBPIXELS * 5 / 8;
}

/* The box alone. It is cheap also for a huge glyph, so memory can be checked before drawing. */
bool glyph_measure(const struct glyph_request *request, struct rect *box, struct error *error);

/* The bitmap is valid until the next call for a font of the same library. */
bool glyph_get(const struct glyph_request *request, struct glyph_bitmap *bitmap,
               struct error *error);
