#include "image/scale.h"

#include <stdlib.h>
#include <string.h>

/* The source pixels along one axis that make one scaled pixel. All inner ones have one weight. */
struct taps {
    int first, last;
    uint32_t first_weight, inner_weight, last_weight;
    uint32_t total_weight; /* at most 2 * MAX_SIDE */
};

/* Weighted sums of alpha, and of each colour times alpha. 255 * 255 * 2 * MAX_SIDE fits 32 bits. */
struct sums {
    uint32_t alpha, red, green, blue;
};

/* In units of 1/to of a pixel, scaled pixel i covers i * from up to (i + 1) * from. */
static struct taps area_taps(int i, int from, int to)
{
    int start = i * from, end = start + from, first = start / to, last = (end - 1) / to;
    return (struct taps){first, last, (first + 1) * to - start, to, end - last * to, from};
}

/* The two pixels whose centres lie around that of scaled pixel i. */
static struct taps linear_taps(int i, int from, int to)
{
    int64_t unit = 2 * (int64_t)to;
    int64_t centre = clamp64((2 * (int64_t)i + 1) * from - to, 0, (from - 1) * unit);
    /* `to` may exceed MAX_SIDE if only a window is made. The weights then lose their lowest bits.
     */
    int total = min64(unit, 2 * MAX_SIDE);
    int first = centre / unit, fraction = centre % unit * total / unit;
    return (struct taps){first, first + (fraction > 0), total - fraction, 0, fraction, total};
}

static struct taps taps_at(int i, int from, int to)
{
    return to < from ? area_taps(i, from, to) : linear_taps(i, from, to);
}

static uint32_t weight_of(const struct taps *taps, int i)
{
    if (i == taps->first)
        return taps->first_weight;
    return i == taps->last ? taps->last_weight : taps->inner_weight;
}

static void add_row(struct sums *sums, const color *row, int width, uint32_t weight)
{
    for (int x = 0; x < width; x++) {
        uint32_t alpha = (row[x] >> 24) * weight;
        sums[x].alpha += alpha;
        sums[x].red += (row[x] >> 16 & 0xff) * alpha;
        sums[x].green += (row[x] >> 8 & 0xff) * alpha;
        sums[x].blue += (row[x] & 0xff) * alpha;
    }
}

static uint32_t divide(uint64_t sum, uint64_t weight)
{
    return (sum + weight / 2) / weight;
}

static color blend(const struct sums *columns, const struct taps *x_taps, uint32_t column_weight)
{
    uint64_t alpha = 0, red = 0, green = 0, blue = 0;
    for (int x = x_taps->first; x <= x_taps->last; x++) {
        uint64_t weight = weight_of(x_taps, x);
        alpha += columns[x].alpha * weight;
        red += columns[x].red * weight;
        green += columns[x].green * weight;
        blue += columns[x].blue * weight;
    }
    if (alpha == 0)
        return 0;
    return divide(alpha, (uint64_t)x_taps->total_weight * column_weight) << 24 |
           divide(red, alpha) << 16 | divide(green, alpha) << 8 | divide(blue, alpha);
}

/* Sets each of `columns` to the weighted sum of the source pixels that make one scaled row. */
static bool sum_rows(const struct bitmap *from, struct rect part, const struct taps *y_taps,
                     struct sums *columns, struct budget *budget, struct error *error)
{
    memset(columns, 0, part.width * sizeof *columns);
    for (int i = y_taps->first; i <= y_taps->last; i++) {
        if (!budget_poll(budget, part.width, error))
            return false;
        add_row(columns, bitmap_row(from, part.y + i) + part.x, part.width, weight_of(y_taps, i));
    }
    return true;
}

static bool scale_smooth(const struct bitmap *from, struct rect part, struct size to,
                         struct point origin, struct bitmap *scaled, struct budget *budget,
                         struct error *error)
{
    struct sums *columns = calloc(part.width, sizeof *columns);
    struct taps *x_taps = calloc(scaled->width, sizeof *x_taps);
    bool done = (columns && x_taps) || fail_memory(error);
    for (int x = 0; done && x < scaled->width; x++)
        x_taps[x] = taps_at(origin.x + x, part.width, to.width);
    for (int y = 0; done && y < scaled->height; y++) {
        struct taps y_taps = taps_at(origin.y + y, part.height, to.height);
        done = sum_rows(from, part, &y_taps, columns, budget, error) &&
               budget_poll(budget, scaled->width, error);
        color *row = bitmap_row(scaled, y);
        for (int x = 0; done && x < scaled->width; x++)
            row[x] = blend(columns, &x_taps[x], y_taps.total_weight);
    }
    free(columns);
    free(x_taps);
    return done;
}

/* The pixel under the centre of scaled pixel i. */
static int nearest(int i, int from, int to)
{
    return (2 * (int64_t)i + 1) * from / (2 * (int64_t)to);
}

static bool scale_nearest(const struct bitmap *from, struct rect part, struct size to,
                          struct point origin, struct bitmap *scaled, struct budget *budget,
                          struct error *error)
{
    for (int y = 0; y < scaled->height; y++) {
        if (!budget_poll(budget, scaled->width, error))
            return false;
        const color *source =
            bitmap_row(from, part.y + nearest(origin.y + y, part.height, to.height));
        color *row = bitmap_row(scaled, y);
        for (int x = 0; x < scaled->width; x++)
            row[x] = source[part.x + nearest(origin.x + x, part.width, to.width)];
    }
    return true;
}

bool bitmap_scale_window(const struct bitmap *from, struct rect part, struct size to,
                         struct rect window, enum filter filter, struct bitmap *scaled,
                         struct budget *budget, struct error *error)
{
    if (!bitmap_init(scaled, window.width, window.height, budget, error))
        return false;
    struct point origin = {window.x, window.y};
    bool done = filter == FILTER_NEAREST || size_equal(to, rect_size(part))
                    ? scale_nearest(from, part, to, origin, scaled, budget, error)
                    : scale_smooth(from, part, to, origin, scaled, budget, error);
    if (!done)
        bitmap_finish(scaled, budget);
    return done;
}

bool bitmap_scale(const struct bitmap *from, struct rect part, struct size to, enum filter filter,
                  struct bitmap *scaled, struct budget *budget, struct error *error)
{
    return bitmap_scale_window(from, part, to, rect_of_size(to), filter, scaled, budget, error);
}
