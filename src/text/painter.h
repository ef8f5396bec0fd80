/* Paints glyphs with their outline and shadow into a rectangle of pixels. */
#pragma once

#include "base/picture.h"
#include "text/glyph.h"
#include "text/text_style.h"

/* From the top down. Each has a byte of coverage for every pixel. */
enum text_plane {
    PLANE_FILL,
    PLANE_OUTLINE,
    PLANE_SHADOW,
    PLANE_COUNT,
};

struct painter {
    const struct text_style *style;
    struct budget *budget;
    struct error *error;

    uint32_t colors[PLANE_COUNT][256]; /* premultiplied, for each coverage */
    struct rect area;                  /* that is being painted */
    uint8_t *planes[PLANE_COUNT];
    uint32_t *pixels; /* premultiplied; until the planes are combined, the colour glyphs */
    bool has_color_glyphs;
    uint64_t reserved_bytes;
};

void painter_init(struct painter *painter, const struct text_style *style, struct budget *budget,
                  struct error *error);

/* Whether the style draws anything on a plane. */
bool style_uses_plane(const struct text_style *style, enum text_plane plane);

/* Starts a clear area. Call painter_end() even on failure. */
bool painter_begin(struct painter *painter, struct rect area);
void painter_end(struct painter *painter);

/* Adds the part of a glyph that is inside the area. `pen` is in whole pixels. */
bool painter_add(struct painter *painter, enum text_plane plane, const struct glyph_bitmap *glyph,
                 struct point pen);

/* Combines the planes. The picture is drawn at the top left of the area. NULL on failure. */
struct picture *painter_create_picture(struct painter *painter);
