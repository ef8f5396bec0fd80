#include "image/bmp.h"

#include <stdlib.h>

#include "base/array.h"

#define FILE_HEADER_BYTES 14
#define CORE_HEADER_BYTES 12 /* OS/2 1.x: 16-bit sizes, and 3-byte palette entries */
#define INFO_HEADER_BYTES 40
#define MASKS_AT (FILE_HEADER_BYTES + INFO_HEADER_BYTES)
#define PROFILE_EMBEDDED 0x4d424544 /* "MBED", as the type of the colour space */

enum compression {
    PLAIN,
    RLE_8,
    RLE_4,
    BIT_FIELDS,
    RLE_24, /* OS/2, with 24 bits; on Windows it means an embedded JPEG */
    EMBEDDED_PNG,
    ALPHA_BIT_FIELDS,
};

/* The byte after a zero in run-length data. A higher value is a count of literal pixels. */
enum escape {
    END_OF_ROW,
    END_OF_PICTURE,
    SKIP
};

#define DEPTH(bits) (UINT64_C(1) << (bits))

static const uint64_t depths_of_compression[] = {
    [PLAIN] = DEPTH(1) | DEPTH(2) | DEPTH(4) | DEPTH(8) | DEPTH(16) | DEPTH(24) | DEPTH(32),
    [RLE_8] = DEPTH(8),
    [RLE_4] = DEPTH(4),
    [BIT_FIELDS] = DEPTH(16) | DEPTH(32),
    [RLE_24] = DEPTH(24),
    [ALPHA_BIT_FIELDS] = DEPTH(16) | DEPTH(32),
};

struct channel {
    uint32_t max; /* 0 if the file lacks the channel */
    int shift;
};

struct bmp {
    struct bytes file;
    struct budget *budget;
    uint32_t header_bytes, pixels_at, compression, bits;
    int64_t width, height;
    bool top_down;
    struct channel red, green, blue, alpha;
    color palette[256]; /* unused entries are 0 */
};

static bool fail_truncated(struct error *error)
{
    return fail_input(error, "the BMP is cut off; copy or export it again");
}

static bool fail_damaged(struct error *error, const char *cause)
{
    return fail_input(error, "the BMP is damaged (%s); export it again", cause);
}

/* Returns 0 for a field that lies beyond the end of a short header. */
static uint32_t header_field(const struct bmp *bmp, uint32_t at, uint32_t bytes)
{
    if (at + bytes > bmp->header_bytes)
        return 0;
    return little_endian(bmp->file.data + FILE_HEADER_BYTES + at, bytes);
}

static bool read_header(struct bmp *bmp, struct error *error)
{
    if (bmp->file.size < FILE_HEADER_BYTES + CORE_HEADER_BYTES)
        return fail_truncated(error);
    bmp->pixels_at = little_endian(bmp->file.data + 10, 4);
    bmp->header_bytes = little_endian(bmp->file.data + FILE_HEADER_BYTES, 4);
    bool core = bmp->header_bytes == CORE_HEADER_BYTES;
    if ((!core && bmp->header_bytes < 16) || bmp->header_bytes > 124)
        return fail_damaged(error, "its header has an unknown size");
    if (bmp->pixels_at < FILE_HEADER_BYTES + bmp->header_bytes)
        return fail_damaged(error, "its pixels start inside its header");
    if (bmp->pixels_at > bmp->file.size)
        return fail_truncated(error);

    int64_t height = (int32_t)(core ? header_field(bmp, 6, 2) : header_field(bmp, 8, 4));
    bmp->width = (int32_t)header_field(bmp, 4, core ? 2 : 4);
    bmp->height = llabs(height);
    bmp->top_down = height < 0;
    bmp->bits = header_field(bmp, core ? 10 : 14, 2);
    bmp->compression = header_field(bmp, 16, 4);
    if (bmp->compression >= COUNT_OF(depths_of_compression) || bmp->bits > 32 ||
        !(depths_of_compression[bmp->compression] & DEPTH(bmp->bits)))
        return fail_input(error,
                          "this kind of BMP (%u bits a pixel, compression %u) is not read; save "
                          "it as PNG",
                          bmp->bits, bmp->compression);
    return true;
}

static void read_palette(struct bmp *bmp)
{
    uint32_t start = FILE_HEADER_BYTES + bmp->header_bytes;
    size_t entry_bytes = bmp->header_bytes == CORE_HEADER_BYTES ? 3 : 4;
    size_t count = min64((bmp->pixels_at - start) / entry_bytes, COUNT_OF(bmp->palette));
    uint32_t declared = header_field(bmp, 32, 4);
    for (size_t i = 0; i < count && (declared == 0 || i < declared); i++)
        bmp->palette[i] = COLOR_BLACK | little_endian(bmp->file.data + start + i * entry_bytes, 3);
}

