#include "image/rounded_rect.h"

#include "image/to_picture.h"

static bool is_in_circle(int64_t x, int64_t y, int64_t radius)
{
    x = max64(x, 0);
    y = max64(y, 0);
    return x * x + y * y <= radius * radius;
}

/* Counts the samples of a pixel that lie inside the rectangle, inset by `inset` pixels. */
static int coverage(const struct rounded_rect *rect, int inset, int x, int y)
{
    int64_t from_side = min64(x, rect->size.width - 1 - x);
    int64_t from_end = min64(y, rect->size.height - 1 - y);
    if (from_side < inset || from_end < inset)
        return 0;

    /* From here, lengths are in halves of the distance between two samples. */
    int samples = rect->samples, pixel = 2 * samples;
    int64_t side = max64(min64(rect->size.width, rect->size.height), 2);
    int64_t radius = min64(pixel * (int64_t)rect->radius, pixel * side / 2);
    /* From the pixel's outer corner to the centre of the arc. */
    int64_t dx = radius - pixel * from_side, dy = radius - pixel * from_end;
    radius -= pixel * (int64_t)inset;
    if (dx <= 0 || dy <= 0 || is_in_circle(dx, dy, radius))
        return samples * samples;
    if (!is_in_circle(dx - pixel, dy - pixel, radius))
        return 0;
    int count = 0;
    for (int down = 1; down < pixel; down += 2)
        for (int across = 1; across < pixel; across += 2)
            count += is_in_circle(dx - across, dy - down, radius);
    return count;
}

static color pixel_color(const struct rounded_rect *rect, int x, int y)
{
    int all = rect->samples * rect->samples, inner = coverage(rect, rect->border_width, x, y);
    if (inner == all)
        return rect->fill;
    uint32_t fill_weight = inner * (rect->fill >> 24);
    uint32_t border_weight = (coverage(rect, 0, x, y) - inner) * (rect->border >> 24);
    uint32_t weight = fill_weight + border_weight;
    color mixed = weight / all << 24;
    for (int shift = 0; weight > 0 && shift < 24; shift += 8) {
        color fill = rect->fill >> shift & 0xff, border = rect->border >> shift & 0xff;
        mixed |= (fill * fill_weight + border * border_weight) / weight << shift;
    }
    return mixed;
}

struct picture *rounded_rect_draw(const struct rounded_rect *rect, struct budget *budget,
                                  struct error *error)
{
    struct size size = rect->size;
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, size.width, size.height, budget, error))
        return NULL;
    for (int y = 0; y < size.height; y++) {
        if (!budget_poll(budget, size.width, error)) {
            bitmap_finish(&bitmap, budget);
            return NULL;
        }
        for (int x = 0; x < size.width; x++)
            bitmap_row(&bitmap, y)[x] = pixel_color(rect, x, y);
    }
    return bitmap_move_to_picture(&bitmap, rect_of_size(size), (struct point){0}, budget, error);
}
