/* The reference kernels for rotating cells and for ending a pass. */
#include <stdatomic.h>

#include "render/kernels.h"

/* `first` is the source pixel for the top left. The steps are in source pixels. */
static inline void rotate_cell(uint32_t *restrict to, const uint32_t *first, ptrdiff_t column_step,
                               ptrdiff_t row_step)
{
    for (ptrdiff_t y = 0; y < CELL_SIDE; y++)
        for (int x = 0; x < CELL_SIDE; x++)
            to[y * TILE_STRIDE + x] = first[x * column_step + y * row_step];
}

static void rotate_90(uint32_t *restrict to, const uint32_t *from)
{
    rotate_cell(to, from + CELL_LAST_ROW, -TILE_STRIDE, 1);
}

static void rotate_180(uint32_t *restrict to, const uint32_t *from)
{
    rotate_cell(to, from + CELL_LAST_ROW + CELL_SIDE - 1, -1, -TILE_STRIDE);
}

static void rotate_270(uint32_t *restrict to, const uint32_t *from)
{
    rotate_cell(to, from + CELL_SIDE - 1, TILE_STRIDE, -1);
}

static void flush(void)
{
    atomic_thread_fence(memory_order_release);
}

void kernels_store_with_c(struct kernels *kernels)
{
    kernels->rotate[ROTATE_90] = rotate_90;
    kernels->rotate[ROTATE_180] = rotate_180;
    kernels->rotate[ROTATE_270] = rotate_270;
    kernels->flush = flush;
}
