#include "base/picture.h"

#include <stdlib.h>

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

uint64_t picture_bytes(struct size size)
{
    return sizeof(struct picture) + (uint64_t)size.width * size.height * sizeof(uint32_t);
}

struct picture *picture_create(const struct bitmap *bitmap, struct rect part, struct point offset)
{
    struct rect visible = visible_part(bitmap, part);
    struct picture *picture = malloc(picture_bytes((struct size){visible.width, visible.height}));
    if (!picture)
        return NULL;
    *picture = (struct picture){
        .box = {offset.x + visible.x - part.x, offset.y + visible.y - part.y, visible.width,
                visible.height},
        .pixels = (uint32_t *)(picture + 1),
        .stride = visible.width,
    };
    for (int y = 0; y < visible.height; y++) {
        const color *row = bitmap_row(bitmap, visible.y + y) + visible.x;
        for (int x = 0; x < visible.width; x++)
            picture->pixels[y * picture->stride + x] = premultiply(row[x]);
    }
    return picture;
}

void picture_destroy(struct picture *picture)
{
    free(picture);
}
