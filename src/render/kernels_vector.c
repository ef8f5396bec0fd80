/* SSE2 and NEON. A vector holds half a row of a block, or half the mask of a strip of the tile. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

#define EACH_BYTE 0x01010101u

enum {
    BLOCK_VECTORS = BLOCK_PIXELS / LANES
};

static VECTOR_INLINE vector *block_vectors(struct tile_pixels *tile, unsigned block)
{
    return (vector *)tile->blocks[block];
}

/* Returns a byte for each of 16 rows from `first`: 0xff if the row is inside the bounds. */
static VECTOR_INLINE vector rows_inside(struct box bounds, int first)
{
    typedef int8_t bytes __attribute__((vector_size(16)));
    bytes row = (bytes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int8_t)first;
    return (vector)((row >= (int8_t)bounds.top) & (row < (int8_t)bounds.bottom));
}

/* Shifts a picture's mask so that its strips line up with the tile's. */
struct mask_reader {
    ptrdiff_t strip_bytes;
    unsigned shift;
    vector low; /* the bits that come from the left one of two neighbouring strips */
};

static VECTOR_INLINE vector read_half(struct mask_reader reader, const uint8_t *strip)
{
    return (vector_load(strip) >> reader.shift & reader.low) |
           (vector_load(strip + reader.strip_bytes) << (8 - reader.shift) & ~reader.low);
}

/* Implements visible_blocks() if `occluded` is NULL, and occlude() if it equals `coverage`. */
static VECTOR_INLINE block_set scan(const struct coverage *coverage, const struct blit *blit,
                                    struct coverage *occluded)
{
    const struct picture *picture = blit->picture;
    const uint8_t *shown = picture->visible_mask, *opaque = picture->opaque_mask;
    unsigned shift = blit->x & 7;
    struct mask_reader reader = {picture->box.height, shift,
                                 vector_of((0xffu >> shift) * EACH_BYTE)};
    vector top_rows = rows_inside(blit->bounds, 0), bottom_rows = rows_inside(blit->bounds, 16);
    uint64_t columns = bit_range(blit->bounds.left, blit->bounds.right - 1);
    int first = blit->bounds.left & -BLOCK_WIDTH, end = blit->bounds.right;
    ptrdiff_t index = picture_mask_index(picture, blit->x + first, blit->y);
    block_set visible = 0, closed = 0;

    /* A strip is 8 pixels wide and 8 blocks high, so x is also a bit number in a block set. */
    for (int x = first; x < end; x += BLOCK_WIDTH, index += reader.strip_bytes) {
        unsigned column = (unsigned)x / BLOCK_WIDTH;
        const vector *open = (const vector *)coverage->open[column];
        vector inside = vector_of((uint8_t)(columns >> x) * EACH_BYTE);
        vector top = open[0] & inside & top_rows, bottom = open[1] & inside & bottom_rows;
        block_set seen = vector_lanes_in_use(top & read_half(reader, shown + index),
                                             bottom & read_half(reader, shown + index + 16));
        visible |= seen << x;
        if (occluded) {
            top = open[0] ^ (top & read_half(reader, opaque + index));
            bottom = open[1] ^ (bottom & read_half(reader, opaque + index + 16));
            ((vector *)occluded->open[column])[0] = top;
            ((vector *)occluded->open[column])[1] = bottom;
            closed |= (block_set)(vector_lanes_in_use(top, bottom) ^ 0xff) << x;
        }
    }
    if (occluded)
        occluded->open_blocks &= ~closed;
    return visible;
}

static block_set visible_blocks(const struct coverage *coverage, const struct blit *blit)
{
    return scan(coverage, blit, NULL);
}

static __attribute__((nonnull)) block_set occlude(struct coverage *coverage,
                                                  const struct blit *blit)
{
    return scan(coverage, blit, coverage);
}

static void fill(struct tile_pixels *tile, block_set blocks, uint32_t pixel)
{
    while (blocks) {
        vector *to = block_vectors(tile, take_lowest_bit(&blocks));
        UNROLLED
        for (int i = 0; i < BLOCK_VECTORS; i++)
            to[i] = vector_of(pixel);
    }
}

