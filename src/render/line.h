/*
 * A line is LINE_WIDTH pixels side by side, at any alignment. Each tier defines these functions,
 * and line_kernels.h makes its kernels from them. The tier first defines the attributes LINE_KERNEL
 * and LINE_INLINE, and whether it has stores that bypass the cache, LINE_CAN_STREAM.
 *
 * A tier that gains by it may also define LINE_HAS_PAIRS with line_fill_pair(), and
 * LINE_KEYS_HALVES with line_key_half(). See line_arm32.h.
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

/* Fills a line in the rows of a tile from `to` up to `end`, which make one or more blocks. */
static LINE_INLINE void line_fill(uint8_t *to, const uint8_t *end, uint32_t pixel);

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

/* Copies 1, 2 or 4 packed lines side by side. `stream` is as in line_store(). */
static LINE_INLINE void line_copy_packed(struct line_cursor *at, int lines, bool stream);

/* Paints a `struct masked_line` over a packed line. `from_pitch` must be the struct's size. */
static LINE_INLINE void line_key_packed(struct line_cursor *at);
