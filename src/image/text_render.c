#include "image/text_render.h"

#include <stdlib.h>

#include "image/layout.h"

/* A line is cut into pictures no larger than this on a side. */
#define PIECE_SIDE 1024

struct press {
    const struct text_style *style;
    const struct layout *layout;
    struct rendered_text *rendered;
    struct budget *budget;
    struct error *error;
};

/* `piece` is a part of the line's ink. */
typedef bool piece_visitor(const struct press *press, size_t line_index, struct rect piece);

static bool visit_pieces(const struct press *press, piece_visitor *visit)
{
    for (size_t i = 0; i < press->layout->lines.count; i++) {
        struct rect ink = press->layout->lines.items[i].ink;
        for (int y = ink.y; y < ink.y + ink.height; y += PIECE_SIDE)
            for (int x = ink.x; x < ink.x + ink.width; x += PIECE_SIDE)
                if (!visit(press, i,
                           rect_intersect(ink, (struct rect){x, y, PIECE_SIDE, PIECE_SIDE})))
                    return false;
    }
    return true;
}

static bool pay_for_piece(const struct press *press, size_t line_index, struct rect piece)
{
    (void)line_index;
    uint64_t bytes = picture_bytes((struct size){piece.width, piece.height});
    if (!budget_reserve(press->budget, bytes, press->error))
        return false;
    press->rendered->bytes += bytes;
    return true;
}

static bool paint(const struct press *press, const struct text_line *line, struct rect piece,
                  const struct bitmap *bitmap)
{
    for (size_t i = line->first; i < line->first + line->count; i++) {
        const struct placed_glyph *placed = &press->layout->glyphs.items[i];
        struct point pen = {placed->pen.x - piece.x * SUBPIXELS,
                            placed->pen.y - piece.y * SUBPIXELS};
        if (!rect_is_empty(rect_intersect(pixels_touched(placed->ink), piece)) &&
            !font_paint(press->style->font, placed->glyph, pen, bitmap, press->error))
            return false;
    }
    color ink = press->style->color;
    for (color *pixel = bitmap->pixels; pixel < bitmap_row(bitmap, bitmap->height); pixel++)
        *pixel = multiply_255(*pixel >> 24, ink >> 24) << 24 | (ink & 0xffffff);
    return true;
}

static bool keep(const struct press *press, const struct bitmap *bitmap, struct point place)
{
    struct rendered_text *rendered = press->rendered;
    struct picture *picture = picture_create(
        bitmap, (struct rect){0, 0, bitmap->width, bitmap->height}, (struct point){0, 0});
    if (picture && array_push(&rendered->places, place) && array_push(&rendered->pictures, picture))
        return true;
    picture_destroy(picture);
    return fail_memory(press->error);
}

static bool draw_piece(const struct press *press, size_t line_index, struct rect piece)
{
    const struct layout *layout = press->layout;
    const struct text_line *line = &layout->lines.items[line_index];
    struct point place = {
        piece.x + (layout->size.width - line->width) * press->style->align / 2,
        piece.y + layout->metrics.ascent + (int)line_index * layout->metrics.height,
    };
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, piece.width, piece.height, press->budget, press->error))
        return false;
    bool done = paint(press, line, piece, &bitmap) && keep(press, &bitmap, place);
    bitmap_finish(&bitmap, press->budget);
    return done;
}

struct rendered_text *text_render(const struct text_style *style, const char *text,
                                  struct budget *budget, struct error *error)
{
    struct rendered_text *rendered = malloc(sizeof *rendered);
    if (!rendered) {
        (void)fail_memory(error);
        return NULL;
    }
    *rendered = (struct rendered_text){.refcount = 1, .account = &budget->used_bytes};
    struct layout layout;
    struct press press = {style, &layout, rendered, budget, error};
    bool done = layout_init(&layout, text, style, error) && visit_pieces(&press, pay_for_piece) &&
                visit_pieces(&press, draw_piece);
    rendered->size = layout.size;
    layout_finish(&layout);
    if (done)
        return rendered;
    rendered_text_unref(rendered);
    return NULL;
}
