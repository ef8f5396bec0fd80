/* The line kernels in SSE2. */
#include "render/vector.h"

#ifdef __SSE2__

#define LINE_KERNEL
#define LINE_INLINE VECTOR_INLINE
#define LINE_CAN_STREAM true

typedef vector part;

static LINE_INLINE part part_of(uint32_t pixel)
{
    return vector_of(pixel);
}

static LINE_INLINE part part_load(const void *from)
{
    return vector_load(from);
}

static LINE_INLINE void part_store(void *to, part pixels, bool stream)
{
    if (stream)
        vector_stream(to, pixels);
    else
        vector_store(to, pixels);
}

/*
 * One multiplication moves both blue and red next to green. The result is sign-extended, because
 * SSE2 packs with signed saturation.
 */
static LINE_INLINE __m128i signed_rgb565(part pixels)
{
    part blue_red =
        (part)_mm_madd_epi16((__m128i)(pixels & 0xf800f8), _mm_set1_epi32(1 << 13 << 16 | 1 << 2));
    return _mm_srai_epi32((__m128i)((blue_red | (pixels & 0xfc00)) << 11), 16);
}

static LINE_INLINE part part_pack_rgb565(part first, part second)
{
    return (part)_mm_packs_epi32(signed_rgb565(first), signed_rgb565(second));
}

/* Only opaque pixels have the sign bit, and the others are zero. */
static LINE_INLINE part part_key(part front, part back)
{
    return front | (back & ~(part)((signed_vector)front >> 31));
}

static LINE_INLINE part part_key_packed(part front, part clear, part back)
{
    return front | (back & clear);
}

static LINE_INLINE part part_select(part mask, part where_set, part elsewhere)
{
    return (where_set & mask) | (elsewhere & ~mask);
}

static LINE_INLINE part part_blend(part front, part back, enum blend blend)
{
    return vector_blend(front, back, blend);
}

static LINE_INLINE part part_multiply(part pixels, part factors)
{
    return vector_multiply(pixels, factors);
}

#include "render/line_parts.h"

#include "render/line_kernels.h"

void kernels_lines_with_vector(struct kernels *kernels)
{
    use_line_kernels(kernels);
}

#endif
