#include "text/glyph_shape.h"

#include <stdlib.h>
#include <string.h>
#include FT_OUTLINE_H

#include "text/glyph_stroke.h"

/* Below this size in pixels, glyphs are hinted vertically, which keeps them sharp. */
#define HINTED_BELOW 32

/* The tangent of 12 degrees, in 16.16. */
#define ITALIC_SHEAR 0x366a

bool glyph_check_extent(const struct font *font, int64_t extent, struct error *error)
{
    return extent <= (int64_t)MAX_SIDE / 2 * SUBPIXELS ||
           fail_input(error, "a letter of %s is too large to draw; lower font-size",
                      font_name(font));
}

/* An entry whose data is a copy of the outline, followed by its arrays. */
static struct glyph_entry *copy_shape(const struct glyph_key *key, const FT_Outline *outline)
{
    size_t points = outline->n_points * sizeof *outline->points;
    size_t contours = outline->n_contours * sizeof *outline->contours;
    struct glyph_entry *entry =
        glyph_entry_create(key, sizeof *outline + points + contours + outline->n_points);
    if (!entry)
        return NULL;
    FT_Outline *copy = (FT_Outline *)entry->data;
    *copy = (FT_Outline){.n_points = outline->n_points, .n_contours = outline->n_contours};
    copy->points = (void *)(copy + 1);
    copy->contours = (void *)(copy->points + copy->n_points);
    copy->tags = (void *)(copy->contours + copy->n_contours);
    if (outline->n_points > 0)
        FT_Outline_Copy(outline, copy);
    return entry;
}

/* The sides are whole pixels from the pen. */
static struct glyph_entry *create_missing_box(const struct glyph_key *key)
{
    int size = key->size;
    FT_Pos line = max64(size / 16, 1) * SUBPIXELS, left = (FT_Pos)(size + 5) / 12 * SUBPIXELS;
    FT_Pos right = left + max64(size * 7 / 15, 3) * SUBPIXELS;
    FT_Pos top = max64(size * 7 / 10, 3) * SUBPIXELS;
    FT_Vector points[] = {{left, 0},
                          {left, top},
                          {right, top},
                          {right, 0},
                          {left + line, line},
                          {right - line, line},
                          {right - line, top - line},
                          {left + line, top - line}};
    char tags[8];
    memset(tags, FT_CURVE_TAG_ON, sizeof tags);
    short ends[] = {3, 7};
    return copy_shape(key, &(FT_Outline){2, 8, points, (void *)tags, (void *)ends, 0});
}

static bool load_outline(const struct glyph_request *request, struct error *error)
{
    struct font *font = request->font;
    int hinting = request->size >= HINTED_BELOW ? FT_LOAD_NO_HINTING
                  : request->antialias          ? FT_LOAD_TARGET_LIGHT
                                                : FT_LOAD_TARGET_MONO;
    if (!budget_poll(font->context->budget, GLYPH_WORK, error) ||
        !font_set_size(font, request->size, error) ||
        !font_check(font, FT_Load_Glyph(font->face, request->glyph, FT_LOAD_NO_BITMAP | hinting),
                    error))
        return false;
    FT_Outline *outline = &font->face->glyph->outline;
    int growth = font_bold_growth(font, request->size);
    /* Horizontal stems grow by half as much, which keeps the holes of "e" and "a" open. */
    if (growth > 0)
        FT_Outline_EmboldenXY(outline, growth, growth / 2);
    if (font->synthetic_italic)
        FT_Outline_Transform(outline, &(FT_Matrix){0x10000, ITALIC_SHEAR, 0, 0x10000});
    return true;
}

static bool set_bounds(const struct font *font, struct glyph_entry *entry, struct error *error)
{
    FT_BBox box;
    FT_Outline_Get_CBox((FT_Outline *)entry->data, &box);
    if (!glyph_check_extent(font, max64(max64(box.xMax, box.yMax), -min64(box.xMin, box.yMin)),
                            error))
        return false;
    entry->box = (struct rect){box.xMin, -box.yMax, box.xMax - box.xMin, box.yMax - box.yMin};
    return true;
}

