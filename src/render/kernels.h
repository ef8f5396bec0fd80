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
#include "render/kernels_video.h"
#include "render/packed.h"
#include "render/tile_pixels.h"

/* A level from 0 to 255 for each pixel of a tile, block by block. */
struct tile_levels {
    _Alignas(32) uint8_t blocks[TILE_BLOCKS][BLOCK_HEIGHT][BLOCK_WIDTH];
};

enum {
    BLEND_COUNT = BLEND_MULTIPLY + 1,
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

/*
 * The tile must be opaque wherever it shows through the picture. The modes before PAINT_TINT
 * paint whole lines or vectors, so they may pass the sides of a blit by less than a line.
 */
enum paint_mode {
    PAINT_COPY = PICTURE_SOLID,
    PAINT_KEY = PICTURE_KEYED,
    PAINT_BLEND = PICTURE_TRANSLUCENT,
    PAINT_ADD,
    /* These multiply by `factor`. They are in the order of enum blend. */
    PAINT_TINT,
    PAINT_TINT_ADD,
    PAINT_MULTIPLY,
    PAINT_MODE_COUNT,
};

/* One item, clipped to one tile. */
struct blit {
    const struct picture *picture;
    /* The box to paint: inside the tile, the picture and its clip, and not empty. */
    int left, top, right, bottom;
    int x, y;        /* the tile's top left corner in the picture's pixels */
    uint32_t factor; /* premultiplied tint and opacity */
    enum paint_mode paint;
};

static inline struct box blit_box(const struct blit *blit)
{
    return (struct box){blit->left, blit->top, blit->right, blit->bottom};
}

/* Whether any of the blit's pixels can come out opaque. */
static inline bool blit_occludes(const struct blit *blit)
{
    return blit->picture->has_opaque && (blit->paint <= PAINT_BLEND ||
                                         (blit->paint == PAINT_TINT && blit->factor >> 24 == 0xff));
}

static inline struct tile_source blit_source(const struct blit *blit)
{
    ptrdiff_t stride = blit->picture->stride;
    return (struct tile_source){blit->picture->pixels, stride, blit->y * stride + blit->x};
}

/* The items of a batch that is neither tinted nor clipped, as seen from one tile. */
struct sprite_view {
    const struct draw_item *items;
    uint32_t first, count; /* the numbers of its items in the frame */
    struct picture *const *pictures;
    struct point origin; /* of the items' coordinates, in the tile */
    uint32_t rows;       /* a bit for each row to paint: one or more, with no gap */
};

/*
 * Paints the items whose numbers lie from `next` up to `end`, at least one, as their blits would be
 * painted. Each must touch the tile. It stops at one that is not in the view, is faded or has a
 * picture of another kind. Returns the place of that one, or else `end`.
 */
typedef const uint16_t *sprite_kernel(struct tile_pixels *tile, const struct sprite_view *view,
                                      const uint16_t *next, const uint16_t *end);

enum {
    HALF_LINE_BYTES = LINE_BYTES / 2
};

/*
 * Some rows of pictures that lie side by side, in either pixel format. All have the same width, of
 * at least HALF_LINE_BYTES, and that many bytes can be read before and after each of their rows.
 */
struct cell_row {
    /* The first row of each, up to the one that holds the byte after the last line. */
    const uint8_t *const *cells;
    ptrdiff_t pitch_bytes;
    int cell_bytes, skipped_bytes; /* the width of each, and what is left out of the first */
    int lines, rows;               /* the width in cache lines, and the height; at least 1 */
};

/* Some blocks of a tile, and pixels for them that are each opaque or clear. */
struct keyed_blocks {
    struct tile_source source;
    block_set blocks;
};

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

    /*
     * Returns the blocks in which a pixel of the blit that is not clear lands on an open pixel.
     * Closes the pixels under the picture's opaque ones.
     */
    block_set (*occlude)(struct coverage *coverage, const struct blit *blit);

