#include "plain_sampler.h"

#include <stdlib.h>

#include "render/pixel_c.h"
#include "unit.h"

/* So that bounds which are too small show as a difference. */
#define BORDER 2

/* In 1/65536 of a pixel. The terms for the column and the row are cut separately. */
static int64_t coordinate(const struct mapping_axis *axis, int x, int y)
{
    return ((axis->start + axis->per_x * x) >> 16) + (axis->per_y * y >> 16);
}

static uint32_t pixel_at(struct texture texture, int64_t x, int64_t y)
{
    bool inside = x >= 0 && x < texture.size.width && y >= 0 && y < texture.size.height;
    return inside ? texture.pixels[y * texture.stride + x] : 0;
}

static uint32_t sample_at(struct texture texture, enum filter filter, int64_t u, int64_t v)
{
    int64_t x = u >> 16, y = v >> 16;
    if (filter == FILTER_NEAREST)
        return pixel_at(texture, x, y);
    unsigned across = sample_fraction(u);
    return lerp(lerp(pixel_at(texture, x, y), pixel_at(texture, x + 1, y), across),
                lerp(pixel_at(texture, x, y + 1), pixel_at(texture, x + 1, y + 1), across),
                sample_fraction(v));
}

struct samples sample_plainly(const struct mapping *mapping)
{
    struct box bounds = mapping->bounds;
    if (box_is_empty(bounds))
        return (struct samples){0};
    struct texture texture = mapping->texture;
    uint32_t *mipmap = NULL;
    if (!texture.pixels) {
        mipmap = calloc(MIPMAP_PIXELS(texture.size.width, texture.size.height), sizeof *mipmap);
        assert_non_null(mipmap);
        texture = mipmap_build(mapping->picture, mapping->level,
                               mipmap_outer_rect(mapping->level, mapping->picture->box), mipmap);
    }

    struct point at = {bounds.left - BORDER, bounds.top - BORDER};
    struct bitmap bitmap = {.width = bounds.right + BORDER - at.x,
                            .height = bounds.bottom + BORDER - at.y};
    bitmap.pixels = calloc((size_t)bitmap.width * bitmap.height, sizeof(color));
    assert_non_null(bitmap.pixels);
    for (int y = 0; y < bitmap.height; y++)
        for (int x = 0; x < bitmap.width; x++)
            bitmap_row(&bitmap, y)[x] =
                sample_at(texture, mapping->filter, coordinate(&mapping->u, at.x + x, at.y + y),
                          coordinate(&mapping->v, at.x + x, at.y + y));
    free(mipmap);
    return (struct samples){bitmap, at};
}

void join_plainly(const struct bitmap *sum, struct samples part, uint8_t opacity)
{
    struct rect rect =
        rect_intersect((struct rect){part.at.x, part.at.y, part.bitmap.width, part.bitmap.height},
                       rect_of_size(bitmap_size(sum)));
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = rect.x; x < rect.x + rect.width; x++) {
            color front = bitmap_row(&part.bitmap, y - part.at.y)[x - part.at.x];
            color *back = &bitmap_row(sum, y)[x];
            *back = disjoint_over(multiply(front, opacity * 0x01010101u), *back);
        }
    }
}
