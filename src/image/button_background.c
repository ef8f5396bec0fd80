#include "image/button_background.h"

#define SAMPLES 4 /* each way, in a pixel */

static const struct {
    color rim, fill;
} looks[] = {{0xffb8c4d8, 0xff2a3446}, {0xffffffff, 0xff3d7fe0}};

/* How many of a pixel's samples lie in the plate, once that is shrunk by `inset` pixels. */
static int cover(struct size size, int radius, int inset, int x, int y)
{
    int64_t across = min64(x, size.width - 1 - x), down = min64(y, size.height - 1 - y);
    if (across < inset || down < inset)
        return 0;
    if (across >= radius || down >= radius)
        return SAMPLES * SAMPLES;
    int count = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int64_t dx = 2 * SAMPLES * (radius - across) - (2 * (i % SAMPLES) + 1);
        int64_t dy = 2 * SAMPLES * (radius - down) - (2 * (i / SAMPLES) + 1);
        int64_t reach = 2 * SAMPLES * (radius - inset);
        count += dx * dx + dy * dy <= reach * reach;
    }
    return count;
}

static color shade(bool pressed, int outer, int inner)
{
    color mixed = (color)(outer * 255 / (SAMPLES * SAMPLES)) << 24;
    for (int shift = 0; outer > 0 && shift < 24; shift += 8) {
        color rim = looks[pressed].rim >> shift & 0xff, fill = looks[pressed].fill >> shift & 0xff;
        mixed |= (fill * inner + rim * (outer - inner)) / outer << shift;
    }
    return mixed;
}

struct picture *button_background_create(struct size size, bool pressed, struct budget *budget,
                                         struct error *error)
{
    struct bitmap bitmap;
    if (!budget_reserve(budget, picture_bytes(size), error) ||
        !bitmap_init(&bitmap, size.width, size.height, budget, error))
        return NULL;
    int side = min64(size.width, size.height), rim = max64(side / 32, 1);
    int radius = max64(side / 5, rim);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            bitmap_row(&bitmap, y)[x] =
                shade(pressed, cover(size, radius, 0, x, y), cover(size, radius, rim, x, y));
    struct picture *picture = picture_create(&bitmap, rect_of_size(size), (struct point){0});
    bitmap_finish(&bitmap, budget);
    if (!picture)
        (void)fail_memory(error);
    return picture;
}
