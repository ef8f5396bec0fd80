#include "image/button_background.h"

#include "image/to_picture.h"

#define SAMPLES 4 /* along each axis of a pixel */

static const struct {
    color border, fill;
} colors[] = {{0xffb8c4d8, 0xff2a3446}, {0xffffffff, 0xff3d7fe0}};

/* Counts the samples of a pixel that lie inside the rounded rectangle, inset by `inset` pixels. */
static int coverage(struct size size, int radius, int inset, int x, int y)
{
    int64_t from_side = min64(x, size.width - 1 - x), from_end = min64(y, size.height - 1 - y);
    if (from_side < inset || from_end < inset)
        return 0;
    if (from_side >= radius || from_end >= radius)
        return SAMPLES * SAMPLES;
    int count = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int64_t dx = 2 * SAMPLES * (radius - from_side) - (2 * (i % SAMPLES) + 1);
        int64_t dy = 2 * SAMPLES * (radius - from_end) - (2 * (i / SAMPLES) + 1);
        int64_t limit = 2 * SAMPLES * (radius - inset);
        count += dx * dx + dy * dy <= limit * limit;
    }
    return count;
}

static color pixel_color(bool pressed, int outer, int inner)
{
    color mixed = (color)(outer * 255 / (SAMPLES * SAMPLES)) << 24;
    for (int shift = 0; outer > 0 && shift < 24; shift += 8) {
        color border = colors[pressed].border >> shift & 0xff,
              fill = colors[pressed].fill >> shift & 0xff;
        mixed |= (fill * inner + border * (outer - inner)) / outer << shift;
    }
    return mixed;
}

struct picture *button_background_create(struct size size, bool pressed, struct budget *budget,
                                         struct error *error)
{
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, size.width, size.height, budget, error))
        return NULL;
    int side = min64(size.width, size.height), border = max64(side / 32, 1);
    int radius = max64(side / 5, border);
    for (int y = 0; y < size.height; y++) {
        if (!budget_poll(budget, size.width, error)) {
            bitmap_finish(&bitmap, budget);
            return NULL;
        }
        for (int x = 0; x < size.width; x++)
            bitmap_row(&bitmap, y)[x] = pixel_color(pressed, coverage(size, radius, 0, x, y),
                                                    coverage(size, radius, border, x, y));
    }
    return bitmap_move_to_picture(&bitmap, rect_of_size(size), (struct point){0}, budget, error);
}
