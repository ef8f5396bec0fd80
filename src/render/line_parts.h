/*
 * Defines the functions of line.h for a tier that works on a part of a line at a time. The tier
 * gives the type `part`, and these functions:
 *
 *   part_of(pixel), part_load(from), part_store(to, pixels, stream)
 *   part_pack_rgb565(first, second)
 *   part_key_packed(front, clear, back), part_select(mask, where_set, elsewhere)
 *   part_key(front, back), part_blend(front, back, blend), part_multiply(pixels, factors)
 */
#pragma once

#include "render/line.h"

static LINE_INLINE void line_fill(uint8_t *to, const uint8_t *end, uint32_t pixel)
{
    do {
#pragma GCC unroll 4
        for (int y = 0; y < BLOCK_HEIGHT; y++, to += TILE_PITCH_BYTES)
#pragma GCC unroll 4
            for (size_t x = 0; x < LINE_BYTES; x += sizeof(part))
                part_store(to + x, part_of(pixel), false);
    } while (to != end);
}

static LINE_INLINE void line_store(struct line_cursor *at, int lines, enum pixel_format format,
                                   bool stream)
{
#pragma GCC unroll 8
    for (size_t x = 0; x < (size_t)lines * LINE_BYTES; x += sizeof(part)) {
        part pixels = format == FORMAT_RGB565
                          ? part_pack_rgb565(part_load(at->from + 2 * x),
                                             part_load(at->from + 2 * x + sizeof(part)))
                          : part_load(at->from + x);
        part_store(at->to + x, pixels, stream);
    }
    line_next_row(at);
}

static LINE_INLINE part paint_part(part front, part back, const void *factors,
                                   enum paint_mode paint)
{
    if (paint == PAINT_KEY)
        return part_key(front, back);
    if (paint >= PAINT_TINT)
        return part_blend(part_multiply(front, part_load(factors)), back, paint - PAINT_TINT);
    return part_blend(front, back, paint == PAINT_ADD ? BLEND_ADD : BLEND_NORMAL);
}

static LINE_INLINE void line_paint(struct line_cursor *at, const uint32_t *factors,
                                   enum paint_mode paint)
{
#pragma GCC unroll 4
    for (size_t x = 0; x < LINE_BYTES; x += sizeof(part)) {
        part pixels = paint_part(part_load(at->from + x), part_load(at->to + x),
                                 factors + x / sizeof *factors, paint);
        part_store(at->to + x, pixels, false);
    }
    line_next_row(at);
}

static LINE_INLINE void line_key_twice(struct line_cursor *at)
{
    line_paint(at, NULL, PAINT_KEY);
    line_paint(at, NULL, PAINT_KEY);
}

/* Unlike part_load(), it takes an address that is not a multiple of 4. */
static LINE_INLINE part load_packed(const uint8_t *from)
{
    part pixels;
    memcpy(&pixels, from, sizeof pixels);
    return pixels;
}

static LINE_INLINE void line_copy_packed(struct line_cursor *at, int lines)
{
#pragma GCC unroll 8
    for (ptrdiff_t x = 0; x < lines * PACKED_LINE_BYTES; x += sizeof(part))
        part_store(at->to + x, load_packed(at->from + x), false);
    line_next_row(at);
}

static LINE_INLINE void line_key_packed(struct line_cursor *at)
{
#pragma GCC unroll 2
    for (ptrdiff_t x = 0; x < PACKED_LINE_BYTES; x += sizeof(part)) {
        part front = part_load(at->from + x), clear = part_load(at->from + PACKED_LINE_BYTES + x);
        part_store(at->to + x, part_key_packed(front, clear, load_packed(at->to + x)), false);
    }
    line_next_row(at);
}

static LINE_INLINE void line_join_column(struct line_cursor at, struct seam first,
                                         struct seam second, unsigned rows, bool stream)
{
    enum {
        HALF_PARTS = HALF_LINE_BYTES / sizeof(part)
    };
    part is_right[2 * HALF_PARTS];
#pragma GCC unroll 4
    for (size_t i = 0; i < 2 * HALF_PARTS; i++)
        is_right[i] =
            load_packed((i < HALF_PARTS ? first : second).is_right + i % HALF_PARTS * sizeof(part));
    for (ptrdiff_t row = 0; rows > 0; rows--, row += at.from_pitch, at.to += at.to_pitch) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 2 * HALF_PARTS; i++) {
            struct seam seam = i < HALF_PARTS ? first : second;
            ptrdiff_t x = row + (ptrdiff_t)(i % HALF_PARTS * sizeof(part));
            part pixels =
                part_select(is_right[i], load_packed(seam.right + x), load_packed(seam.left + x));
            part_store(at.to + i * sizeof(part), pixels, stream);
        }
    }
}
