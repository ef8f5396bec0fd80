/* The line kernels in plain C, which define the results. */
#include "render/packed.h"
#include "render/pixel_c.h"

#define LINE_KERNEL
#define LINE_INLINE __attribute__((always_inline)) inline
#define LINE_CAN_STREAM false

typedef struct {
    uint32_t pixels[BLOCK_WIDTH];
} part;

static inline part part_of(uint32_t pixel)
{
    return (part){{pixel, pixel, pixel, pixel, pixel, pixel, pixel, pixel}};
}

static inline part part_load(const void *from)
{
    part pixels;
    memcpy(&pixels, __builtin_assume_aligned(from, sizeof(uint32_t)), sizeof pixels);
    return pixels;
}

static inline void part_store(void *to, part pixels, bool stream)
{
    (void)stream;
    memcpy(to, &pixels, sizeof pixels);
}

static inline part part_pack_rgb565(part first, part second)
{
    _Alignas(part) uint16_t packed[2 * BLOCK_WIDTH];
    for (int x = 0; x < BLOCK_WIDTH; x++) {
        packed[x] = to_rgb565(first.pixels[x]);
        packed[BLOCK_WIDTH + x] = to_rgb565(second.pixels[x]);
    }
    return part_load(packed);
}

static inline part part_key(part front, part back)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        front.pixels[x] |= back.pixels[x] & ((front.pixels[x] >> 31) - 1);
    return front;
}

static inline part part_key_packed(part front, part clear, part back)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        front.pixels[x] |= back.pixels[x] & clear.pixels[x];
    return front;
}

static inline part part_select(part mask, part where_set, part elsewhere)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        elsewhere.pixels[x] ^= (elsewhere.pixels[x] ^ where_set.pixels[x]) & mask.pixels[x];
    return elsewhere;
}

static inline part part_blend(part front, part back, enum blend blend)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        front.pixels[x] = blend_pixel(front.pixels[x], back.pixels[x], blend);
    return front;
}

static inline part part_multiply(part pixels, part factors)
{
    for (int x = 0; x < BLOCK_WIDTH; x++)
        pixels.pixels[x] = multiply(pixels.pixels[x], factors.pixels[x]);
    return pixels;
}

#include "render/line_parts.h"

#include "render/line_kernels.h"

void kernels_lines_with_c(struct kernels *kernels)
{
    use_line_kernels(kernels);
}