/* Shapes are cached apart from pixels, because one shape serves every phase. */
static struct glyph_entry *get_shape(const struct glyph_request *request, struct error *error)
{
    struct font *font = request->font;
    struct glyph_key key = {.font = (uintptr_t)font,
                            .glyph = request->glyph,
                            .size = request->size,
                            .antialias = request->antialias,
                            .is_shape = true};
    struct glyph_entry *entry = glyph_cache_find(&font->context->cache, &key);
    if (entry)
        return entry;
    if (request->glyph == GLYPH_MISSING_BOX)
        entry = create_missing_box(&key);
    else if (load_outline(request, error))
        entry = copy_shape(&key, &font->face->glyph->outline);
    else
        return NULL;
    if (entry ? set_bounds(font, entry, error) : fail_memory(error)) {
        glyph_cache_add(&font->context->cache, entry);
        return entry;
    }
    free(entry);
    return NULL;
}

bool glyph_shape_bounds(const struct glyph_request *request, struct rect *bounds,
                        struct error *error)
{
    const struct glyph_entry *shape = get_shape(request, error);
    if (shape)
        *bounds = shape->box;
    return shape;
}

bool glyph_shape_box(const struct glyph_request *request, struct rect *box, struct error *error)
{
    struct rect bounds;
    if (!glyph_shape_bounds(request, &bounds, error))
        return false;
    int grow = request->outline, x = bounds.x + request->phase.x, y = bounds.y + request->phase.y;
    int left = floor_div(x - grow, SUBPIXELS), top = floor_div(y - grow, SUBPIXELS);
    int right = floor_div(x + bounds.width + grow - 1, SUBPIXELS) + 1;
    int bottom = floor_div(y + bounds.height + grow - 1, SUBPIXELS) + 1;
    *box = rect_is_empty(bounds) ? (struct rect){0}
                                 : (struct rect){left, top, right - left, bottom - top};
    return true;
}

/* FreeType counts rows from the bottom. */
static void paint_spans(int y, int count, const FT_Span *spans, void *data)
{
    const struct stroke *target = data;
    uint8_t *row = target->coverage + (size_t)(target->size.height - 1 - y) * target->size.width;
    /* An outline adds its width to each pixel whose centre is inside the glyph. */
    int growth = target->request->outline * 0xff / SUBPIXELS;
    for (const FT_Span *span = spans; span < spans + count; span++) {
        int level = span->coverage + (span->coverage < 0x80 ? 0 : growth);
        for (int x = span->x; x < span->x + span->len; x++)
            row[x] = min64(row[x] + level, 0xff);
    }
}

static bool add_fill(struct stroke *target, FT_Outline *outline)
{
    FT_Raster_Params parameters = {
        .flags = FT_RASTER_FLAG_AA | FT_RASTER_FLAG_DIRECT | FT_RASTER_FLAG_CLIP,
        .gray_spans = paint_spans,
        .user = target,
        .clip_box = {0, 0, target->size.width, target->size.height},
    };
    const struct font *font = target->request->font;
    return font_check(font, FT_Outline_Render(font->context->freetype, outline, &parameters),
                      target->error);
}

bool glyph_shape_draw(const struct glyph_request *request, struct rect box, uint8_t *coverage,
                      struct error *error)
{
    size_t pixels = (size_t)box.width * box.height;
    struct glyph_entry *shape = get_shape(request, error);
    if (!shape || !budget_poll(request->font->context->budget, pixels, error))
        return false;
    FT_Outline *outline = (FT_Outline *)shape->data;
    struct stroke target = {request, rect_size(box), coverage, error};
    FT_Pos x = request->phase.x - (FT_Pos)box.x * SUBPIXELS;
    FT_Pos y = (FT_Pos)(box.y + box.height) * SUBPIXELS - request->phase.y;
    FT_Outline_Translate(outline, x, y);
    bool done =
        add_fill(&target, outline) && (request->outline <= 0 || stroke_shape(&target, outline));
    FT_Outline_Translate(outline, -x, -y);
    for (size_t i = 0; !request->antialias && i < pixels; i++)
        coverage[i] = coverage[i] < 0x80 ? 0 : 0xff;
    return done;
}