static bool read_channels(struct bmp *bmp, struct error *error)
{
    bool narrow = bmp->bits == 16;
    uint32_t masks[] = {narrow ? 0x7c00 : 0xff0000, narrow ? 0x3e0 : 0xff00, narrow ? 0x1f : 0xff,
                        0};
    if (bmp->compression == BIT_FIELDS || bmp->compression == ALPHA_BIT_FIELDS) {
        size_t count = bmp->compression == ALPHA_BIT_FIELDS || bmp->header_bytes >= 56 ? 4 : 3;
        if (bmp->pixels_at < MASKS_AT + 4 * count)
            return fail_damaged(error, "its colour masks are missing");
        for (size_t i = 0; i < count; i++)
            masks[i] = little_endian(bmp->file.data + MASKS_AT + 4 * i, 4);
    }
    struct channel *channels[] = {&bmp->red, &bmp->green, &bmp->blue, &bmp->alpha};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        int shift = masks[i] ? __builtin_ctz(masks[i]) : 0;
        uint32_t max = masks[i] >> shift;
        if (max & (max + 1))
            return fail_damaged(error, "a colour mask has a gap");
        *channels[i] = (struct channel){max, shift};
    }
    return true;
}

static uint32_t level(struct channel channel, uint32_t pixel)
{
    uint64_t value = pixel >> channel.shift & channel.max;
    if (channel.max == 0 || channel.max == 0xff)
        return value;
    return (value * 0xff + channel.max / 2) / channel.max;
}

/* Reads pixel number `index` from the packed pixels at `data`. */
static bool read_pixel(const struct bmp *bmp, const uint8_t *data, size_t index, color *to,
                       struct error *error)
{
    size_t bit = index * bmp->bits;
    if (bmp->bits <= 8) {
        *to = bmp->palette[data[bit / 8] >> (8 - bmp->bits - bit % 8) & ((1u << bmp->bits) - 1)];
        return *to != 0 || fail_damaged(error, "a pixel's colour is not in its palette");
    }
    uint32_t pixel = little_endian(data + bit / 8, bmp->bits / 8);
    *to = (bmp->alpha.max ? level(bmp->alpha, pixel) << 24 : COLOR_BLACK) |
          level(bmp->red, pixel) << 16 | level(bmp->green, pixel) << 8 | level(bmp->blue, pixel);
    return true;
}

static color *stored_row(const struct bmp *bmp, const struct bitmap *bitmap, int y)
{
    return bitmap_row(bitmap, bmp->top_down ? y : bitmap->height - 1 - y);
}

static size_t packed_bytes(const struct bmp *bmp, size_t pixel_count)
{
    return (pixel_count * bmp->bits + 7) / 8;
}

static bool read_rows(const struct bmp *bmp, struct bitmap *bitmap, struct error *error)
{
    size_t row_bytes = packed_bytes(bmp, bitmap->width), pitch = (row_bytes + 3) / 4 * 4;
    if (bmp->file.size - bmp->pixels_at < pitch * (bitmap->height - 1) + row_bytes)
        return fail_truncated(error);
    for (int y = 0; y < bitmap->height; y++) {
        if (!budget_poll(bmp->budget, bitmap->width, error))
            return false;
        color *row = stored_row(bmp, bitmap, y);
        for (int x = 0; x < bitmap->width; x++)
            if (!read_pixel(bmp, bmp->file.data + bmp->pixels_at + y * pitch, x, &row[x], error))
                return false;
    }
    return true;
}

