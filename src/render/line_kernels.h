/* The kernels that fill, paint and store, written once for every tier. See line.h. */
#pragma once

#include "render/line.h"
#include "render/line_kernels_packed.h"

#ifdef LINE_HAS_PAIRS
/* Fills half a tile from the first row of blocks to the last, one or two lines wide. */
static LINE_INLINE void fill_half(uint8_t *column, uint32_t blocks, uint32_t pixel)
{
    const ptrdiff_t block_bytes = BLOCK_HEIGHT * TILE_PITCH_BYTES;
    blocks |= blocks >> TILE_ROWS;
    unsigned left = (uint8_t)blocks, right = (uint8_t)(blocks >> 2 * TILE_ROWS),
             rows = left | right;
    if (!rows)
        return;
    if (!left)
        column += LINE_BYTES;
    uint8_t *to = column + __builtin_ctz(rows) * block_bytes;
    const uint8_t *end = column + (32 - __builtin_clz(rows)) * block_bytes;
    if (left && right)
        line_fill_pair(to, end, pixel);
    else
        line_fill(to, end, pixel);
}

static LINE_KERNEL void fill(struct tile_pixels *tile, block_set blocks, uint32_t pixel)
{
    fill_half((uint8_t *)tile_pixel(tile, 0, 0), blocks, pixel);
    fill_half((uint8_t *)tile_pixel(tile, TILE_WIDTH / 2, 0), blocks >> TILE_BLOCKS / 2, pixel);
}
#else
/* In each column of lines, it fills from the first row of blocks to the last. */
static LINE_KERNEL void fill(struct tile_pixels *tile, block_set blocks, uint32_t pixel)
{
    const ptrdiff_t block_bytes = BLOCK_HEIGHT * TILE_PITCH_BYTES;
    uint8_t *column = (uint8_t *)tile_pixel(tile, 0, 0);
    for (blocks |= blocks >> TILE_ROWS; blocks; column += LINE_BYTES, blocks >>= 2 * TILE_ROWS) {
        unsigned rows = (uint8_t)blocks;
        if (rows)
            line_fill(column + __builtin_ctz(rows) * block_bytes,
                      column + (32 - __builtin_clz(rows)) * block_bytes, pixel);
    }
}
#endif

static LINE_INLINE struct line_cursor cursor_moved(struct line_cursor at, ptrdiff_t x, ptrdiff_t y)
{
    at.to += y * at.to_pitch + x * (ptrdiff_t)sizeof(uint32_t);
    at.from += y * at.from_pitch + x * (ptrdiff_t)sizeof(uint32_t);
    return at;
}

/* At the blit's top, and at this x in the tile. */
static LINE_INLINE struct line_cursor blit_cursor(struct tile_pixels *tile, const struct blit *blit,
                                                  int x)
{
    ptrdiff_t stride = blit->picture->stride;
    const uint32_t *from = blit->picture->pixels + ((blit->y + blit->top) * stride + blit->x + x);
    return (struct line_cursor){(uint8_t *)tile_pixel(tile, x, blit->top), (const uint8_t *)from,
                                TILE_PITCH_BYTES, stride * (ptrdiff_t)sizeof(uint32_t)};
}

static LINE_INLINE void paint_row(struct line_cursor *at, int lines, const uint32_t *factors,
                                  enum paint_mode paint)
{
    if (paint == PAINT_COPY)
        line_store(at, lines, FORMAT_XRGB8888, false);
    else
        line_paint(at, factors, paint);
}

static LINE_INLINE void paint_two_rows(struct line_cursor *at, int lines, enum paint_mode paint)
{
    if (paint == PAINT_KEY) {
        line_key_twice(at);
        return;
    }
    paint_row(at, lines, NULL, paint);
    paint_row(at, lines, NULL, paint);
}

/* `height` is at least 1. Only PAINT_COPY takes several lines side by side. */
static LINE_INLINE void paint_column(struct line_cursor at, unsigned height, int lines,
                                     const uint32_t *factors, enum paint_mode paint)
{
    if (paint >= PAINT_TINT) {
        do
            paint_row(&at, lines, factors, paint);
        while (--height > 0);
        return;
    }
    /* These rows are so short that the loop would be much of their cost. */
    if (height % 2)
        paint_row(&at, lines, factors, paint);
    if (paint == PAINT_BLEND) {
        for (height /= 2; height > 0; height--)
            paint_two_rows(&at, lines, paint);
        return;
    }
    if (height % 4 >= 2)
        paint_two_rows(&at, lines, paint);
    for (height /= 4; height > 0; height--) {
        paint_two_rows(&at, lines, paint);
        paint_two_rows(&at, lines, paint);
    }
}

