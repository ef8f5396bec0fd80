#include "render/mipmap.h"

#include <string.h>

#include "render/pixel_c.h"

/* The levels of this many pixels add up to less than 1 << 16. */
#define MAX_RUN 256

/* A sum is divided by multiplying it by (1 << RECIPROCAL_BITS) / area. */
#define RECIPROCAL_BITS 54

static int round_down(struct mipmap_axis axis, int position)
{
    int shifted = position + axis.phase;
    return shifted / axis.factor - (shifted % axis.factor < 0);
}

static int round_up(struct mipmap_axis axis, int position)
{
    return round_down(axis, position + axis.factor - 1);
}

struct rect mipmap_outer_rect(struct mipmap_level level, struct rect rect)
{
    int x = round_down(level.x, rect.x), y = round_down(level.y, rect.y);
    return (struct rect){x, y, round_up(level.x, rect.x + rect.width) - x,
                         round_up(level.y, rect.y + rect.height) - y};
}

struct rect mipmap_inner_rect(struct mipmap_level level, struct rect rect)
{
    int x = round_up(level.x, rect.x), y = round_up(level.y, rect.y);
    return (struct rect){x, y, round_down(level.x, rect.x + rect.width) - x,
                         round_down(level.y, rect.y + rect.height) - y};
}

/* The columns or rows of the picture's box under one pixel of a mipmap. `end` is exclusive. */
struct span {
    int first, end;
};

static struct span span_under(struct mipmap_axis axis, int pixel, int box_start, int box_length)
{
    int first = pixel * axis.factor - axis.phase - box_start;
    return (struct span){max_int(first, 0), min_int(first + axis.factor, box_length)};
}

static uint32_t divide(uint64_t sum, uint64_t reciprocal)
{
    return (sum * reciprocal + (UINT64_C(1) << (RECIPROCAL_BITS - 1))) >> RECIPROCAL_BITS;
}

/* Two channels are added at once, in runs of columns and rows short enough not to carry. */
static uint32_t average(struct texture source, struct span columns, struct span rows,
                        uint64_t reciprocal)
{
    uint64_t blue = 0, green = 0, red = 0, alpha = 0;
    for (int y = rows.first; y < rows.end; y++) {
        const uint32_t *row = source.pixels + (ptrdiff_t)y * source.stride;
        for (int x = columns.first; x < columns.end;) {
            uint32_t even = 0, odd = 0;
            for (int end = min_int(x + MAX_RUN, columns.end); x < end; x++) {
                even += row[x] & EVEN_BYTES;
                odd += row[x] >> 8 & EVEN_BYTES;
            }
            blue += even & 0xffff;
            green += odd & 0xffff;
            red += even >> 16;
            alpha += odd >> 16;
        }
    }
    return divide(alpha, reciprocal) << 24 | divide(red, reciprocal) << 16 |
           divide(green, reciprocal) << 8 | divide(blue, reciprocal);
}

struct texture mipmap_build(const struct picture *picture, struct mipmap_level level,
                            struct rect part, uint32_t *memory)
{
    struct texture source = texture_of_picture(picture);
    struct rect box = picture->box;
    uint64_t reciprocal =
        (UINT64_C(1) << RECIPROCAL_BITS) / ((uint64_t)level.x.factor * level.y.factor);
    /* One horizontal margin lies between two rows, and serves both. */
    ptrdiff_t stride = part.width + TEXTURE_MARGIN;
    uint32_t *pixels = memory + TEXTURE_MARGIN * stride + TEXTURE_MARGIN;
    memset(memory, 0, MIPMAP_PIXELS(part.width, part.height) * sizeof *memory);

    for (int y = 0; y < part.height; y++) {
        struct span rows = span_under(level.y, part.y + y, box.y, box.height);
        for (int x = 0; x < part.width; x++)
            pixels[y * stride + x] = average(
                source, span_under(level.x, part.x + x, box.x, box.width), rows, reciprocal);
    }
    return (struct texture){pixels, stride, rect_size(part)};
}