static void copy(struct tile_pixels *tile, const struct tile_pixels *from, block_set blocks)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        UNROLLED
        for (int i = 0; i < BLOCK_VECTORS; i++)
            block_vectors(tile, block)[i] = ((const vector *)from->blocks[block])[i];
    }
}

/* Only opaque pixels have the sign bit, and the others are zero. */
static VECTOR_INLINE vector key(vector front, vector back)
{
    return front | (back & ~(vector)((signed_vector)front >> 31));
}

static VECTOR_INLINE vector over(vector front, vector back)
{
    return front + vector_attenuate(back, front);
}

/* Loads both halves first, so that an in-order processor can overlap the work on them. */
static VECTOR_INLINE void paint_row(vector *to, const uint32_t *from, enum paint_mode paint)
{
    vector left = vector_load(from), right = vector_load(from + LANES);
    left = paint == PAINT_KEY ? key(left, to[0]) : over(left, to[0]);
    right = paint == PAINT_KEY ? key(right, to[1]) : over(right, to[1]);
    to[0] = left;
    to[1] = right;
}

/* `restrict` lets the blit's fields stay in registers while vectors are stored. */
static VECTOR_INLINE void paint_blocks(struct tile_pixels *restrict tile, const struct blit *blit,
                                       enum paint_mode paint)
{
    struct pixel_cursor cursor = blit_cursor(blit);
    for (block_set rest = blit->blocks; rest;) {
        unsigned block = take_lowest_bit(&rest);
        vector *to = block_vectors(tile, block);
        paint_row(to, cursor_row(cursor, block, 0), paint);
        paint_row(to + 2, cursor_row(cursor, block, 1), paint);
        paint_row(to + 4, cursor_row(cursor, block, 2), paint);
        paint_row(to + 6, cursor_row(cursor, block, 3), paint);
    }
}

static void paint_key(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blocks(tile, blit, PAINT_KEY);
}

static void paint_blend(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blocks(tile, blit, PAINT_BLEND);
}

/* The factor for each of four columns from `first`. It is zero outside the bounds. */
static VECTOR_INLINE vector factors_from(const struct blit *blit, int first)
{
    signed_vector x = (signed_vector){0, 1, 2, 3} + first;
    return (vector)((x >= blit->bounds.left) & (x < blit->bounds.right)) & blit->factor;
}

static void paint_tint(struct tile_pixels *restrict tile, const struct blit *blit)
{
    struct pixel_cursor cursor = blit_cursor(blit);
    for (block_set rest = blit->blocks; rest;) {
        unsigned block = take_lowest_bit(&rest);
        struct point corner = block_corner(block);
        vector left = factors_from(blit, corner.x), right = factors_from(blit, corner.x + LANES);

        int bottom = min_int(blit->bounds.bottom - corner.y, BLOCK_HEIGHT);
        for (int y = max_int(blit->bounds.top - corner.y, 0); y < bottom; y++) {
            const uint32_t *from = cursor_row(cursor, block, y);
            vector *to = (vector *)tile->blocks[block][y];
            to[0] = over(vector_multiply(vector_load(from), left), to[0]);
            to[1] = over(vector_multiply(vector_load(from + LANES), right), to[1]);
        }
    }
}

void kernels_use_vector(struct kernels *kernels)
{
    kernels->name = KERNELS_VECTOR;
    kernels->visible_blocks = visible_blocks;
    kernels->occlude = occlude;
    kernels->fill = fill;
    kernels->copy = copy;
    kernels->paint[PAINT_KEY] = paint_key;
    kernels->paint[PAINT_BLEND] = paint_blend;
    kernels->paint[PAINT_TINT] = paint_tint;
    kernels_blend_with_vector(kernels);
    kernels_store_with_vector(kernels);
    kernels_scale_with_vector(kernels);
    kernels_sample_with_vector(kernels);
}

#endif