/* A line that would pass the picture's right edge starts further left. */
static LINE_KERNEL void paint_copy(struct tile_pixels *restrict tile, const struct blit *blit)
{
    int x = blit->left, right = blit->right, height = blit->bottom - blit->top;
    int edge = blit->picture->box.width - blit->x;
    struct line_cursor at = blit_cursor(tile, blit, x);
    if (right - x == TILE_WIDTH) {
        paint_column(at, height, TILE_WIDTH / LINE_WIDTH, NULL, PAINT_COPY);
        return;
    }
    for (; right - x > LINE_WIDTH && x + 2 * LINE_WIDTH <= edge; x += 2 * LINE_WIDTH) {
        paint_column(at, height, 2, NULL, PAINT_COPY);
        at = cursor_moved(at, 2 * (ptrdiff_t)LINE_WIDTH, 0);
    }
    for (; x < right; x += LINE_WIDTH) {
        paint_column(cursor_moved(at, min_int(edge - LINE_WIDTH - x, 0), 0), height, 1, NULL,
                     PAINT_COPY);
        at = cursor_moved(at, LINE_WIDTH, 0);
    }
}

/* Paints the rows from the lowest bit of `rows` to the highest, if there are any. */
static LINE_INLINE void paint_rows(struct line_cursor at, uint32_t rows, const uint32_t *factors,
                                   enum paint_mode paint)
{
    if (!rows)
        return;
    int first = __builtin_ctz(rows);
    paint_column(cursor_moved(at, 0, first), 32 - __builtin_clz(rows) - first, 1, factors, paint);
}

#ifdef LINE_KEYS_HALVES
static LINE_INLINE void key_half_column(struct line_cursor at, unsigned height)
{
    if (height % 2)
        line_key_half(&at);
    for (height /= 2; height > 0; height--) {
        line_key_half(&at);
        line_key_half(&at);
    }
}

/* As paint_rows(), for the strip at `x`. At a tile's side, one half of it is often enough. */
static LINE_INLINE void key_rows(struct line_cursor at, uint32_t rows, int x, int right)
{
    if (!rows)
        return;
    unsigned first = __builtin_ctz(rows), height = 32 - __builtin_clz(rows) - first;
    at = cursor_moved(at, 0, first);
    if (x <= -LINE_WIDTH / 2)
        key_half_column(cursor_moved(at, LINE_WIDTH / 2, 0), height);
    else if (x + LINE_WIDTH / 2 >= right)
        key_half_column(at, height);
    else
        paint_column(at, height, 1, NULL, PAINT_KEY);
}
#endif

/* The first run of opaque rows is copied, and only the rows around it are blended. */
static LINE_INLINE void blend_rows(struct line_cursor at, uint32_t visible, uint32_t opaque)
{
    if (opaque) {
        uint32_t above = (opaque - 1) & ~opaque, run = opaque & ~(opaque + above + 1);
        paint_rows(at, visible & above, NULL, PAINT_BLEND);
        paint_rows(at, run, NULL, PAINT_COPY);
        visible &= ~(above | run);
    }
    paint_rows(at, visible, NULL, PAINT_BLEND);
}

/* The blit's factor for each column of the line at `x`, and zero outside its sides. */
static LINE_INLINE void find_factors(uint32_t factors[LINE_WIDTH], const struct blit *blit, int x)
{
    unsigned first = x - blit->left, width = blit->right - blit->left;
    for (unsigned i = 0; i < LINE_WIDTH; i++)
        factors[i] = blit->factor & -(uint32_t)(first + i < width);
}

/* 32 rows of a band's word, from row `first` on, which is less than 32. */
static LINE_INLINE uint32_t rows_from(uint64_t rows, unsigned first)
{
#if UINTPTR_MAX > UINT32_MAX
    return rows >> first;
#else
    /* GCC's own shift also allows for 32 and more, which takes another register. */
    return (uint32_t)rows >> first | (uint32_t)(rows >> 32) << 1 << (31 - first);
#endif
}

static LINE_INLINE void paint_strips(struct tile_pixels *restrict tile, const struct blit *blit,
                                     enum paint_mode paint)
{
    _Static_assert(PICTURE_STRIP_WIDTH == LINE_WIDTH && TILE_HEIGHT == PICTURE_BAND_HEIGHT,
                   "a row of a strip is a line, and a word has a bit for each row of a tile");
    _Alignas(LINE_BYTES / 2) uint32_t factors[LINE_WIDTH];
    unsigned left = (blit->x + blit->left) & -LINE_WIDTH, top = blit->y + blit->top;
    unsigned shift = top % PICTURE_BAND_HEIGHT;
    int x = (int)left - blit->x, right = blit->right;
    uint32_t inside = UINT32_MAX >> (TILE_HEIGHT - (blit->bottom - blit->top));
    const struct band_rows *band = picture_band(blit->picture, left, top);
    struct line_cursor at = blit_cursor(tile, blit, x);
    do {
        uint32_t visible = rows_from(band->visible, shift) & inside;
        if (paint >= PAINT_TINT)
            find_factors(factors, blit, x);
        if (paint == PAINT_BLEND && band->opaque)
            blend_rows(at, visible, rows_from(band->opaque, shift) & inside);
        else if (paint == PAINT_KEY && visible == UINT32_MAX &&
                 rows_from(band->opaque, shift) == UINT32_MAX)
            paint_column(at, TILE_HEIGHT, 1, NULL, PAINT_COPY); /* the inside of a large picture */
#ifdef LINE_KEYS_HALVES
        else if (paint == PAINT_KEY)
            key_rows(at, visible, x, right);
#endif
        else
            paint_rows(at, visible, factors, paint);
        at = cursor_moved(at, LINE_WIDTH, 0);
        band++;
    } while ((x += LINE_WIDTH) < right);
}

