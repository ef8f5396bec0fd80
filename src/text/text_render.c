/*
 * A text is cut into chunks on a grid, and each chunk becomes a picture. Plain text has a grid for
 * each line. With an outline or a shadow all lines share one, so that the effects of a line lie
 * under the glyphs of its neighbours too.
 */
#include "text/text_render.h"

#include <stdlib.h>

#include "text/layout.h"
#include "text/painter.h"

#define CHUNK_SIDE 1024

/* One glyph on one plane of one chunk. */
struct stamp {
    uint64_t chunk; /* its grid, row and column, from the high bits down */
    uint32_t line, glyph;
    enum text_plane plane;
    struct rect ink; /* inside the chunk */
};

struct text_job {
    const struct text_style *style;
    struct layout layout;
    ARRAY(struct stamp) stamps;
    struct painter painter;
    struct rendered_text *rendered;
    struct budget *budget;
    struct error *error;
};

/* Also sets *pen, in whole pixels from the top left of the box. */
static struct glyph_request request_for(const struct text_job *job, const struct stamp *stamp,
                                        struct point *pen)
{
    const struct text_style *style = job->style;
    const struct placed_glyph *placed = &job->layout.glyphs.items[stamp->glyph];
    struct point origin = job->layout.lines.items[stamp->line].origin;
    struct point offset = stamp->plane == PLANE_SHADOW ? style->shadow.offset : (struct point){0};
    *pen = (struct point){origin.x + offset.x + floor_div(placed->pen.x, SUBPIXELS),
                          origin.y + offset.y + floor_div(placed->pen.y, SUBPIXELS)};
    return (struct glyph_request){
        .font = placed->font,
        .glyph = placed->glyph,
        .size = job->layout.font_size,
        .phase = {floor_mod(placed->pen.x, SUBPIXELS), floor_mod(placed->pen.y, SUBPIXELS)},
        .antialias = !style->aliased,
        .outline = stamp->plane == PLANE_FILL ? 0 : style->outline.width,
        .foreground = style->color | COLOR_BLACK,
    };
}

static uint64_t chunk_number(uint32_t grid, int row, int column)
{
    return (uint64_t)grid << 40 | (uint64_t)(row + (1 << 19)) << 20 | (column + (1 << 19));
}

/* Adds a copy of the stamp for each chunk that `ink` touches. */
static bool add_to_chunks(struct text_job *job, struct stamp stamp, struct rect ink)
{
    bool is_shared =
        style_uses_plane(job->style, PLANE_OUTLINE) || style_uses_plane(job->style, PLANE_SHADOW);
    uint32_t grid = is_shared ? 0 : stamp.line;
    /* The baseline is 3/4 down a row, so a line of ordinary size lies within that one row. */
    int top = job->layout.lines.items[grid].origin.y - CHUNK_SIDE * 3 / 4;
    for (int row = floor_div(ink.y - top, CHUNK_SIDE); top + row * CHUNK_SIDE < ink.y + ink.height;
         row++) {
        for (int column = floor_div(ink.x, CHUNK_SIDE); column * CHUNK_SIDE < ink.x + ink.width;
             column++) {
            struct rect cell = {column * CHUNK_SIDE, top + row * CHUNK_SIDE, CHUNK_SIDE,
                                CHUNK_SIDE};
            stamp.chunk = chunk_number(grid, row, column);
            stamp.ink = rect_intersect(ink, cell);
            if (!array_push(&job->stamps, stamp))
                return fail_memory(job->error);
        }
    }
    return true;
}

static bool add_stamp(struct text_job *job, struct stamp stamp)
{
    struct point pen;
    struct glyph_request request = request_for(job, &stamp, &pen);
    struct rect ink;
    if (!glyph_measure(&request, &ink, job->error))
        return false;
    ink.x += pen.x;
    ink.y += pen.y;
    ink = rect_intersect(ink, job->layout.clip);
    return rect_is_empty(ink) || add_to_chunks(job, stamp, ink);
}

