#include "text/glyph_color.h"

#include <stdlib.h>
#include <string.h>
#include FT_COLOR_H

#include "image/scale.h"
#include "text/glyph_stroke.h"

/* A layer with this palette index takes the text's colour. */
#define FOREGROUND_INDEX 0xffff

struct layer {
    FT_LayerIterator iterator; /* all zeros before the first layer */
    struct glyph_request request;
    FT_UInt palette_index;
};

static bool next_layer(const struct glyph_request *request, struct layer *layer)
{
    layer->request = *request;
    return FT_Get_Color_Glyph_Layer(request->font->face, request->glyph, &layer->request.glyph,
                                    &layer->palette_index, &layer->iterator);
}

static bool is_picture(const struct glyph_request *request)
{
    return !FT_IS_SCALABLE(request->font->face);
}

bool glyph_is_color(const struct glyph_request *request)
{
    return font_has_color(request->font) && request->glyph != GLYPH_MISSING_BOX &&
           (is_picture(request) || next_layer(request, &(struct layer){0}));
}

static bool measure_layers(const struct glyph_request *request, struct rect *box,
                           struct error *error)
{
    *box = (struct rect){0};
    for (struct layer layer = {0}; next_layer(request, &layer);) {
        struct rect part;
        if (!glyph_shape_box(&layer.request, &part, error))
            return false;
        *box = rect_union(*box, part);
    }
    return true;
}

static color color_of(const struct layer *layer, const FT_Color *palette)
{
    if (layer->palette_index == FOREGROUND_INDEX)
        return layer->request.foreground;
    FT_Color entry = palette[layer->palette_index];
    return (color)entry.alpha << 24 | entry.red << 16 | entry.green << 8 | entry.blue;
}

static bool draw_layers(const struct glyph_request *request, struct rect box, uint32_t *colors,
                        struct error *error)
{
    struct font *font = request->font;
    FT_Color *palette;
    if (!font_check(font, FT_Palette_Select(font->face, 0, &palette), error))
        return false;
    size_t pixels = (size_t)box.width * box.height;
    uint8_t *coverage = malloc(pixels);
    bool done = coverage || fail_memory(error);
    for (struct layer layer = {0}; done && next_layer(request, &layer);) {
        memset(coverage, 0, pixels);
        done = glyph_shape_draw(&layer.request, box, coverage, error);
        uint32_t ink = premultiply(color_of(&layer, palette));
        for (size_t i = 0; done && i < pixels; i++) {
            uint32_t over = color_multiply(ink, coverage[i] * 0x01010101u);
            colors[i] = over + color_multiply(colors[i], (0xff - (over >> 24)) * 0x01010101u);
        }
    }
    free(coverage);
    return done;
}

/* Loads a picture into the face's glyph slot, and gives its box at the request's size. */
static bool load_picture(const struct glyph_request *request, int flags, struct rect *box,
                         struct error *error)
{
    struct font *font = request->font;
    *box = (struct rect){0};
    if (!font_set_size(font, request->size, error) ||
        !font_check(font, FT_Load_Glyph(font->face, request->glyph, FT_LOAD_COLOR | flags), error))
        return false;
    FT_GlyphSlot slot = font->face->glyph;
    if (slot->bitmap.width == 0 || slot->bitmap.rows == 0)
        return true;
    int size = request->size, em = font->face->size->metrics.y_ppem;
    int64_t x = mul_div_round(slot->bitmap_left, size, em);
    int64_t y = mul_div_round(-slot->bitmap_top, size, em);
    int64_t width = max64(mul_div_round(slot->bitmap.width, size, em), 1);
    int64_t height = max64(mul_div_round(slot->bitmap.rows, size, em), 1);
    if (!glyph_check_extent(font, max64(llabs(x) + width, llabs(y) + height / 2) * SUBPIXELS,
                            error))
        return false;
    *box = (struct rect){x + request->phase.x / SUBPIXELS, y + request->phase.y / SUBPIXELS, width,
                         height};
    return true;
}

/* FreeType's pixels are premultiplied blue, green, red and alpha. */
static void copy_straight(const FT_Bitmap *from, const struct bitmap *to)
{
    for (int y = 0; y < to->height; y++) {
        const uint8_t *bgra = from->buffer + (ptrdiff_t)y * from->pitch;
        color *row = bitmap_row(to, y);
        for (int x = 0; x < to->width; x++, bgra += 4) {
            uint32_t alpha = bgra[3];
            row[x] = alpha << 24;
            for (int i = 0; alpha > 0 && i < 3; i++)
                row[x] |= min64((bgra[i] * 0xff + alpha / 2) / alpha, 0xff) << 8 * i;
        }
    }
}

