/* The inside of a font, for the files that open fonts and draw glyphs. */
#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H

#include "text/font.h"
#include "text/glyph_cache.h"

/* What the fonts of one library share. */
struct font_context {
    FT_Library freetype;
    struct budget *budget;
    struct glyph_cache cache;
};

struct font_variant {
    int face;   /* in a collection */
    int weight; /* 0 leaves a variable font at its default */
    bool italic;
};

struct font {
    struct font_context *context;
    const char *path; /* NULL for the built-in font */
    struct font_variant variant;
    FT_Face face;
    int size; /* that `face` is set to */
    hb_font_t *shaper;
    int shaper_size;
    int synthetic_weight; /* what the face lacks of the variant's weight, if it is made bold */
    bool synthetic_italic;
};

/* `path` and `file` must outlive the font. With a NULL `path`, this opens the built-in font. */
struct font *font_create(struct font_context *context, const char *path, struct bytes file,
                         struct font_variant variant, struct error *error);
void font_destroy(struct font *font);

/* Whether the font has a glyph for the character, in a format that can be drawn. */
bool font_can_draw(const struct font *font, uint32_t character);

/* Turns FreeType's status into an error that names the font. */
bool font_check(const struct font *font, FT_Error status, struct error *error);

/* Sets the size of `face`. A font of bitmaps takes the strike that scales best to that size. */
bool font_set_size(struct font *font, int size, struct error *error);

/* How much wider synthetic bold makes each stem and each advance; 0 if it is not used. */
static inline int font_bold_growth(const struct font *font, int size)
{
    /* The step from normal to bold adds 1/28 em. */
    return size * SUBPIXELS * font->synthetic_weight /
           (28 * (FONT_WEIGHT_BOLD - FONT_WEIGHT_NORMAL));
}
