#include "image/map/pose.h"

#include <math.h>

#include "image/scale.h"

/* More than the error of a sine, so that a right angle adds no row or column. */
#define SLACK 1e-6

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

static void flip(const struct bitmap *from, struct rect part, uint32_t flips, struct bitmap *to)
{
    for (int y = 0; y < to->height; y++) {
        for (int x = 0; x < to->width; x++) {
            int across = flips & FLIP_ACROSS ? to->width - 1 - x : x;
            int down = flips & FLIP_DOWN ? to->height - 1 - y : y;
            bitmap_row(to, y)[x] = flips & FLIP_DIAGONAL
                                       ? bitmap_row(from, part.y + across)[part.x + down]
                                       : bitmap_row(from, part.y + down)[part.x + across];
        }
    }
}

static color pixel_or_clear(const struct bitmap *bitmap, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < bitmap->width && y < bitmap->height;
    return inside ? bitmap_row(bitmap, y)[x] : 0;
}

/* Between the four nearest pixels, whose centres are at whole numbers. */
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

static struct rect turned_box(struct rect box, double sine, double cosine)
{
    double x = box.x + box.width / 2.0, y = box.y + box.height / 2.0;
    double middle_x = x * cosine - y * sine, middle_y = x * sine + y * cosine;
    double half_width = (box.width * fabs(cosine) + box.height * fabs(sine)) / 2 - SLACK;
    double half_height = (box.width * fabs(sine) + box.height * fabs(cosine)) / 2 - SLACK;
    int left = (int)floor(middle_x - half_width), top = (int)floor(middle_y - half_height);
    return (struct rect){left, top, (int)ceil(middle_x + half_width) - left,
                         (int)ceil(middle_y + half_height) - top};
}

/* The upright bitmap has the size of the pose's box. */
static bool turn(struct pose *pose, const struct bitmap *upright, enum filter filter,
                 struct bitmap *turned, struct budget *budget, struct error *error)
{
    double sine = sin(pose->degrees * M_PI / 180), cosine = cos(pose->degrees * M_PI / 180);
    struct rect from = pose->box, to = turned_box(from, sine, cosine);
    if (!bitmap_init(turned, to.width, to.height, budget, error))
        return false;
    for (int row = 0; row < to.height; row++) {
        for (int column = 0; column < to.width; column++) {
            double across = to.x + column + 0.5, down = to.y + row + 0.5;
            double x = across * cosine + down * sine - from.x;
            double y = down * cosine - across * sine - from.y;
            bitmap_row(turned, row)[column] =
                filter == FILTER_NEAREST ? pixel_or_clear(upright, (int)floor(x), (int)floor(y))
                                         : interpolate(upright, x - 0.5, y - 0.5);
        }
    }
    pose->box = to;
    return true;
}

bool pose_apply(struct pose *pose, const struct bitmap *bitmap, struct rect part,
                enum filter filter, struct bitmap *posed, struct budget *budget,
                struct error *error)
{
    struct size size = flipped_size(part, pose->flips);
    if (!bitmap_init(posed, size.width, size.height, budget, error))
        return false;
    flip(bitmap, part, pose->flips, posed);
    if (pose->degrees == 0)
        return true;

    struct bitmap upright;
    bool scaled =
        bitmap_scale(posed, rect_of_size(size), (struct size){pose->box.width, pose->box.height},
                     filter, &upright, budget, error);
    bitmap_finish(posed, budget);
    if (!scaled)
        return false;
    bool turned = turn(pose, &upright, filter, posed, budget, error);
    bitmap_finish(&upright, budget);
    return turned;
}
