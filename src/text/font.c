#include "text/font.h"

#include <ft2build.h>
#include <stdlib.h>
#include <string.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "base/embed.h"

EMBED(builtin_font, "assets/builtin/sans.ttf")

/* Below this size in pixels, glyphs are hinted vertically, which keeps them sharp. */
#define HINTED_BELOW 32

/* Loading and hinting a glyph takes about as long as processing this many pixels. */
#define GLYPH_WORK 1024

struct font {
    char *name;
    struct bytes file; /* empty for the built-in font */
    struct budget *budget;
    FT_Library library;
    FT_Face face;
    int size;
};

static bool check(const struct font *font, FT_Error status, struct error *error)
{
    if (status == FT_Err_Out_Of_Memory)
        return fail_memory(error);
    return status == 0 ||
           fail_input(error, "%s is damaged, or is not a font; use a TTF, OTF or TTC file",
                      font->name);
}

static bool open_font(struct font *font, const char *path, struct error *error)
{
    font->name = strdup(path ? path : "the built-in font");
    if (!font->name || FT_Init_FreeType(&font->library) != 0)
        return fail_memory(error);
    if (path && !budget_read_file(font->budget, path, &font->file, error))
        return false;
    struct bytes file = path ? font->file : builtin_font();
    if (!check(font, FT_New_Memory_Face(font->library, file.data, file.size, 0, &font->face),
               error))
        return false;
    return FT_IS_SCALABLE(font->face) ||
           fail_input(error, "%s has bitmaps and no outlines; use a scalable font", font->name);
}

struct font *font_create(const char *path, struct budget *budget, struct error *error)
{
    struct font *font = calloc(1, sizeof *font);
    if (!font) {
        (void)fail_memory(error);
        return NULL;
    }
    font->budget = budget;
    if (open_font(font, path, error))
        return font;
    font_destroy(font);
    return NULL;
}

void font_destroy(struct font *font)
{
    if (!font)
        return;
    FT_Done_FreeType(font->library);
    budget_release(font->budget, font->file.size);
    bytes_free(&font->file);
    free(font->name);
    free(font);
}

const char *font_name(const struct font *font)
{
    return font->name;
}

uint32_t font_glyph(const struct font *font, uint32_t character)
{
    return FT_Get_Char_Index(font->face, character);
}

bool font_set_size(struct font *font, int size, struct line_metrics *metrics, struct error *error)
{
    if (size != font->size && !check(font, FT_Set_Pixel_Sizes(font->face, 0, size), error))
        return false;
    font->size = size;
    const FT_Size_Metrics *scaled = &font->face->size->metrics;
    metrics->ascent = scaled->ascender / SUBPIXELS;
    metrics->height = max64(scaled->height / SUBPIXELS, 1);
    return true;
}

static bool load(struct font *font, uint32_t glyph, struct error *error)
{
    int hinting = font->size < HINTED_BELOW ? FT_LOAD_TARGET_LIGHT : FT_LOAD_NO_HINTING;
    return budget_poll(font->budget, GLYPH_WORK, error) &&
           check(font, FT_Load_Glyph(font->face, glyph, FT_LOAD_NO_BITMAP | hinting), error);
}

bool font_measure(struct font *font, uint32_t glyph, struct glyph_metrics *metrics,
                  struct error *error)
{
    if (!load(font, glyph, error))
        return false;
    FT_BBox box;
    FT_Outline_Get_CBox(&font->face->glyph->outline, &box);
    int64_t advance = font->face->glyph->linearHoriAdvance / (0x10000 / SUBPIXELS);
    int64_t extent = max64(max64(box.xMax, box.yMax), -min64(box.xMin, box.yMin));
    if (max64(extent, llabs(advance)) > (int64_t)MAX_SIDE / 2 * SUBPIXELS)
        return fail_input(error, "a letter of %s is too large to draw; lower font-size",
                          font->name);
    *metrics = (struct glyph_metrics){
        advance, {box.xMin, -box.yMax, box.xMax - box.xMin, box.yMax - box.yMin}};
    return true;
}

int font_kerning(const struct font *font, uint32_t left, uint32_t right)
{
    FT_Vector kerning;
    return FT_Get_Kerning(font->face, left, right, FT_KERNING_UNFITTED, &kerning) ? 0 : kerning.x;
}

/* FreeType counts rows from the bottom. */
static void paint_spans(int y, int count, const FT_Span *spans, void *target)
{
    const struct bitmap *bitmap = target;
    color *row = bitmap_row(bitmap, bitmap->height - 1 - y);
    for (const FT_Span *span = spans; span < spans + count; span++)
        for (int x = span->x; x < span->x + span->len; x++)
            row[x] = (color)min64((row[x] >> 24) + span->coverage, 0xff) << 24;
}

bool font_paint(struct font *font, uint32_t glyph, struct point pen, const struct bitmap *bitmap,
                struct error *error)
{
    if (!budget_poll(font->budget, (size_t)font->size * font->size, error) ||
        !load(font, glyph, error))
        return false;
    FT_Outline *outline = &font->face->glyph->outline;
    FT_Outline_Translate(outline, pen.x, (FT_Pos)bitmap->height * SUBPIXELS - pen.y);
    FT_Raster_Params request = {
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
        .gray_spans = paint_spans,
        .user = (void *)bitmap,
        .clip_box = {0, 0, bitmap->width, bitmap->height},
    };
    return check(font, FT_Outline_Render(font->library, outline, &request), error);
}
