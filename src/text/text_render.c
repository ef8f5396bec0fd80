#include "text/text_render.h"

#include <stdlib.h>

#include "text/layout.h"

/* A line is cut into pictures no larger than this on a side. */
#define CHUNK_SIDE 1024

struct text_job {
    const struct text_style *style;
    const struct layout *layout;
    struct rendered_text *rendered;
    struct budget *budget;
    struct error *error;
};

/* `chunk` is a rectangle within the line's ink bounds. */
typedef bool chunk_visitor(const struct text_job *job, size_t line_index, struct rect chunk);

static bool visit_chunks(const struct text_job *job, chunk_visitor *visit)
{
    for (size_t i = 0; i < job->layout->lines.count; i++) {
        struct rect ink = job->layout->lines.items[i].ink;
        for (int y = ink.y; y < ink.y + ink.height; y += CHUNK_SIDE)
            for (int x = ink.x; x < ink.x + ink.width; x += CHUNK_SIDE)
                if (!visit(job, i,
                           rect_intersect(ink, (struct rect){x, y, CHUNK_SIDE, CHUNK_SIDE})))
                    return false;
    }
    return true;
}

static bool reserve_chunk(const struct text_job *job, size_t line_index, struct rect chunk)
{
    (void)line_index;
    uint64_t bytes = picture_bytes((struct size){chunk.width, chunk.height});
    if (!budget_reserve(job->budget, bytes, job->error))
        return false;
    job->rendered->bytes += bytes;
    return true;
}

static bool paint_glyphs(const struct text_job *job, const struct text_line *line,
                         struct rect chunk, const struct bitmap *bitmap)
{
    for (size_t i = line->first; i < line->first + line->count; i++) {
        const struct placed_glyph *placed = &job->layout->glyphs.items[i];
        struct point pen = {placed->pen.x - chunk.x * SUBPIXELS,
                            placed->pen.y - chunk.y * SUBPIXELS};
        if (rect_is_empty(rect_intersect(pixels_touched(placed->ink), chunk)))
            continue;
        struct glyph_request request = {job->style->font,
                                        placed->glyph,
                                        job->style->size,
                                        {floor_mod(pen.x, SUBPIXELS), floor_mod(pen.y, SUBPIXELS)},
                                        .antialias = true};
        struct glyph_bitmap glyph;
        if (!glyph_get(&request, &glyph, job->error))
            return false;
        struct rect box = glyph.box;
        box.x += floor_div(pen.x, SUBPIXELS);
        box.y += floor_div(pen.y, SUBPIXELS);
        struct rect part = rect_intersect(box, rect_of_size(rect_size(chunk)));
        for (int y = part.y; glyph.coverage && y < part.y + part.height; y++)
            for (int x = part.x; x < part.x + part.width; x++) {
                color *pixel = bitmap_row(bitmap, y) + x;
                *pixel =
                    (color)min64(
                        (*pixel >> 24) + glyph.coverage[(y - box.y) * box.width + x - box.x], 0xff)
                    << 24;
            }
    }
    color ink = job->style->color;
    for (color *pixel = bitmap->pixels; pixel < bitmap_row(bitmap, bitmap->height); pixel++)
        *pixel = multiply_255(*pixel >> 24, ink >> 24) << 24 | (ink & 0xffffff);
    return true;
}

static bool add_picture(const struct text_job *job, const struct bitmap *bitmap,
                        struct point position)
{
    struct rendered_text *rendered = job->rendered;
    struct picture *picture =
        picture_create_cancellable(bitmap, rect_of_size(bitmap_size(bitmap)), (struct point){0},
                                   job->budget->cancel, job->error);
    if (!picture)
        return false;
    if (array_push(&rendered->places, position) && array_push(&rendered->pictures, picture))
        return true;
    picture_destroy(picture);
    return fail_memory(job->error);
}

static bool draw_chunk(const struct text_job *job, size_t line_index, struct rect chunk)
{
    const struct layout *layout = job->layout;
    const struct text_line *line = &layout->lines.items[line_index];
    struct point position = {
        chunk.x + (layout->size.width - line->width) * job->style->align / 2,
        chunk.y + layout->metrics.ascent + (int)line_index * layout->metrics.height,
    };
    struct bitmap bitmap;
    if (!budget_poll(job->budget, chunk.width * chunk.height + line->count, job->error) ||
        !bitmap_init(&bitmap, chunk.width, chunk.height, job->budget, job->error))
        return false;
    bool done = paint_glyphs(job, line, chunk, &bitmap) && add_picture(job, &bitmap, position);
    bitmap_finish(&bitmap, job->budget);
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
    struct text_job job = {style, &layout, rendered, budget, error};
    bool done = layout_init(&layout, text, style, error) && visit_chunks(&job, reserve_chunk) &&
                visit_chunks(&job, draw_chunk);
    rendered->size = layout.size;
    layout_finish(&layout);
    if (done)
        return rendered;
    rendered_text_unref(rendered);
    return NULL;
}
