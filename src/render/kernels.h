/*
 * The inner loops. The plain C versions define the results. Each tier (SSE2, NEON, AVX2) gives the
 * same bits faster.
 */
#pragma once

#include "base/draw_list.h"
#include "base/error.h"
#include "base/picture.h"
#include "base/surface.h"
#include "render/kernels_sample.h"
#include "render/tile.h"

/* A tile's pixels, block by block. */
struct tile_pixels {
    _Alignas(64) uint32_t blocks[TILE_BLOCKS][BLOCK_HEIGHT][BLOCK_WIDTH];
};

/* A level from 0 to 255 for each pixel of a tile, in the order of `struct tile_pixels`. */
struct tile_levels {
    _Alignas(32) uint8_t blocks[TILE_BLOCKS][BLOCK_HEIGHT][BLOCK_WIDTH];
};

/*
 * The address of a pixel. The rest of its block's row follows it. The same row of the block to the
 * right is STRIP_PIXELS further on.
 */
static inline uint32_t *tile_pixel(struct tile_pixels *tile, unsigned x, unsigned y)
{
    return &tile->blocks[x / BLOCK_WIDTH * TILE_ROWS + y / BLOCK_HEIGHT][y % BLOCK_HEIGHT]
                        [x % BLOCK_WIDTH];
}

/* Sets the pixels of these blocks that lie outside `box`, which is inside the tile. */
static inline void tile_fill_outside(struct tile_pixels *tile, block_set blocks, struct box box,
                                     uint32_t pixel)
{
    for (blocks &= ~blocks_inside(box); blocks;) {
        struct point at = block_corner(take_lowest_bit(&blocks));
        for (int y = at.y; y < at.y + BLOCK_HEIGHT; y++)
            for (int x = at.x; x < at.x + BLOCK_WIDTH; x++)
                if (x < box.left || x >= box.right || y < box.top || y >= box.bottom)
                    *tile_pixel(tile, x, y) = pixel;
    }
}

enum {
    BLEND_COUNT = BLEND_MULTIPLY + 1,
    STRIP_PIXELS = TILE_ROWS * BLOCK_PIXELS,
    WEIGHT_BITS = 14,  /* the weights of an average add up to 1 << WEIGHT_BITS */
    SCALE_PADDING = 8, /* pixels that scaling may read past the end of a row */
};

/*
 * One bit for each pixel of a tile. It is set while the pixel is open, which means that nothing
 * opaque covers it yet. The bits are stored in vertical strips, like a picture's masks.
 */
struct coverage {
    _Alignas(32) uint8_t open[TILE_COLUMNS][TILE_HEIGHT];
    block_set open_blocks; /* the blocks that have an open pixel */
};

/* The first three are BLEND_NORMAL, in order of cost. Each handles the cases of those before it. */
enum paint_mode {
    PAINT_KEY,      /* pixels are opaque or clear */
    PAINT_BLEND,    /* pixels have any alpha */
    PAINT_TINT,     /* also multiplies by `factor`, and clips to `bounds` */
    PAINT_ADD,      /* multiplies by `factor`, and does not clip */
    PAINT_MULTIPLY, /* likewise */
    PAINT_MODE_COUNT,
};

/* One item, clipped to one tile. */
struct blit {
    const struct picture *picture;
    block_set blocks;  /* to paint; each overlaps the picture's box */
    struct box bounds; /* the part of the tile inside both the picture and its clip; not empty */
    int16_t x, y;      /* the tile's top left corner in the picture's pixels */
    uint32_t factor;   /* premultiplied tint and opacity */
    enum paint_mode paint;
    uint32_t item; /* its number in the frame */
};

/* Whether any of the blit's pixels can come out opaque. */
static inline bool blit_occludes(const struct blit *blit)
{
    return blit->picture->has_opaque && blit->factor >> 24 == 0xff && blit->paint <= PAINT_TINT;
}

/* A copy of a blit's source address, which the compiler can keep in registers during stores. */
struct pixel_cursor {
    const uint32_t *pixels;
    ptrdiff_t stride;
    ptrdiff_t corner; /* index of the pixel at the tile's top left; may be outside the picture */
};

static inline struct pixel_cursor blit_cursor(const struct blit *blit)
{
    ptrdiff_t stride = blit->picture->stride;
    return (struct pixel_cursor){blit->picture->pixels, stride, blit->y * stride + blit->x};
}

/* The 8 pixels of the picture, or of its margin, for row `y` of a block. */
static inline const uint32_t *cursor_row(struct pixel_cursor cursor, size_t block, int y)
{
    _Static_assert(TILE_ROWS == BLOCK_WIDTH, "the number of a strip's first block is its x");
    ptrdiff_t row = block % TILE_ROWS, x = block - row;
    return cursor.pixels + (cursor.corner + x + row * (BLOCK_HEIGHT * cursor.stride)) +
           y * cursor.stride;
}

/* Clockwise. */
enum cell_rotation {
    ROTATE_90,
    ROTATE_180,
    ROTATE_270,
    ROTATION_COUNT
};

static inline size_t pixel_bytes(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? sizeof(uint16_t) : sizeof(uint32_t);
}

/* The number of pixels in one cache line of a surface. */
static inline int line_pixels(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? 2 * LINE_WIDTH : LINE_WIDTH;
}

/* The blocks in a tile's top row at which a cache line starts. */
static inline block_set line_starts(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? UINT64_C(0x0000000100000001) : UINT64_C(0x0001000100010001);
}

struct kernels {
    const char *name;

