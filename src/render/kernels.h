/* The inner loops. Plain C defines them, and each CPU tier gives the same bits faster. */
#pragma once

#include "base/error.h"
#include "base/picture.h"
#include "base/surface.h"
#include "render/tile.h"

/* A tile's pixels, block by block. */
struct tile_pixels {
    _Alignas(64) uint32_t blocks[TILE_BLOCKS][BLOCK_HEIGHT][BLOCK_WIDTH];
};

/* The rest of its block's row follows it, and the next block's lies STRIP_PIXELS further on. */
static inline uint32_t *tile_pixel(struct tile_pixels *tile, unsigned x, unsigned y)
{
    return &tile->blocks[x / BLOCK_WIDTH * TILE_ROWS + y / BLOCK_HEIGHT][y % BLOCK_HEIGHT]
                        [x % BLOCK_WIDTH];
}

enum {
    STRIP_PIXELS = TILE_ROWS * BLOCK_PIXELS,
    FRACTION_BITS = 7, /* of a place between two pixels */
    WEIGHT_BITS = 14,  /* the weights of an average add up to 1 << WEIGHT_BITS */
    SCALE_PADDING = 8, /* pixels that scaling may read after the last one that counts */
};

/* The pixels of a tile that nothing opaque hides yet, in strips as a picture's masks are. */
struct coverage {
    _Alignas(32) uint8_t open[TILE_COLUMNS][TILE_HEIGHT];
    block_set open_blocks; /* those with an open pixel */
};

/* From the cheapest. Each can do the work of those before it. */
enum paint_mode {
    PAINT_KEY,   /* pixels are opaque or clear */
    PAINT_BLEND, /* pixels have any alpha */
    PAINT_TINT,  /* also multiplies by the factor, and keeps to the bounds */
    PAINT_MODE_COUNT,
};

/* One item as one tile sees it. */
struct blit {
    const struct picture *picture;
    block_set blocks;  /* to paint; each has a pixel of the picture's box in it */
    struct box bounds; /* the part of the tile inside both the picture and its clip; not empty */
    int16_t x, y;      /* the tile's top left corner in the picture's pixels */
    uint32_t factor;   /* premultiplied tint and opacity */
    enum paint_mode paint;
};

/* Whether any of the blit's pixels can come out opaque. */
static inline bool blit_occludes(const struct blit *blit)
{
    return blit->picture->has_opaque && blit->factor >> 24 == 0xff;
}

/* A blit's pixels, kept apart from it so that they stay in registers while a tile is written. */
struct pixel_cursor {
    const uint32_t *pixels;
    ptrdiff_t stride;
    ptrdiff_t corner; /* the index at the tile's top left, which may lie outside the picture */
};

static inline struct pixel_cursor blit_cursor(const struct blit *blit)
{
    ptrdiff_t stride = blit->picture->stride;
    return (struct pixel_cursor){blit->picture->pixels, stride, blit->y * stride + blit->x};
}

/* The pixels of the picture, or of its margin, that land on a row of a block. */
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

enum {
    PIXEL_FORMAT_COUNT = FORMAT_RGB565 + 1
};

static inline size_t pixel_bytes(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? sizeof(uint16_t) : sizeof(uint32_t);
}

/* In a cache line of a surface. */
static inline int line_pixels(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? 2 * LINE_WIDTH : LINE_WIDTH;
}

/* The blocks in a tile's top row with which a cache line starts. */
static inline block_set line_starts(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? UINT64_C(0x0000000100000001) : UINT64_C(0x0001000100010001);
}

struct kernels {
    const char *name;

    /* The blocks in which the blit's bounds has a pixel that is not clear on an open one. */
    block_set (*visible_blocks)(const struct coverage *coverage, const struct blit *blit);
    /* The same, and then closes the pixels under the picture's opaque ones. */
    block_set (*occlude)(struct coverage *coverage, const struct blit *blit);

    void (*fill)(struct tile_pixels *tile, block_set blocks, uint32_t pixel);
    void (*copy)(struct tile_pixels *tile, const struct tile_pixels *from, block_set blocks);
    void (*paint[PAINT_MODE_COUNT])(struct tile_pixels *tile, const struct blit *blit);

    /*
     * Scaling. Counts are of pixels and, but for average_x(), multiples of BLOCK_WIDTH. Places
     * never decrease, and for lerp_x() grow by at most 1. Results are rounded to the nearest.
     */
    /* row[i] is source[places[i]]. */
    void (*nearest_x)(uint32_t *row, const uint32_t *source, const int32_t *indices, int count);
    /* row[i] lies fractions[i], which is less than a whole, from there to the next pixel. */
    void (*lerp_x)(uint32_t *row, const uint32_t *source, const int32_t *indices,
                   const uint8_t *fractions, int count);
    /* Mixes two rows into one of a tile, from the tile_pixel() that starts a block's row. */
    void (*lerp_y)(uint32_t *start, const uint32_t *upper, const uint32_t *lower, int fraction,
                   int count);
    /* Averages `taps` rows. If they are odd, a zero follows their weights. */
    void (*average_y)(uint32_t *row, const uint32_t *source, size_t stride, const int16_t *weights,
                      int taps, int count);
    /* row[i] averages `taps` pixels, an even number, from source[places[i]] by weights of its own.
     */
    void (*average_x)(uint32_t *row, const uint32_t *source, const int32_t *indices,
                      const int16_t *weights, int taps, int count);

    /* Turns one cell into another. Each is CELL_PIXELS in a run, row by row, aligned to 64. */
    void (*rotate[ROTATION_COUNT])(uint32_t *to, const uint32_t *from);
    /*
     * Copies blocks to a surface, given where the tile's corner lies in it, at any alignment and
     * pitch, and reads nothing there. The blocks come in runs, side by side, that are line_pixels()
     * wide and start at a multiple of it. RGB565 keeps the top bits of each channel.
     */
    void (*store[PIXEL_FORMAT_COUNT])(uint8_t *corner, size_t pitch_bytes,
                                      const struct tile_pixels *tile, block_set blocks);
    /* Makes all that this thread has stored visible to others, and to the display. */
    void (*flush)(void);
};

/* The best that this processor runs, up to the tier that `cap` names; NULL or "" for no cap. */
bool kernels_choose(struct kernels *kernels, const char *cap, struct error *error);

/* For kernels_choose(). The first fills the table; a tier replaces entries if it can run here. */
void kernels_use_c(struct kernels *kernels);
void kernels_use_avx2(struct kernels *kernels);

/* For the tiers, each of which keeps its scaling and its storing in files of their own. */
void kernels_scale_with_c(struct kernels *kernels);
void kernels_scale_with_avx2(struct kernels *kernels);
void kernels_store_with_c(struct kernels *kernels);
void kernels_store_with_avx2(struct kernels *kernels);

#if defined(__x86_64__) || defined(__i386__)
#define KERNELS_X86 1
#endif
