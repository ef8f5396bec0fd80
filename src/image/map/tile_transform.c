#include "image/map/tile_transform.h"

#include <math.h>

#include "image/scale.h"

/* Exceeds the rounding error of sin(), so that a rotation by 90 degrees adds no row or column. */
#define EPSILON 1e-6

color unpremultiply(uint32_t pixel)
{
    uint32_t alpha = pixel >> 24;
    color straight = alpha << 24;
    for (int shift = 0; alpha && shift < 24; shift += 8)
        straight |= (((pixel >> shift & 0xff) * 255 + alpha / 2) / alpha) << shift;
    return straight;
}

struct size flipped_size(struct rect part, uint32_t flips)
{
    return flips & FLIP_DIAGONAL ? (struct size){part.height, part.width}
                                 : (struct size){part.width, part.height};
}

/* Makes a new bitmap. On failure there is nothing to finish. */
static bool flip(const struct bitmap *from, struct rect part, uint32_t flips, struct bitmap *to,
                 struct budget *budget, struct error *error)
{
    struct size size = flipped_size(part, flips);
    if (!bitmap_init(to, size.width, size.height, budget, error))
        return false;
    for (int y = 0; y < to->height; y++) {
        if (!budget_poll(budget, to->width, error)) {
            bitmap_finish(to, budget);
            return false;
        }
        for (int x = 0; x < to->width; x++) {
            int flipped_x = flips & FLIP_HORIZONTAL ? to->width - 1 - x : x;
            int flipped_y = flips & FLIP_VERTICAL ? to->height - 1 - y : y;
            bitmap_row(to, y)[x] = flips & FLIP_DIAGONAL
                                       ? bitmap_row(from, part.y + flipped_x)[part.x + flipped_y]
                                       : bitmap_row(from, part.y + flipped_y)[part.x + flipped_x];
        }
    }
    return true;
}

static color pixel_or_clear(const struct bitmap *bitmap, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < bitmap->width && y < bitmap->height;
    return inside ? bitmap_row(bitmap, y)[x] : 0;
}

/* Interpolates between the four nearest pixels. Pixel centres are at whole coordinates. */
static color interpolate(const struct bitmap *bitmap, double x, double y)
{
    double sums[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)floor(x) + corner % 2, row = (int)floor(y) + corner / 2;
        double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
        uint32_t pixel = premultiply(pixel_or_clear(bitmap, column, row));
        for (int channel = 0; channel < 4; channel++)
            sums[channel] += weight * (pixel >> 8 * channel & 0xff);
    }
    uint32_t mixed = 0;
    for (int channel = 0; channel < 4; channel++)
        mixed |= (uint32_t)lround(sums[channel]) << 8 * channel;
    return unpremultiply(mixed);
}

static struct rect rotated_box(struct rect box, double sine, double cosine)
{
    double x = box.x + box.width / 2.0, y = box.y + box.height / 2.0;
    double middle_x = x * cosine - y * sine, middle_y = x * sine + y * cosine;
    double half_width = (box.width * fabs(cosine) + box.height * fabs(sine)) / 2 - EPSILON;
    double half_height = (box.width * fabs(sine) + box.height * fabs(cosine)) / 2 - EPSILON;
    int left = (int)floor(middle_x - half_width), top = (int)floor(middle_y - half_height);
    return (struct rect){left, top, (int)ceil(middle_x + half_width) - left,
                         (int)ceil(middle_y + half_height) - top};
}

/* `upright` must have the size of the transform's box, which is then set to the rotated bounds. */
static bool rotate(struct tile_transform *transform, const struct bitmap *upright,
                   enum filter filter, struct bitmap *rotated, struct budget *budget,
                   struct error *error)
{
    double sine = sin(transform->degrees * M_PI / 180),
           cosine = cos(transform->degrees * M_PI / 180);
    struct rect from = transform->box, to = rotated_box(from, sine, cosine);
    if (!bitmap_init(rotated, to.width, to.height, budget, error))
        return false;
    for (int row = 0; row < to.height; row++) {
        if (!budget_poll(budget, to.width, error)) {
            bitmap_finish(rotated, budget);
            return false;
        }
        for (int column = 0; column < to.width; column++) {
            double centre_x = to.x + column + 0.5, centre_y = to.y + row + 0.5;
            double x = centre_x * cosine + centre_y * sine - from.x;
            double y = centre_y * cosine - centre_x * sine - from.y;
            bitmap_row(rotated, row)[column] =
                filter == FILTER_NEAREST ? pixel_or_clear(upright, (int)floor(x), (int)floor(y))
                                         : interpolate(upright, x - 0.5, y - 0.5);
        }
    }
    transform->box = to;
    return true;
}

bool tile_transform_apply(struct tile_transform *transform, const struct bitmap *bitmap,
                          struct rect part, enum filter filter, struct bitmap *transformed,
                          struct budget *budget, struct error *error)
{
    if (!flip(bitmap, part, transform->flips, transformed, budget, error))
        return false;
    if (transform->degrees == 0)
        return true;

    struct bitmap upright;
    bool scaled = bitmap_scale(transformed, rect_of_size(bitmap_size(transformed)),
                               rect_size(transform->box), filter, &upright, budget, error);
    bitmap_finish(transformed, budget);
    if (!scaled)
        return false;
    bool rotated = rotate(transform, &upright, filter, transformed, budget, error);
    bitmap_finish(&upright, budget);
    return rotated;
}
