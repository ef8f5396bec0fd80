/* The kernels that paint a blit, written once for every tier. See line.h. */
#pragma once

#include "render/line.h"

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
    if (height % 4 >= 2) {
        line_key_half(&at);
        line_key_half(&at);
    }
    for (height /= 4; height > 0; height--)
#pragma GCC unroll 4
        for (int y = 0; y < 4; y++)
            line_key_half(&at);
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

/* The part of a picture that is left to paint in a tile, from a strip's left edge on. */
struct strips {
    struct line_cursor at;
    const struct band_rows *band;
    unsigned shift;  /* the cursor's row in the band */
    uint32_t inside; /* a bit for each row to paint, from the cursor's down */
    int x, right;    /* in the tile */
};

/* `left` and `top` are in the picture, and `at` is where that pixel lies in the tile. */
static LINE_INLINE struct strips strips_from(struct tile_pixels *tile, struct point at,
                                             const struct picture *picture, unsigned left,
                                             unsigned top)
{
    _Static_assert(PICTURE_STRIP_WIDTH == LINE_WIDTH && TILE_HEIGHT == PICTURE_BAND_HEIGHT,
                   "a row of a strip is a line, and a word has a bit for each row of a tile");
    ptrdiff_t stride = picture->stride;
    return (struct strips){
        .at = {(uint8_t *)tile_pixel(tile, at.x, at.y),
               (const uint8_t *)(picture->pixels + (top * stride + left)), TILE_PITCH_BYTES,
               stride * (ptrdiff_t)sizeof(uint32_t)},
        .band = picture_band(picture, left, top),
        .shift = top % PICTURE_BAND_HEIGHT,
        .x = at.x,
    };
}

/* `blit` is NULL for a sprite. That has no factor, and if keyed is too small to copy strips of. */
static LINE_INLINE void paint_strips(struct strips strips, const struct blit *blit,
                                     enum paint_mode paint)
{
    _Alignas(LINE_BYTES / 2) uint32_t factors[LINE_WIDTH];
    do {
        const struct band_rows *band = strips.band++;
        uint32_t visible = rows_from(band->visible, strips.shift) & strips.inside;
        if (paint >= PAINT_TINT)
            find_factors(factors, blit, strips.x);
        if (paint == PAINT_BLEND && band->opaque)
            blend_rows(strips.at, visible, rows_from(band->opaque, strips.shift) & strips.inside);
        else if (paint == PAINT_KEY && blit && visible == UINT32_MAX &&
                 rows_from(band->opaque, strips.shift) == UINT32_MAX)
            paint_column(strips.at, TILE_HEIGHT, 1, NULL, PAINT_COPY); /* inside a large picture */
#ifdef LINE_KEYS_HALVES
        else if (paint == PAINT_KEY)
            key_rows(strips.at, visible, strips.x, strips.right);
#endif
        else
            paint_rows(strips.at, visible, factors, paint);
        strips.at = cursor_moved(strips.at, LINE_WIDTH, 0);
    } while ((strips.x += LINE_WIDTH) < strips.right);
}

static LINE_INLINE void paint_blit(struct tile_pixels *restrict tile, const struct blit *blit,
                                   enum paint_mode paint)
{
    int left = (blit->x + blit->left) & -LINE_WIDTH;
    struct strips strips = strips_from(tile, (struct point){left - blit->x, blit->top},
                                       blit->picture, left, blit->y + blit->top);
    strips.inside = UINT32_MAX >> (TILE_HEIGHT - (blit->bottom - blit->top));
    strips.right = blit->right;
    paint_strips(strips, blit, paint);
}

static LINE_KERNEL void paint_key(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blit(tile, blit, PAINT_KEY);
}

static LINE_KERNEL void paint_blend(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blit(tile, blit, PAINT_BLEND);
}

static LINE_KERNEL void paint_add(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blit(tile, blit, PAINT_ADD);
}

static LINE_KERNEL void paint_tint(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blit(tile, blit, PAINT_TINT);
}

static LINE_KERNEL void paint_tint_add(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blit(tile, blit, PAINT_TINT_ADD);
}

static LINE_KERNEL void paint_multiply(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blit(tile, blit, PAINT_MULTIPLY);
}
