#include "base/picture.h"

#include <stdlib.h>

#include "base/hash.h"

static struct rect visible_part(const struct bitmap *bitmap, struct rect part)
{
    struct rect visible = {part.x, part.y, 0, 0};
    for (int y = part.y; y < part.y + part.height; y++) {
        const color *row = bitmap_row(bitmap, y);
        int left = part.x, right = part.x + part.width;
        while (left < right && row[left] >> 24 == 0)
            left++;
        while (left < right && row[right - 1] >> 24 == 0)
            right--;
        if (left < right)
            visible = rect_union(visible, (struct rect){left, y, right - left, 1});
    }
    return visible;
}

/* The margin between two rows serves both. */
static uint64_t padded_pixel_count(struct size size)
{
    return (uint64_t)(size.width + PICTURE_MARGIN_X) * (size.height + 2 * PICTURE_MARGIN_Y) +
           PICTURE_MARGIN_X;
}

static uint64_t mask_bytes(struct size size)
{
    return (uint64_t)((size.width + 7) / 8 + 2) * size.height;
}

/* The pixels come before the masks, and are the slack on that side. */
uint64_t picture_bytes(struct size size)
{
    return sizeof(struct picture) + padded_pixel_count(size) * sizeof(uint32_t) +
           2 * mask_bytes(size) + PICTURE_MASK_PADDING;
}

/* Takes in up to 8 pixels: one byte of each mask. */
static void import_run(struct picture *picture, int x, int y, const color *colors, int count)
{
    uint32_t *pixels = picture->pixels + (ptrdiff_t)y * picture->stride + x;
    unsigned visible_bits = 0, opaque_bits = 0;
    uint64_t hash = picture->hash;
    for (int i = 0; i < count; i++) {
        uint32_t alpha = colors[i] >> 24;
        pixels[i] = alpha == 0xff ? colors[i] : premultiply(colors[i]);
        visible_bits |= (unsigned)(alpha != 0) << i;
        opaque_bits |= (unsigned)(alpha == 0xff) << i;
        hash = hash_add(hash, pixels[i]);
    }
    picture->hash = hash;
    picture->visible_mask[picture_mask_index(picture, x, y)] = visible_bits;
    picture->opaque_mask[picture_mask_index(picture, x, y)] = opaque_bits;
    picture->has_opaque |= opaque_bits != 0;
    picture->has_translucent |= visible_bits != opaque_bits;
}

struct picture *picture_create(const struct bitmap *bitmap, struct rect part, struct point offset)
{
    struct rect visible = visible_part(bitmap, part);
    struct size size = {visible.width, visible.height};
    struct picture *picture = calloc(1, picture_bytes(size));
    if (!picture)
        return NULL;

    uint32_t *padded = (uint32_t *)(picture + 1);
    picture->box = (struct rect){offset.x + visible.x - part.x, offset.y + visible.y - part.y,
                                 size.width, size.height};
    picture->stride = size.width + PICTURE_MARGIN_X;
    picture->pixels = padded + PICTURE_MARGIN_Y * picture->stride + PICTURE_MARGIN_X;
    picture->visible_mask = (uint8_t *)(padded + padded_pixel_count(size));
    picture->opaque_mask = picture->visible_mask + mask_bytes(size);
    picture->hash = hash_rect(picture->box);

    for (int y = 0; y < size.height; y++) {
        const color *row = bitmap_row(bitmap, visible.y + y) + visible.x;
        for (int x = 0; x < size.width; x += 8)
            import_run(picture, x, y, row + x, min64(8, size.width - x));
    }
    return picture;
}

void picture_destroy(struct picture *picture)
{
    free(picture);
}