/* Makes the bitmap opaque if every alpha is 0: some programs declare alpha and never set it. */
static bool ignore_unused_alpha(struct bitmap *bitmap, struct budget *budget, struct error *error)
{
    size_t count = (size_t)bitmap->width * bitmap->height;
    for (size_t i = 0; i < count; i++) {
        if (bitmap->pixels[i] >> 24)
            return true;
        if (!budget_poll(budget, 1, error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        bitmap->pixels[i] |= COLOR_BLACK;
        if (!budget_poll(budget, 1, error))
            return false;
    }
    return true;
}

/* The read position in run-length data, and the write position in the bitmap. */
struct rle_cursor {
    struct bytes rest;
    int64_t x, y;
};

/* Consumes `count` bytes. Returns NULL if the file ends first. */
static const uint8_t *read_bytes(struct rle_cursor *cursor, size_t count)
{
    const uint8_t *data = cursor->rest.data;
    if (count > cursor->rest.size)
        return NULL;
    cursor->rest = (struct bytes){data + count, cursor->rest.size - count};
    return data;
}

/* Consumes `bytes` bytes that hold `period` pixels, and writes `count` pixels by repeating them. */
static bool write_run(const struct bmp *bmp, struct rle_cursor *cursor, int count, int period,
                      size_t bytes, struct bitmap *bitmap, struct error *error)
{
    const uint8_t *data = read_bytes(cursor, bytes);
    if (!data)
        return fail_truncated(error);
    if (!budget_poll(bmp->budget, count, error))
        return false;
    /* Some programs encode the padding of a row too. */
    int64_t padded_width = (bmp->width * bmp->bits + 31) / 32 * 32 / bmp->bits;
    if (cursor->y >= bitmap->height || cursor->x + count > padded_width)
        return fail_damaged(error, "a run leaves the picture");
    color *row = stored_row(bmp, bitmap, cursor->y);
    for (int i = 0; i < count && cursor->x + i < bitmap->width; i++)
        if (!read_pixel(bmp, data, i % period, &row[cursor->x + i], error))
            return false;
    cursor->x += count;
    return true;
}

static bool follow_escape(const struct bmp *bmp, struct rle_cursor *cursor, int escape,
                          struct bitmap *bitmap, struct error *error)
{
    if (escape > SKIP)
        return write_run(bmp, cursor, escape, escape, (packed_bytes(bmp, escape) + 1) / 2 * 2,
                         bitmap, error);
    if (escape == END_OF_ROW) {
        *cursor = (struct rle_cursor){cursor->rest, 0, cursor->y + 1};
        return true;
    }
    const uint8_t *step = read_bytes(cursor, 2);
    if (!step)
        return fail_truncated(error);
    *cursor = (struct rle_cursor){cursor->rest, cursor->x + step[0], cursor->y + step[1]};
    return true;
}

static bool read_rle(const struct bmp *bmp, struct bitmap *bitmap, struct error *error)
{
    struct rle_cursor cursor = {
        .rest = {bmp->file.data + bmp->pixels_at, bmp->file.size - bmp->pixels_at}};
    for (bool ok = true; ok && budget_poll(bmp->budget, 1, error);) {
        if (cursor.rest.size < 2)
            return cursor.y >= bitmap->height || fail_truncated(error);
        int count = *read_bytes(&cursor, 1);
        if (count > 0)
            ok = write_run(bmp, &cursor, count, bmp->bits == 4 ? 2 : 1, packed_bytes(bmp, 1),
                           bitmap, error);
        else if (*cursor.rest.data == END_OF_PICTURE)
            return true;
        else
            ok = follow_escape(bmp, &cursor, *read_bytes(&cursor, 1), bitmap, error);
    }
    return false;
}

/* A version 5 header may give the place of a profile, counted from the header's start. */
static struct bytes find_profile(const struct bmp *bmp)
{
    uint64_t at = FILE_HEADER_BYTES + (uint64_t)header_field(bmp, 112, 4);
    uint32_t size = header_field(bmp, 116, 4);
    if (header_field(bmp, 56, 4) != PROFILE_EMBEDDED || at + size > bmp->file.size)
        return (struct bytes){0};
    return (struct bytes){bmp->file.data + at, size};
}

static bool read_picture_header(struct bytes file, struct picture_header *header,
                                struct budget *budget, struct error *error)
{
    struct bmp bmp = {.file = file};
    if (!read_header(&bmp, error) || !check_picture_size(bmp.width, bmp.height, error))
        return false;
    header->size = (struct size){bmp.width, bmp.height};
    return budget_copy(budget, find_profile(&bmp), &header->profile, error);
}

static bool decode(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error)
{
    struct bmp bmp = {.file = file, .budget = budget};
    *bitmap = (struct bitmap){0};
    if (!read_header(&bmp, error) || !read_channels(&bmp, error) ||
        !bitmap_init(bitmap, bmp.width, bmp.height, budget, error))
        return false;
    read_palette(&bmp);
    bool is_rle = bmp.compression == RLE_4 || bmp.compression == RLE_8 || bmp.compression == RLE_24;
    bool done = is_rle ? read_rle(&bmp, bitmap, error) : read_rows(&bmp, bitmap, error);
    done = done && (!bmp.alpha.max || ignore_unused_alpha(bitmap, budget, error));
    if (!done)
        bitmap_finish(bitmap, budget);
    return done;
}

const struct codec bmp_codec = {.read_header = read_picture_header, .decode = decode};