    /* Returns the blocks in which a pixel of the blit that is not clear lands on an open pixel. */
    block_set (*visible_blocks)(const struct coverage *coverage, const struct blit *blit);
    /* As visible_blocks(), and also closes the pixels under the picture's opaque ones. */
    block_set (*occlude)(struct coverage *coverage, const struct blit *blit);

    void (*fill)(struct tile_pixels *tile, block_set blocks, uint32_t pixel);
    void (*copy)(struct tile_pixels *tile, const struct tile_pixels *from, block_set blocks);
    void (*paint[PAINT_MODE_COUNT])(struct tile_pixels *tile, const struct blit *blit);

    /*
     * Multiplies the premultiplied pixels of `source` by `factor`, as in a blit, and blends them
     * into the tile. This draws anything that is not a plain copy of a picture: write it into whole
     * blocks of a scratch tile, with 0 for each pixel outside the item or its clip, and pass those
     * blocks. A pixel of 0 changes nothing in any mode. A factor of COLOR_WHITE is the fastest.
     */
    void (*blend[BLEND_COUNT])(struct tile_pixels *tile, const struct tile_pixels *source,
                               block_set blocks, uint32_t factor);
    /*
     * Sets each channel to (tile * (255 - level) + other * level) / 255, rounded to the nearest.
     * Level 0 keeps the tile, level 255 gives `other`, and equal pixels stay as they are.
     */
    void (*mix)(struct tile_pixels *tile, const struct tile_pixels *other, block_set blocks,
                uint8_t level);
    /* As mix(), with a level for each pixel. */
    void (*mix_per_pixel)(struct tile_pixels *tile, const struct tile_pixels *other,
                          block_set blocks, const struct tile_levels *levels);
    /*
     * As mix(), for two rows of pixels. It writes the result to a row of an XRGB surface, as
     * store() does. `count` is a multiple of LINE_WIDTH.
     */
    void (*store_mix)(uint8_t *row, const uint32_t *from, const uint32_t *to, int count,
                      uint8_t level);

    /* Transformed items. Both write only the given blocks, and sample() needs at least one. */
    void (*sample[SAMPLE_METHOD_COUNT])(struct tile_pixels *tile, const struct sample_grid *grid,
                                        block_set blocks);
    /* Puts `part` in front of `sum`, by disjoint_over(). */
    void (*join)(struct tile_pixels *sum, const struct tile_pixels *part, block_set blocks);

    /*
     * Scaling. `count` is in pixels, and is a multiple of BLOCK_WIDTH except in average_x().
     * `indices` never decrease, and in lerp_x() grow by at most 1. Results are rounded to the
     * nearest.
     */
    /* Sets row[i] to source[indices[i]]. */
    void (*nearest_x)(uint32_t *row, const uint32_t *source, const int32_t *indices, int count);
    /* Interpolates row[i] from source[indices[i]] towards the next pixel, by fractions[i] / 128. */
    void (*lerp_x)(uint32_t *row, const uint32_t *source, const int32_t *indices,
                   const uint8_t *fractions, int count);
    /*
     * Interpolates two rows into a tile. `start` is the tile_pixel() at the left edge of a block.
     */
    void (*lerp_y)(uint32_t *start, const uint32_t *upper, const uint32_t *lower, int fraction,
                   int count);
    /* Averages `taps` rows. If `taps` is odd, a zero must follow the weights. */
    void (*average_y)(uint32_t *row, const uint32_t *source, size_t stride, const int16_t *weights,
                      int taps, int count);
    /*
     * Sets row[i] to the weighted average of `taps` pixels from source[indices[i]]. `taps` is even,
     * and each output pixel has its own weights.
     */
    void (*average_x)(uint32_t *row, const uint32_t *source, const int32_t *indices,
                      const int16_t *weights, int taps, int count);

    /* Rotates a cell. Both cells are CELL_PIXELS contiguous pixels, row by row, aligned to 64. */
    void (*rotate[ROTATION_COUNT])(uint32_t *to, const uint32_t *from);
    /*
     * Copies blocks to a surface, which is never read. `corner` is the address of the tile's top
     * left pixel, with any alignment and pitch. The blocks must form horizontal runs that are
     * line_pixels() wide and start at a multiple of that. RGB565 keeps the top bits of each
     * channel.
     */
    void (*store[PIXEL_FORMAT_COUNT])(uint8_t *corner, size_t pitch_bytes,
                                      const struct tile_pixels *tile, block_set blocks);
    /* Makes this thread's stores visible to other threads and to the display. */
    void (*flush)(void);
};

/* Selects the fastest tier that this processor has, up to `cap`. NULL or "" means no cap. */
bool kernels_choose(struct kernels *kernels, const char *cap, struct error *error);

/* For kernels_choose(). The C tier fills the table. Others replace entries, if they can run. */
void kernels_use_c(struct kernels *kernels);
void kernels_use_avx2(struct kernels *kernels);

/* Each tier has its other kernels in separate files, which these install. */
void kernels_blend_with_c(struct kernels *kernels);
void kernels_blend_with_avx2(struct kernels *kernels);
void kernels_sample_with_c(struct kernels *kernels);
void kernels_sample_with_avx2(struct kernels *kernels);
void kernels_scale_with_c(struct kernels *kernels);
void kernels_scale_with_avx2(struct kernels *kernels);
void kernels_store_with_c(struct kernels *kernels);
void kernels_store_with_avx2(struct kernels *kernels);

#if defined(__x86_64__) || defined(__i386__)
#define KERNELS_X86 1
#endif