/* Makes a new bitmap of the picture, as large as `box`. */
static bool scale_picture(const struct glyph_request *request, struct rect *box,
                          struct bitmap *scaled, struct error *error)
{
    struct font *font = request->font;
    struct budget *budget = font->context->budget;
    if (!load_picture(request, 0, box, error))
        return false;
    const FT_Bitmap *strike = &font->face->glyph->bitmap;
    if (strike->pixel_mode != FT_PIXEL_MODE_BGRA)
        return fail_input(error, "%s has a picture that is not in colour; use a scalable font",
                          font_name(font));
    struct bitmap straight;
    if (!bitmap_init(&straight, strike->width, strike->rows, budget, error))
        return false;
    copy_straight(strike, &straight);
    bool done = bitmap_scale(&straight, rect_of_size(bitmap_size(&straight)), rect_size(*box),
                             FILTER_SMOOTH, scaled, budget, error);
    bitmap_finish(&straight, budget);
    return done;
}

static bool draw_picture(const struct glyph_request *request, uint32_t *colors, struct error *error)
{
    struct rect box;
    struct bitmap scaled;
    if (!scale_picture(request, &box, &scaled, error))
        return false;
    for (size_t i = 0; i < (size_t)box.width * box.height; i++) {
        color pixel = scaled.pixels[i];
        if (!request->antialias)
            pixel = pixel >> 31 ? pixel | 0xff000000 : 0;
        colors[i] = premultiply(pixel);
    }
    bitmap_finish(&scaled, request->font->context->budget);
    return true;
}

/* The whole pixels that an outline adds on each side of a picture. */
static int margin_of(const struct glyph_request *request)
{
    return (request->outline + SUBPIXELS - 1) / SUBPIXELS;
}

static bool is_solid(const struct bitmap *bitmap, int x, int y)
{
    return rect_contains(rect_of_size(bitmap_size(bitmap)), (struct point){x, y}) &&
           bitmap_row(bitmap, y)[x] >> 31;
}

/* Fills the picture's solid pixels, and strokes those at their edge. */
static bool draw_picture_outline(const struct stroke *stroke)
{
    struct rect box;
    struct bitmap scaled;
    if (!scale_picture(stroke->request, &box, &scaled, stroke->error))
        return false;
    int margin = margin_of(stroke->request);
    bool done = true;
    for (int y = 0; done && y < box.height; y++)
        for (int x = 0; done && x < box.width; x++) {
            if (!is_solid(&scaled, x, y))
                continue;
            stroke->coverage[(size_t)(y + margin) * stroke->size.width + x + margin] = 0xff;
            struct stroke_point centre = {x + margin + 0.5, y + margin + 0.5};
            bool is_inside = is_solid(&scaled, x - 1, y) && is_solid(&scaled, x + 1, y) &&
                             is_solid(&scaled, x, y - 1) && is_solid(&scaled, x, y + 1);
            done = is_inside || stroke_line(stroke, centre, centre);
        }
    bitmap_finish(&scaled, stroke->request->font->context->budget);
    return done;
}

bool glyph_color_box(const struct glyph_request *request, struct rect *box, struct error *error)
{
    if (!is_picture(request))
        return measure_layers(request, box, error);
    if (!load_picture(request, FT_LOAD_BITMAP_METRICS_ONLY, box, error))
        return false;
    int margin = rect_is_empty(*box) ? 0 : margin_of(request);
    *box = (struct rect){box->x - margin, box->y - margin, box->width + 2 * margin,
                         box->height + 2 * margin};
    return true;
}

bool glyph_color_draw(const struct glyph_request *request, struct rect box, uint32_t *colors,
                      struct error *error)
{
    return is_picture(request) ? draw_picture(request, colors, error)
                               : draw_layers(request, box, colors, error);
}

bool glyph_color_draw_outline(const struct glyph_request *request, struct rect box,
                              uint8_t *coverage, struct error *error)
{
    if (is_picture(request))
        return draw_picture_outline(&(struct stroke){request, rect_size(box), coverage, error});
    for (struct layer layer = {0}; next_layer(request, &layer);)
        if (!glyph_shape_draw(&layer.request, box, coverage, error))
            return false;
    return true;
}
