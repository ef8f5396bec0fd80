/* SSE2 and NEON. A vector holds half a row of a block, or half the mask of a strip of the tile. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

#define EACH_BYTE 0x01010101u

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

static block_set occlude(struct coverage *coverage, const struct blit *blit)
{
    const struct picture *picture = blit->picture;
    const uint8_t *shown = picture->visible_mask, *opaque = picture->opaque_mask;
    unsigned shift = blit->x & 7;
    struct mask_reader reader = {picture->box.height, shift,
                                 vector_of((0xffu >> shift) * EACH_BYTE)};
    vector top_rows = rows_inside(blit_box(blit), 0), bottom_rows = rows_inside(blit_box(blit), 16);
    uint64_t columns = bit_range(blit->left, blit->right - 1);
    int first = blit->left & -BLOCK_WIDTH, end = blit->right;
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
        top = open[0] ^ (top & read_half(reader, opaque + index));
        bottom = open[1] ^ (bottom & read_half(reader, opaque + index + 16));
        ((vector *)coverage->open[column])[0] = top;
        ((vector *)coverage->open[column])[1] = bottom;
        closed |= (block_set)(vector_lanes_in_use(top, bottom) ^ 0xff) << x;
    }
    coverage->open_blocks &= ~closed;
    return visible;
}

static void copy(struct tile_pixels *tile, const struct tile_pixels *from, block_set blocks)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        UNROLLED
        for (int i = 0; i < BLOCK_VECTORS; i++)
            *block_vector(tile, block, i) = *block_vector(from, block, i);
    }
}

void kernels_use_vector(struct kernels *kernels)
{
    kernels->name = KERNELS_VECTOR;
    kernels->occlude = occlude;
    kernels->copy = copy;
    kernels_lines_with_vector(kernels);
    kernels_blend_with_vector(kernels);
    kernels_store_with_vector(kernels);
    kernels_video_with_vector(kernels);
    kernels_scale_with_vector(kernels);
    kernels_sample_with_vector(kernels);
}

#endif