static LINE_KERNEL void paint_key(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_strips(tile, blit, PAINT_KEY);
}

static LINE_KERNEL void paint_blend(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_strips(tile, blit, PAINT_BLEND);
}

static LINE_KERNEL void paint_add(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_strips(tile, blit, PAINT_ADD);
}

static LINE_KERNEL void paint_tint(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_strips(tile, blit, PAINT_TINT);
}

static LINE_KERNEL void paint_tint_add(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_strips(tile, blit, PAINT_TINT_ADD);
}

static LINE_KERNEL void paint_multiply(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_strips(tile, blit, PAINT_MULTIPLY);
}

/* Writes some cache lines side by side, in each row of a block. */
static LINE_INLINE void store_lines(struct line_cursor *at, int lines, enum pixel_format format,
                                    bool stream)
{
#pragma GCC unroll 4
    for (int y = 0; y < BLOCK_HEIGHT; y++)
        line_store(at, lines, format, stream);
}

/* Stores the rows of blocks that are whole, from left to right, and then the rest by columns. */
static LINE_INLINE void store_blocks(struct line_cursor corner, block_set blocks,
                                     enum pixel_format format, bool stream)
{
    const int width = line_pixels(format), lines = TILE_WIDTH / width;
    unsigned whole = 0xff;
#pragma GCC unroll 4
    for (int x = 0; x < TILE_WIDTH; x += width)
        whole &= blocks >> x; /* a column of blocks has 8 pixels and 8 bits */

    struct line_cursor at = corner;
    for (unsigned rows = whole; rows; rows >>= 1) {
        if (rows & 1)
            store_lines(&at, lines, format, stream);
        else
            at = cursor_moved(at, 0, BLOCK_HEIGHT);
    }
    for (blocks &= ~(whole * TOP_BLOCKS); blocks; blocks >>= width) {
#ifdef LINE_HAS_PAIRS
        unsigned paired = format == FORMAT_XRGB8888 ? (uint8_t)(blocks & blocks >> width) : 0;
        blocks ^= paired | paired << LINE_WIDTH;
        for (; paired; paired &= paired - 1) {
            at = cursor_moved(corner, 0, (ptrdiff_t)__builtin_ctz(paired) * BLOCK_HEIGHT);
            store_lines(&at, 2, format, stream);
        }
#endif
        for (unsigned rows = (uint8_t)blocks; rows; rows &= rows - 1) {
            at = cursor_moved(corner, 0, (ptrdiff_t)__builtin_ctz(rows) * BLOCK_HEIGHT);
            store_lines(&at, 1, format, stream);
        }
        corner.to += LINE_BYTES;
        corner.from += width * sizeof(uint32_t);
    }
}

/* A streaming store does not fetch the cache line, but is faster only for whole, aligned lines. */
static LINE_INLINE void store(uint8_t *corner, size_t pitch_bytes, const struct tile_source *source,
                              block_set blocks, enum pixel_format format)
{
    struct line_cursor at = {corner, (const uint8_t *)source_pixel(source, 0, 0), pitch_bytes,
                             source->stride * (ptrdiff_t)sizeof(uint32_t)};
    if (LINE_CAN_STREAM && ((uintptr_t)corner | pitch_bytes) % LINE_BYTES == 0)
        store_blocks(at, blocks, format, true);
    else
        store_blocks(at, blocks, format, false);
}

static LINE_KERNEL void store_xrgb8888(uint8_t *corner, size_t pitch_bytes,
                                       const struct tile_source *source, block_set blocks)
{
    store(corner, pitch_bytes, source, blocks, FORMAT_XRGB8888);
}

static LINE_KERNEL void store_rgb565(uint8_t *corner, size_t pitch_bytes,
                                     const struct tile_source *source, block_set blocks)
{
    store(corner, pitch_bytes, source, blocks, FORMAT_RGB565);
}

static void use_line_kernels(struct kernels *kernels)
{
    kernels->fill = fill;
    kernels->paint[PAINT_COPY] = paint_copy;
    kernels->paint[PAINT_KEY] = paint_key;
    kernels->paint[PAINT_BLEND] = paint_blend;
    kernels->paint[PAINT_ADD] = paint_add;
    kernels->paint[PAINT_TINT] = paint_tint;
    kernels->paint[PAINT_TINT_ADD] = paint_tint_add;
    kernels->paint[PAINT_MULTIPLY] = paint_multiply;
    kernels->store[FORMAT_XRGB8888] = store_xrgb8888;
    kernels->store[FORMAT_RGB565] = store_rgb565;
    kernels->paint_packed = paint_packed;
    kernels->store_packed = store_packed;
}
