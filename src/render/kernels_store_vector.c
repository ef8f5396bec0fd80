/* Rotating in SSE2 and NEON. A vector holds half a row of a cell. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

/* Transposes a cell, a quarter at a time. */
static VECTOR_INLINE void transpose_cell(uint32_t *to, ptrdiff_t to_stride, const uint32_t *from,
                                         ptrdiff_t stride)
{
    UNROLLED
    for (int quarter = 0; quarter < 4; quarter++) {
        ptrdiff_t x = quarter % 2 * LANES, y = quarter / 2 * LANES;
        vector rows[LANES];
        UNROLLED
        for (int i = 0; i < LANES; i++)
            rows[i] = vector_load(from + (y + i) * stride + x);
        vector_transpose(rows);
        UNROLLED
        for (int i = 0; i < LANES; i++)
            vector_store(to + (x + i) * to_stride + y, rows[i]);
    }
}

/* A transpose that reads from the bottom up. */
static void rotate_90(uint32_t *restrict to, const uint32_t *from)
{
    transpose_cell(to, TILE_STRIDE, from + CELL_LAST_ROW, -TILE_STRIDE);
}

static void rotate_180(uint32_t *restrict to, const uint32_t *from)
{
    UNROLLED
    for (ptrdiff_t y = 0; y < CELL_SIDE; y++, from += TILE_STRIDE) {
        uint32_t *row = to + CELL_LAST_ROW - y * TILE_STRIDE;
        vector_store(row, vector_reverse(vector_load(from + LANES)));
        vector_store(row + LANES, vector_reverse(vector_load(from)));
    }
}

/* A transpose that writes from the bottom up. */
static void rotate_270(uint32_t *restrict to, const uint32_t *from)
{
    transpose_cell(to + CELL_LAST_ROW, -TILE_STRIDE, from, TILE_STRIDE);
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
    kernels->flush = flush;
}

#endif
