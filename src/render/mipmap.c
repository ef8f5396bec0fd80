#include "render/mipmap.h"

#include <string.h>

#include "render/pixel_c.h"

/* The levels of this many pixels add up to less than 1 << 16, so a word can sum two channels. */
#define MAX_SHORT_SUM 256

/* The columns of the picture that are summed at a time. */
#define CHUNK_COLUMNS 512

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

/* Columns or rows of the picture's box. `end` is exclusive. */
struct span {
    int first, end;
};

static struct span cut_span(int first, int length, int box_length)
{
    return (struct span){max_int(first, 0), min_int(first + length, box_length)};
}

/* The first of the picture's pixels that a mipmap's pixel averages. */
static int first_under(struct mipmap_axis axis, int pixel)
{
    return pixel * axis.factor - axis.phase;
}

/* One row of a mipmap, and what it is made from. */
struct row_source {
    struct texture picture;
    struct span rows;
    int factor;       /* along the row */
    int first_column; /* of the picture's box, under the row's first pixel; may be negative */
    uint64_t area;    /* under each pixel */
};

static struct span columns_under(const struct row_source *source, int first, int count)
{
    int factor = source->factor;
    return cut_span(source->first_column + first * factor, count * factor,
                    source->picture.size.width);
}

static uint32_t average_large_area(const struct row_source *source, struct span columns)
{
    uint64_t sums[4] = {0};
    for (int y = source->rows.first; y < source->rows.end; y++) {
        const uint32_t *row = sample_row(source->picture, y);
        for (int x = columns.first; x < columns.end;) {
            uint32_t even = 0, odd = 0;
            for (int end = min_int(x + MAX_SHORT_SUM, columns.end); x < end; x++) {
                even += row[x] & EVEN_BYTES;
                odd += row[x] >> 8 & EVEN_BYTES;
            }
            sums[0] += even & 0xffff;
            sums[1] += odd & 0xffff;
            sums[2] += even >> 16;
            sums[3] += odd >> 16;
        }
    }
    uint32_t pixel = 0;
    for (int channel = 0; channel < 4; channel++)
        pixel |= (sums[channel] + source->area / 2) / source->area << 8 * channel;
    return pixel;
}

typedef uint32_t four_words __attribute__((vector_size(16)));

/* Sums of the even and of the odd bytes. There is room for a vector after the last column. */
struct column_sums {
    uint32_t even[CHUNK_COLUMNS + 4], odd[CHUNK_COLUMNS + 4];
};

/* Sums each of the columns, from index `to` on. Reads up to 3 more, which may be in the margin. */
static void sum_columns(struct column_sums *restrict sums, int to, const struct row_source *source,
                        struct span columns)
{
    const uint32_t *top = sample_row(source->picture, source->rows.first);
    for (int x = columns.first; x < columns.end; x += 4, to += 4) {
        four_words even = {0}, odd = {0}, pixels;
        const uint32_t *from = top + x;
        for (int y = source->rows.first; y < source->rows.end;
             y++, from += source->picture.stride) {
            memcpy(&pixels, from, sizeof pixels);
            even += pixels & EVEN_BYTES;
            odd += pixels >> 8 & EVEN_BYTES;
        }
        memcpy(sums->even + to, &even, sizeof even);
        memcpy(sums->odd + to, &odd, sizeof odd);
    }
}

/* Divides both halves of a word. `reciprocal` is in 1/2^24, and the results are its even bytes. */
static uint32_t divide_pair(uint32_t sums, uint32_t reciprocal)
{
    return ((sums & 0xffff) * reciprocal + (1 << 23)) >> 24 |
           (((sums >> 16) * reciprocal + (1 << 23)) >> 8 & 0xff0000);
}

/* For an area of at most MAX_SHORT_SUM. The columns are summed first, in vectors. */
static void average_small_areas(uint32_t *restrict row, int width, const struct row_source *source)
{
    int factor = source->factor, chunk = CHUNK_COLUMNS / factor;
    uint32_t reciprocal = ((1 << 24) - 1) / (uint32_t)source->area + 1;
    for (int first = 0; first < width; first += chunk) {
        int count = min_int(chunk, width - first);
        struct span columns = columns_under(source, first, count);
        struct column_sums sums;
        memset(sums.even, 0, count * factor * sizeof *sums.even);
        memset(sums.odd, 0, count * factor * sizeof *sums.odd);
        sum_columns(&sums, columns.first - (source->first_column + first * factor), source,
                    columns);
        for (int x = 0, column = 0; x < count; x++) {
            uint32_t even = 0, odd = 0;
            for (int end = column + factor; column < end; column++) {
                even += sums.even[column];
                odd += sums.odd[column];
            }
            row[first + x] = divide_pair(even, reciprocal) | divide_pair(odd, reciprocal) << 8;
        }
    }
}

struct texture mipmap_build(const struct picture *picture, struct mipmap_level level,
                            struct rect part, uint32_t *memory)
{
    /* One horizontal margin lies between two rows, and serves both. */
    ptrdiff_t stride = part.width + TEXTURE_MARGIN;
    uint32_t *pixels = memory + TEXTURE_MARGIN * stride + TEXTURE_MARGIN;
    memset(memory, 0, MIPMAP_PIXELS(part.width, part.height) * sizeof *memory);

    struct row_source source = {
        .picture = texture_of_picture(picture),
        .factor = level.x.factor,
        .first_column = first_under(level.x, part.x) - picture->box.x,
        .area = (uint64_t)level.x.factor * level.y.factor,
    };
    for (int y = 0; y < part.height; y++) {
        uint32_t *row = pixels + y * stride;
        source.rows = cut_span(first_under(level.y, part.y + y) - picture->box.y, level.y.factor,
                               picture->box.height);
        if (source.area <= MAX_SHORT_SUM)
            average_small_areas(row, part.width, &source);
        else
            for (int x = 0; x < part.width; x++)
                row[x] = average_large_area(&source, columns_under(&source, x, 1));
    }
    return (struct texture){pixels, stride, rect_size(part)};
}
