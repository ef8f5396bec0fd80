/* The kernels that copy a row of cells, written once for every tier. See line.h. */
#pragma once

#include "render/line.h"

/* A place in a row of cells. */
struct cell_cursor {
    const uint8_t *const *cell;
    int at, cell_bytes;
};

/* Returns the next half line, and moves past it. */
static LINE_INLINE struct seam take_seam(struct cell_cursor *cursor)
{
    static const uint64_t masks[] = {0, 0, 0, 0, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    _Static_assert(sizeof masks == LINE_BYTES, "half a line of each value");
    const uint8_t *left = *cursor->cell + cursor->at;
    cursor->at += HALF_LINE_BYTES;
    if (cursor->at < cursor->cell_bytes)
        return (struct seam){left, left, (const uint8_t *)masks};
    cursor->at -= cursor->cell_bytes;
    const uint8_t *right = *++cursor->cell + cursor->at - HALF_LINE_BYTES;
    return (struct seam){left, right, (const uint8_t *)masks + cursor->at};
}

static LINE_INLINE void copy_cell_column(struct line_cursor at, unsigned rows, bool stream)
{
    for (unsigned odd = rows % 4; odd > 0; odd--)
        line_store(&at, 1, FORMAT_XRGB8888, stream);
    for (rows /= 4; rows > 0; rows--)
#pragma GCC unroll 4
        for (int y = 0; y < 4; y++)
            line_store(&at, 1, FORMAT_XRGB8888, stream);
}

/* RGB565 is too loosely aligned for line_store(), and few of its lines lie in one cell. */
static LINE_INLINE void copy_cells(uint8_t *to, ptrdiff_t pitch_bytes, const struct cell_row *row,
                                   enum pixel_format format, bool stream)
{
    struct cell_cursor cursor = {row->cells, row->skipped_bytes, row->cell_bytes};
    for (const uint8_t *end = to + (ptrdiff_t)row->lines * LINE_BYTES; to < end; to += LINE_BYTES) {
        struct line_cursor at = {to, *cursor.cell + cursor.at, pitch_bytes, row->pitch_bytes};
        bool is_in_one_cell = cursor.at + LINE_BYTES <= cursor.cell_bytes;
        struct seam first = take_seam(&cursor), second = take_seam(&cursor);
        if (format == FORMAT_XRGB8888 && is_in_one_cell)
            copy_cell_column(at, row->rows, stream);
        else
            line_join_column(at, first, second, row->rows, stream);
    }
}

static LINE_KERNEL void copy_cells_xrgb8888(uint8_t *to, ptrdiff_t pitch_bytes,
                                            const struct cell_row *row, bool is_surface)
{
    if (LINE_CAN_STREAM && is_surface && ((uintptr_t)to | pitch_bytes) % LINE_BYTES == 0)
        copy_cells(to, pitch_bytes, row, FORMAT_XRGB8888, true);
    else
        copy_cells(to, pitch_bytes, row, FORMAT_XRGB8888, false);
}

static LINE_KERNEL void copy_cells_rgb565(uint8_t *to, ptrdiff_t pitch_bytes,
                                          const struct cell_row *row, bool is_surface)
{
    (void)is_surface;
    copy_cells(to, pitch_bytes, row, FORMAT_RGB565, false);
}
