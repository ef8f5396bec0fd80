/* The reference kernels for rotating cells and for writing to surfaces. */
#include <stdatomic.h>
#include <string.h>

#include "render/kernels.h"

/* `first` is the source pixel for the top left. The steps are in source pixels. */
static inline void rotate_cell(uint32_t *restrict to, const uint32_t *first, int column_step,
                               int row_step)
{
    for (int y = 0; y < CELL_SIDE; y++)
        for (int x = 0; x < CELL_SIDE; x++)
            to[y * CELL_SIDE + x] = first[x * column_step + y * row_step];
}

static void rotate_90(uint32_t *to, const uint32_t *from)
{
    rotate_cell(to, from + CELL_PIXELS - CELL_SIDE, -CELL_SIDE, 1);
}

static void rotate_180(uint32_t *to, const uint32_t *from)
{
    rotate_cell(to, from + CELL_PIXELS - 1, -1, -CELL_SIDE);
}

static void rotate_270(uint32_t *to, const uint32_t *from)
{
    rotate_cell(to, from + CELL_SIDE - 1, CELL_SIDE, -1);
}

static inline void put_xrgb8888(uint8_t *to, const uint32_t *from)
{
    memcpy(to, from, BLOCK_WIDTH * sizeof *from);
}

static inline void put_rgb565(uint8_t *to, const uint32_t *from)
{
    uint16_t row[BLOCK_WIDTH];
    for (int x = 0; x < BLOCK_WIDTH; x++)
        row[x] = (from[x] >> 8 & 0xf800) | (from[x] >> 5 & 0x07e0) | (from[x] >> 3 & 0x001f);
    memcpy(to, row, sizeof row);
}

/* Stores row by row, because write-combining needs ascending addresses. */
static inline __attribute__((always_inline)) void store_rows(uint8_t *corner, size_t pitch_bytes,
                                                             const struct tile_pixels *tile,
                                                             block_set blocks,
                                                             enum pixel_format format)
{
    for (int y = 0; y < TILE_HEIGHT; y++) {
        for (block_set rest = blocks & TOP_BLOCKS << y / BLOCK_HEIGHT; rest;) {
            unsigned block = take_lowest_bit(&rest);
            uint8_t *to = corner + y * pitch_bytes + block_corner(block).x * pixel_bytes(format);
            if (format == FORMAT_RGB565)
                put_rgb565(to, tile->blocks[block][y % BLOCK_HEIGHT]);
            else
                put_xrgb8888(to, tile->blocks[block][y % BLOCK_HEIGHT]);
        }
    }
}

static void store_xrgb8888(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                           block_set blocks)
{
    store_rows(corner, pitch_bytes, tile, blocks, FORMAT_XRGB8888);
}

static void store_rgb565(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                         block_set blocks)
{
    store_rows(corner, pitch_bytes, tile, blocks, FORMAT_RGB565);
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
    kernels->store[FORMAT_XRGB8888] = store_xrgb8888;
    kernels->store[FORMAT_RGB565] = store_rgb565;
    kernels->flush = flush;
}
