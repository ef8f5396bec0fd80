#include "text/glyph_stroke.h"

#include <math.h>
#include <string.h>
#include FT_OUTLINE_H

/* The lines that stand for a curve stray from it by no more than this many pixels. */
#define CURVE_TOLERANCE 0.04

static struct stroke_point between(struct stroke_point a, struct stroke_point b, double share)
{
    return (struct stroke_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* Coverage falls from full to none over the last pixel before this distance. */
static double reach_of(const struct stroke *stroke)
{
    return (double)stroke->request->outline / SUBPIXELS + 0.5;
}

static double distance_squared(struct stroke_point point, struct stroke_point from,
                               struct stroke_point to)
{
    double dx = to.x - from.x, dy = to.y - from.y;
    double along = (point.x - from.x) * dx + (point.y - from.y) * dy, length = dx * dx + dy * dy;
    struct stroke_point nearest = along <= 0        ? from
                                  : along >= length ? to
                                                    : between(from, to, along / length);
    return (point.x - nearest.x) * (point.x - nearest.x) +
           (point.y - nearest.y) * (point.y - nearest.y);
}

/* The pixels of a row from `start` up to `end`. */
struct columns {
    int start, end;
};

/* The pixels of row `y` whose centres are inside a circle, limited to `within`. */
static struct columns columns_in_circle(struct stroke_point centre, double radius, int y,
                                        struct columns within)
{
    double dy = fabs(y + 0.5 - centre.y);
    if (dy >= radius)
        return (struct columns){within.start, within.start};
    double half = sqrt(radius * radius - dy * dy);
    return (struct columns){clamp64((int64_t)(centre.x - half + 0.5), within.start, within.end),
                            clamp64((int64_t)(centre.x + half + 0.5), within.start, within.end)};
}

static void cover_by_distance(const struct stroke *stroke, struct stroke_point from,
                              struct stroke_point to, int y, struct columns columns)
{
    double reach = reach_of(stroke);
    uint8_t *row = stroke->coverage + (size_t)y * stroke->size.width;
    for (int x = columns.start; x < columns.end; x++) {
        if (row[x] == 0xff)
            continue;
        double squared = distance_squared((struct stroke_point){x + 0.5, y + 0.5}, from, to);
        if (squared >= reach * reach)
            continue;
        int level = min64((int64_t)((reach - sqrt(squared)) * 0xff + 0.5), 0xff);
        row[x] = max64(row[x], stroke->request->antialias ? level : level / 0x80 * 0xff);
    }
}

/*
 * Of two circles around the line's middle, the inner is fully covered and nothing is covered beyond
 * the outer. Distances are measured only between them, which is a thin ring if the outline is wide.
 */
bool stroke_line(const struct stroke *stroke, struct stroke_point from, struct stroke_point to)
{
    double reach = reach_of(stroke);
    struct stroke_point middle = between(from, to, 0.5);
    double outer_radius = reach + sqrt(distance_squared(from, middle, middle));
    struct columns box = {max64((int64_t)(fmin(from.x, to.x) - reach), 0),
                          min64((int64_t)(fmax(from.x, to.x) + reach) + 1, stroke->size.width)};
    int top = max64((int64_t)(fmin(from.y, to.y) - reach), 0);
    int bottom = min64((int64_t)(fmax(from.y, to.y) + reach) + 1, stroke->size.height);
    for (int y = top; y < bottom && box.start < box.end; y++) {
        struct columns outer = columns_in_circle(middle, outer_radius, y, box);
        struct columns inner = columns_in_circle(middle, reach - 1, y, outer);
        memset(stroke->coverage + (size_t)y * stroke->size.width + inner.start, 0xff,
               inner.end - inner.start);
        cover_by_distance(stroke, from, to, y, (struct columns){outer.start, inner.start});
        cover_by_distance(stroke, from, to, y, (struct columns){inner.end, outer.end});
        if (!budget_poll(stroke->request->font->context->budget, outer.end - outer.start,
                         stroke->error))
            return false;
    }
    return true;
}

/* Follows a shape for FT_Outline_Decompose(), which stops at a result other than 0. */
struct pen {
    const struct stroke *stroke;
    struct stroke_point at;
    bool cancelled;
};

static struct stroke_point point_of(const struct pen *pen, const FT_Vector *vector)
{
    return (struct stroke_point){(double)vector->x / SUBPIXELS,
                                 pen->stroke->size.height - (double)vector->y / SUBPIXELS};
}

static int draw_to(struct pen *pen, struct stroke_point to)
{
    pen->cancelled = !stroke_line(pen->stroke, pen->at, to);
    pen->at = to;
    return pen->cancelled;
}

static double bend_of(struct stroke_point a, struct stroke_point b, struct stroke_point c)
{
    return fabs(a.x - 2 * b.x + c.x) + fabs(a.y - 2 * b.y + c.y);
}

static int draw_curve(struct pen *pen, struct stroke_point b, struct stroke_point c,
                      struct stroke_point d)
{
    struct stroke_point a = pen->at;
    int steps = 1 + (int)sqrt(fmax(bend_of(a, b, c), bend_of(b, c, d)) * 0.75 / CURVE_TOLERANCE);
    for (int i = 1; i <= steps && !pen->cancelled; i++) {
        double t = (double)i / steps;
        struct stroke_point middle = between(b, c, t);
        draw_to(pen, between(between(between(a, b, t), middle, t),
                             between(middle, between(c, d, t), t), t));
    }
    return pen->cancelled;
}

static int move_to(const FT_Vector *to, void *data)
{
    struct pen *pen = data;
    pen->at = point_of(pen, to);
    return 0;
}

static int line_to(const FT_Vector *to, void *pen)
{
    return draw_to(pen, point_of(pen, to));
}

static int conic_to(const FT_Vector *control, const FT_Vector *to, void *data)
{
    struct pen *pen = data;
    struct stroke_point middle = point_of(pen, control), end = point_of(pen, to);
    return draw_curve(pen, between(pen->at, middle, 2.0 / 3), between(end, middle, 2.0 / 3), end);
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *pen)
{
    return draw_curve(pen, point_of(pen, first), point_of(pen, second), point_of(pen, to));
}

bool stroke_shape(const struct stroke *stroke, FT_Outline *shape)
{
    static const FT_Outline_Funcs functions = {move_to, line_to, conic_to, cubic_to, 0, 0};
    struct pen pen = {.stroke = stroke};
    FT_Error status = FT_Outline_Decompose(shape, &functions, &pen);
    return !pen.cancelled && font_check(stroke->request->font, status, stroke->error);
}
