/*
 * A line is LINE_WIDTH pixels side by side, at any alignment. Each tier defines these functions,
 * and line_kernels.h makes its kernels from them. The tier first defines the attributes LINE_KERNEL
 * and LINE_INLINE, and whether it has stores that bypass the cache, LINE_CAN_STREAM.
 *
 * A tier that gains by it may also define LINE_HAS_PAIRS, and LINE_KEYS_HALVES with
 * line_key_half(). See line_arm32.h.
 */
#pragma once

#include "render/kernels.h"

/* Without optimization no unused branch is dropped, and inlining them all takes minutes. */
#ifndef __OPTIMIZE__
#undef LINE_INLINE
#define LINE_INLINE LINE_KERNEL inline
#endif

#define TILE_PITCH_BYTES ((ptrdiff_t)sizeof(uint32_t[TILE_STRIDE]))

/* Each function works at the cursor, and then moves it down a row. */
struct line_cursor {
    uint8_t *to;
    const uint8_t *from;
    ptrdiff_t to_pitch, from_pitch; /* in bytes */
};

static LINE_INLINE void line_next_row(struct line_cursor *at)
{
    at->to += at->to_pitch;
    at->from += at->from_pitch;
}

static LINE_INLINE struct line_cursor cursor_moved(struct line_cursor at, ptrdiff_t x, ptrdiff_t y)
{
    at.to += y * at.to_pitch + x * (ptrdiff_t)sizeof(uint32_t);
    at.from += y * at.from_pitch + x * (ptrdiff_t)sizeof(uint32_t);
    return at;
}

/* Fills a line in the rows of a tile from `to` up to `end`, which make one or more blocks. */
#ifndef LINE_HAS_PAIRS
static LINE_INLINE void line_fill(uint8_t *to, const uint8_t *end, uint32_t pixel);
#else
/* Replaces line_fill(), and fills one or two pairs of lines side by side. */
static LINE_INLINE void line_fill_pairs(uint8_t *to, const uint8_t *end, int pairs, uint32_t pixel);
#endif

/*
 * Writes 1, 2 or 4 times LINE_BYTES, converted to the format. `stream` needs aligned lines, and
 * bypasses the cache.
 */
static LINE_INLINE void line_store(struct line_cursor *at, int lines, enum pixel_format format,
                                   bool stream);

/* For any mode but PAINT_COPY. Those from PAINT_TINT on take a factor for each pixel. */
static LINE_INLINE void line_paint(struct line_cursor *at, const uint32_t *factors,
                                   enum paint_mode paint);

/* PAINT_KEY for two rows, which an in-order processor can overlap. */
static LINE_INLINE void line_key_twice(struct line_cursor *at);

/* Copies 1, 2 or 4 packed lines side by side. */
static LINE_INLINE void line_copy_packed(struct line_cursor *at, int lines);

/* Paints a `struct masked_line` over a packed line. `from_pitch` must be the struct's size. */
static LINE_INLINE void line_key_packed(struct line_cursor *at);

/* Half a cache line that takes its first bytes from one picture, and the rest from the next. */
struct seam {
    const uint8_t *left, *right; /* where the half line would start in each */
    const uint8_t *is_right;     /* HALF_LINE_BYTES bytes, each 0 or 0xff */
};

/* Writes a cache line from two seams, in each of `rows` rows. `at.from` is not used. */
static LINE_INLINE void line_join_column(struct line_cursor at, struct seam first,
                                         struct seam second, unsigned rows, bool stream);