    /* Fills these blocks, and may fill others. */
    void (*fill)(struct tile_pixels *tile, block_set blocks, uint32_t pixel);
    void (*copy)(struct tile_pixels *tile, const struct tile_pixels *from, block_set blocks);
    void (*paint[PAINT_MODE_COUNT])(struct tile_pixels *tile, const struct blit *blit);
    sprite_kernel *key_sprites, *blend_sprites; /* for keyed pictures, and translucent ones */
    /*
     * Paints one or more blits in a packed tile, each from the packed copy of its picture. It may
     * pass the sides of a blit, and read beyond a copy, by less than a line.
     */
    void (*paint_packed)(struct tile_pixels *tile, const struct blit *blits,
                         const uint8_t *const *copies, size_t count);
    /*
     * Paints each of `list` in turn on the tile's clear pixels. `open` has the blocks with such
     * pixels, and what is left of it is returned. Only AVX2 has it; elsewhere it is NULL.
     */
    block_set (*paint_behind)(struct tile_pixels *tile, const struct keyed_blocks *list,
                              size_t count, block_set open);

    /*
     * Copies cells to a tile or a surface, in whole cache lines, and never reads there. A surface
     * is written as store() does in XRGB, and as store_packed() does in RGB565.
     */
    void (*copy_cells[PIXEL_FORMAT_COUNT])(uint8_t *to, ptrdiff_t pitch_bytes,
                                           const struct cell_row *row, bool is_surface);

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
    /* As SAMPLE_UPRIGHT, into an XRGB surface, which it writes as store() does. */
    void (*store_samples)(uint8_t *corner, size_t pitch_bytes, const struct sample_run *run);
    /* Puts `part` in front of `sum`, by disjoint_over(). */
    void (*join)(struct tile_pixels *sum, const struct tile_pixels *part, block_set blocks);

    /*
     * Converts a part of a video frame to premultiplied pixels, in rows `stride` pixels apart. The
     * part starts at an even column. Its width is a multiple of LINE_WIDTH, and may pass the
     * frame's right edge by less than that.
     */
    void (*convert_video)(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                          struct rect part);
    /* The same from an opaque frame into an XRGB surface, which it writes as store() does. */
    void (*store_video)(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                        struct rect part);
    /*
     * Averages `count` areas of a plane that lie side by side. Each is at most MAX_SHRINK_AREA.
     * It may write on to the next multiple of SHRINK_STEP.
     */
    void (*shrink_plane)(uint8_t *row, const uint8_t *source, ptrdiff_t stride, struct size area,
                         int count);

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
    /* Interpolates between two rows. */
    void (*lerp_y)(uint32_t *row, const uint32_t *upper, const uint32_t *lower, int fraction,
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

    /* Rotates a cell. The rows of both are TILE_STRIDE pixels apart. */
    void (*rotate[ROTATION_COUNT])(uint32_t *to, const uint32_t *from);
    /*
     * Copies blocks to a surface, which is never read. `corner` is the address of the tile's top
     * left pixel, which like the pitch is a multiple of a pixel. The blocks must form horizontal
     * runs that are line_pixels() wide and start at a multiple of that. RGB565 keeps the top bits
     * of each channel.
     */
    void (*store[PIXEL_FORMAT_COUNT])(uint8_t *corner, size_t pitch_bytes,
                                      const struct tile_source *source, block_set blocks);
    /*
     * The same from a packed tile to an RGB565 surface. It does not bypass the cache: such a
     * surface is small enough to stay there, and a panel's driver reads it right away.
     */
    void (*store_packed)(uint8_t *corner, size_t pitch_bytes, const struct tile_pixels *tile,
                         block_set blocks);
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
void kernels_lines_with_c(struct kernels *kernels);
void kernels_lines_with_avx2(struct kernels *kernels);
void kernels_sample_with_c(struct kernels *kernels);
void kernels_sample_with_avx2(struct kernels *kernels);
void kernels_scale_with_c(struct kernels *kernels);
void kernels_scale_with_avx2(struct kernels *kernels);
void kernels_store_with_c(struct kernels *kernels);
void kernels_store_with_avx2(struct kernels *kernels);
void kernels_video_with_avx2(struct kernels *kernels);
void kernels_video_with_c(struct kernels *kernels);

#if defined(__x86_64__) || defined(__i386__)
#define KERNELS_X86 1
#endif