static int compare_stamps(const void *first, const void *second)
{
    const struct stamp *a = first, *b = second;
    if (a->chunk != b->chunk)
        return a->chunk < b->chunk ? -1 : 1;
    return (a->glyph > b->glyph) - (a->glyph < b->glyph);
}

/* Leaves the stamps sorted by chunk. */
static bool list_stamps(struct text_job *job)
{
    for (size_t i = 0; i < job->layout.lines.count; i++) {
        const struct text_line *line = &job->layout.lines.items[i];
        for (size_t glyph = line->first; glyph < line->first + line->count; glyph++)
            for (int plane = 0; plane < PLANE_COUNT; plane++)
                if (style_uses_plane(job->style, plane) &&
                    !add_stamp(job, (struct stamp){.line = i, .glyph = glyph, .plane = plane}))
                    return false;
    }
    struct stamp *stamps = job->stamps.items;
    for (size_t i = 1; i < job->stamps.count; i++) {
        if (stamps[i].chunk < stamps[i - 1].chunk) {
            qsort(stamps, job->stamps.count, sizeof *stamps, compare_stamps);
            break;
        }
    }
    return true;
}

struct chunk {
    const struct stamp *stamps;
    size_t count;
    struct rect ink;
};

typedef bool chunk_visitor(struct text_job *job, struct chunk chunk);

static bool visit_chunks(struct text_job *job, chunk_visitor *visit)
{
    for (size_t i = 0; i < job->stamps.count;) {
        struct chunk chunk = {.stamps = &job->stamps.items[i]};
        for (; i < job->stamps.count && job->stamps.items[i].chunk == chunk.stamps->chunk; i++)
            chunk.ink = rect_union(chunk.ink, chunk.stamps[chunk.count++].ink);
        if (!visit(job, chunk))
            return false;
    }
    return true;
}

static bool reserve_chunk(struct text_job *job, struct chunk chunk)
{
    uint64_t bytes = picture_bytes(rect_size(chunk.ink));
    if (!budget_reserve(job->budget, bytes, job->error))
        return false;
    job->rendered->bytes += bytes;
    return true;
}

static bool paint_stamps(struct text_job *job, struct chunk chunk)
{
    for (const struct stamp *stamp = chunk.stamps; stamp < chunk.stamps + chunk.count; stamp++) {
        struct point pen;
        struct glyph_request request = request_for(job, stamp, &pen);
        struct glyph_bitmap bitmap;
        if (!glyph_get(&request, &bitmap, job->error) ||
            !painter_add(&job->painter, stamp->plane, &bitmap, pen))
            return false;
    }
    return true;
}

static bool add_picture(struct text_job *job, struct point position)
{
    struct picture *picture = painter_create_picture(&job->painter);
    if (!picture)
        return false;
    if (array_push(&job->rendered->places, position) &&
        array_push(&job->rendered->pictures, picture))
        return true;
    picture_destroy(picture);
    return fail_memory(job->error);
}

static bool draw_chunk(struct text_job *job, struct chunk chunk)
{
    bool done = painter_begin(&job->painter, chunk.ink) && paint_stamps(job, chunk) &&
                add_picture(job, (struct point){chunk.ink.x, chunk.ink.y});
    painter_end(&job->painter);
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
    struct text_job job = {.style = style, .rendered = rendered, .budget = budget, .error = error};
    painter_init(&job.painter, style, budget, error);
    bool done = layout_init(&job.layout, text, style, budget, error) && list_stamps(&job) &&
                visit_chunks(&job, reserve_chunk) && visit_chunks(&job, draw_chunk);
    rendered->size = job.layout.size;
    rendered->is_clipped = job.layout.is_clipped;
    layout_finish(&job.layout);
    free(job.stamps.items);
    if (done)
        return rendered;
    rendered_text_unref(rendered);
    return NULL;
}
