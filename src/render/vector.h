/*
 * The 128-bit tier: SSE2 or NEON, whichever the architecture has. Its kernels are written once, on
 * a `vector` of four pixels, with C's operators and the functions declared here.
 *
 * This header turns NEON on for the rest of the file. Include it first, and only where
 * kernels_choose() has checked the processor before any of the file's code runs.
 */
#pragma once

#include "render/vector_target.h"

#ifdef KERNELS_VECTOR

/* Raspberry Pi OS builds for ARMv6, and runs on later processors too. */
#if defined(__arm__) && !defined(__ARM_NEON)
#if __ARM_ARCH < 7
#pragma GCC target("arch=armv7-a+simd,fpu=neon")
#else
#pragma GCC target("fpu=neon")
#endif
#endif

#include "render/kernels.h"

#define VECTOR_INLINE __attribute__((always_inline)) inline
#define UNROLLED _Pragma("GCC unroll 8")

enum {
    LANES = 4,
    BLOCK_VECTORS = BLOCK_PIXELS / LANES,
};

typedef uint32_t vector __attribute__((vector_size(16), may_alias));
typedef int32_t signed_vector __attribute__((vector_size(16)));

struct vector_pair {
    vector first, second;
};

static VECTOR_INLINE vector vector_of(uint32_t word)
{
    return (vector){word, word, word, word};
}

/* Vector `i` of a block, counted row by row. */
static VECTOR_INLINE vector *block_vector(const struct tile_pixels *tile, unsigned block, int i)
{
    return (vector *)block_row(tile, block, i / 2) + i % 2;
}

/* These accept any alignment. */
static VECTOR_INLINE vector vector_load(const void *address);
static VECTOR_INLINE void vector_store(void *address, vector words);
/* Stores to an aligned address, bypassing the cache if the tier can. See vector_flush(). */
static VECTOR_INLINE void vector_stream(void *address, vector words);
static VECTOR_INLINE void vector_flush(void);

/* Loads the pixels at four indices into `first`, and the pixel after each into `second`. */
static VECTOR_INLINE struct vector_pair vector_gather(const uint32_t *source,
                                                      const int32_t *indices);
/* The index in the texture's pixels of the sample_index() of four pairs of coordinates. */
static VECTOR_INLINE vector vector_texture_offsets(vector u, vector v, struct texture texture);
/* A bit for each of the eight lanes that is not zero. */
static VECTOR_INLINE unsigned vector_lanes_in_use(vector first, vector second);
static VECTOR_INLINE vector vector_reverse(vector words);
static VECTOR_INLINE void vector_transpose(vector rows[LANES]);

/*
 * multiply_255() of each channel: by the matching channel of `factors`, or by 255 minus the alpha
 * of `front`.
 */
static VECTOR_INLINE vector vector_multiply(vector pixels, vector factors);
static VECTOR_INLINE vector vector_attenuate(vector pixels, vector front);

static VECTOR_INLINE vector vector_add_saturating(vector first, vector second);

/* Expands the levels of four pixels to the layout that vector_mix() takes. */
static VECTOR_INLINE vector vector_levels(const uint8_t *levels);
/* (from * (255 - level) + to * level) / 255 in each channel, rounded to the nearest. */
static VECTOR_INLINE vector vector_mix(vector from, vector to, vector levels);

/* Expands the fractions of four pixels to the layout that vector_lerp() takes. */
static VECTOR_INLINE vector vector_fractions(const uint8_t *fractions);
/* The same for a fraction in each lane. */
static VECTOR_INLINE vector vector_spread_fractions(vector fractions);
static VECTOR_INLINE vector vector_lerp(vector from, vector to, vector fractions);

/* Four pixels in the form that the tier multiplies, which saves packing between interpolations. */
struct unpacked;
static VECTOR_INLINE vector vector_pack(struct unpacked pixels);
static VECTOR_INLINE struct unpacked vector_lerp_unpacked(struct unpacked from, struct unpacked to,
                                                          vector fractions);
/* Interpolates what vector_gather() would load. */
static VECTOR_INLINE struct unpacked vector_lerp_pairs(const uint32_t *source,
                                                       const int32_t *indices, vector fractions);

/*
 * A sum has one lane for each channel of a pixel. vector_weigh_x() adds two neighbouring pixels
 * times two weights. vector_weigh_y() does that for four columns of two rows. vector_round_sums()
 * rounds four sums to four pixels.
 */
static VECTOR_INLINE vector vector_weigh_x(vector sum, const uint32_t *pixels,
                                           const int16_t *weights);
static VECTOR_INLINE void vector_weigh_y(vector sums[LANES], vector upper, vector lower,
                                         const int16_t *weights);
static VECTOR_INLINE vector vector_round_sums(const vector sums[LANES]);

#ifdef __SSE2__
#include "render/vector_sse2.h"
#else
#include "render/vector_neon.h"
#endif

static VECTOR_INLINE vector vector_blend(vector front, vector back, enum blend blend)
{
    if (blend == BLEND_ADD)
        return vector_add_saturating(front, back);
    if (blend == BLEND_NORMAL)
        return front + vector_attenuate(back, front);
    vector through = ~front >> 24;
    through |= through << 8;
    return vector_multiply(back, front + (through | through << 16));
}

#endif
