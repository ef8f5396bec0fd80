/* The line kernels in AVX2. */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

#define LINE_KERNEL AVX2
#define LINE_INLINE AVX2_INLINE
#define LINE_CAN_STREAM true

typedef __m256i part;

static LINE_INLINE part part_of(uint32_t pixel)
{
    return _mm256_set1_epi32(pixel);
}

static LINE_INLINE part part_load(const void *from)
{
    return load(from);
}

static LINE_INLINE void part_store(void *to, part pixels, bool stream)
{
    if (stream)
        _mm256_stream_si256(to, pixels);
    else
        store_row(to, pixels);
}

/* Converts within 32-bit lanes. One multiplication moves both blue and red next to green. */
static LINE_INLINE part to_rgb565(part pixels)
{
    part blue_red = _mm256_madd_epi16(pixels & part_of(0xf800f8), part_of(1 << 13 << 16 | 1 << 2));
    return _mm256_srli_epi32(blue_red | (pixels & part_of(0xfc00)), 5);
}

static LINE_INLINE part part_pack_rgb565(part first, part second)
{
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(to_rgb565(first), to_rgb565(second)),
                                    _MM_SHUFFLE(3, 1, 2, 0));
}

/* Only opaque pixels have the sign bit. */
static LINE_INLINE part part_key(part front, part back)
{
    return (part)_mm256_blendv_ps((__m256)back, (__m256)front, (__m256)front);
}

static LINE_INLINE part part_blend(part front, part back, enum blend blend)
{
    return blend_row(front, back, blend);
}

static LINE_INLINE part part_multiply(part pixels, part factors)
{
    return multiply(pixels, even_bytes(factors), odd_bytes(factors));
}

#include "render/line_parts.h"

#include "render/line_kernels.h"

void kernels_lines_with_avx2(struct kernels *kernels)
{
    use_line_kernels(kernels);
}

#endif
