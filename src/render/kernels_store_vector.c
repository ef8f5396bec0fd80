/*
 * Rotating and storing in SSE2 and NEON. A vector holds half a row of a cell, or 16 bytes of a
 * cache line.
 */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

enum {
    ROW_VECTORS = CELL_SIDE / LANES,
    CELL_VECTORS = CELL_PIXELS / LANES,
    LAST_ROW = CELL_VECTORS - ROW_VECTORS,
    LINE_VECTORS = LINE_BYTES / sizeof(vector),
};

/* Transposes a cell, a quarter at a time. The steps are row strides, in vectors. */
static VECTOR_INLINE void transpose_cell(vector *to, ptrdiff_t to_step, const vector *from,
                                         ptrdiff_t step)
{
    UNROLLED
    for (int quarter = 0; quarter < 4; quarter++) {
        ptrdiff_t half_x = quarter % 2, half_y = quarter / 2;
        vector rows[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            rows[i] = from[(half_y * LANES + i) * step + half_x];
        vector_transpose(rows);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            to[(half_x * LANES + i) * to_step + half_y] = rows[i];
    }
}

/* A transpose that reads from the bottom up. */
static void rotate_90(uint32_t *to, const uint32_t *from)
{
    transpose_cell((vector *)to, ROW_VECTORS, (const vector *)from + LAST_ROW, -ROW_VECTORS);
}

static void rotate_180(uint32_t *to, const uint32_t *from)
{
    UNROLLED
    for (int i = 0; i < CELL_VECTORS; i++)
        ((vector *)to)[CELL_VECTORS - 1 - i] = vector_reverse(((const vector *)from)[i]);
}

/* A transpose that writes from the bottom up. */
static void rotate_270(uint32_t *to, const uint32_t *from)
{
    transpose_cell((vector *)to + LAST_ROW, -ROW_VECTORS, (const vector *)from, ROW_VECTORS);
}

/* Writes the cache line that starts with a row of a block. */
static VECTOR_INLINE void store_line(uint8_t *line, const uint32_t *row, enum pixel_format format,
                                     bool stream)
{
    const vector *from = (const vector *)row;
    const ptrdiff_t strip = STRIP_PIXELS / LANES;
    UNROLLED
    for (int i = 0; i < LINE_VECTORS; i++, line += sizeof(vector)) {
        vector part = format == FORMAT_RGB565
                          ? vector_pack_rgb565(from[i * strip], from[i * strip + 1])
                          : from[i / 2 * strip + i % 2];
        if (stream)
            vector_stream(line, part);
        else
            vector_store(line, part);
    }
}

static VECTOR_INLINE void store_lines(uint8_t *corner, size_t pitch_bytes,
                                      const struct tile_pixels *tile, block_set blocks,
                                      enum pixel_format format, bool stream)
{
    for (int row = 0; row < TILE_ROWS; row++) {
        for (block_set rest = blocks & line_starts(format) << row; rest;) {
            unsigned block = take_lowest_bit(&rest);
            struct point at = block_corner(block);
            uint8_t *line = corner + at.y * pitch_bytes + at.x * pixel_bytes(format);
            for (int y = 0; y < BLOCK_HEIGHT; y++)
                store_line(line + y * pitch_bytes, tile->blocks[block][y], format, stream);
        }
    }
}

/* A streaming store does not fetch the cache line, but is faster only for whole, aligned lines. */
static VECTOR_INLINE void store(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                                block_set blocks, enum pixel_format format)
{
    if (((uintptr_t)corner | pitch_bytes) % LINE_BYTES == 0)
        store_lines(corner, pitch_bytes, tile, blocks, format, true);
    else
        store_lines(corner, pitch_bytes, tile, blocks, format, false);
}

static void store_xrgb8888(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                           block_set blocks)
{
    store(corner, pitch_bytes, tile, blocks, FORMAT_XRGB8888);
}

static void store_rgb565(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                         block_set blocks)
{
    store(corner, pitch_bytes, tile, blocks, FORMAT_RGB565);
}

static void flush(void)
{
    vector_flush();
}

void kernels_store_with_vector(struct kernels *kernels)
{
    kernels->rotate[ROTATE_90] = rotate_90;
    kernels->rotate[ROTATE_180] = rotate_180;
    kernels->rotate[ROTATE_270] = rotate_270;
    kernels->store[FORMAT_XRGB8888] = store_xrgb8888;
    kernels->store[FORMAT_RGB565] = store_rgb565;
    kernels->flush = flush;
}

#endif
