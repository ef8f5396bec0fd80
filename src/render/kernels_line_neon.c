/*
 * The line kernels in NEON. A line is loaded as one vector for each channel, so its alphas need no
 * shuffle. The tile is opaque wherever it shows through, so its alpha needs no product.
 *
 * The common modes are in assembly, because GCC copies each such group of vectors before it stores
 * it, which nearly doubles the instructions.
 */
#include "render/vector.h"

#if defined(KERNELS_VECTOR) && !defined(__SSE2__)

#define LINE_KERNEL
#define LINE_INLINE VECTOR_INLINE
#define LINE_CAN_STREAM false

#ifdef __aarch64__
#include "render/line_arm64.h"
#else
#include "render/line_arm32.h"
#endif

enum {
    ALPHA = 3
};

/* Works on half a line, so that 32-bit ARM has enough registers. */
static LINE_INLINE void tint_half(uint8_t *to, const uint8_t *from, const uint32_t *factors,
                                  enum blend blend)
{
    uint8x8x4_t front = vld4_u8(from), back = vld4_u8(to), by = vld4_u8((const uint8_t *)factors);
    uint8x8_t alpha = scale_levels(front.val[ALPHA], by.val[ALPHA]), through = ~alpha;
    UNROLLED
    for (int i = 0; i < ALPHA; i++) {
        uint8x8_t level = scale_levels(front.val[i], by.val[i]);
        if (blend == BLEND_NORMAL)
            back.val[i] = level + scale_levels(back.val[i], through);
        else if (blend == BLEND_ADD)
            back.val[i] = vqadd_u8(level, back.val[i]);
        else
            back.val[i] = scale_levels(back.val[i], level + through);
    }
    back.val[ALPHA] |= alpha;
    vst4_u8(to, back);
}

static LINE_INLINE void line_paint(struct line_cursor *at, const uint32_t *factors,
                                   enum paint_mode paint)
{
    if (paint == PAINT_KEY) {
        line_key(at);
    } else if (paint == PAINT_BLEND) {
        line_over(at);
    } else if (paint == PAINT_ADD) {
        line_add(at);
    } else {
        tint_half(at->to, at->from, factors, paint - PAINT_TINT);
        tint_half(at->to + LINE_BYTES / 2, at->from + LINE_BYTES / 2, factors + LINE_WIDTH / 2,
                  paint - PAINT_TINT);
        line_next_row(at);
    }
}

/* Each line but the last moves the cursor sideways, and the last moves it to the next row. */
static LINE_INLINE void line_store(struct line_cursor *at, int lines, enum pixel_format format,
                                   bool stream)
{
    (void)stream;
#ifdef LINE_HAS_PAIRS
    if (format == FORMAT_XRGB8888 && lines > 1) {
        line_copy_pairs(at, lines / 2);
        return;
    }
#endif
    ptrdiff_t read_bytes = line_pixels(format) * (ptrdiff_t)sizeof(uint32_t);
    struct line_cursor line = {at->to, at->from, LINE_BYTES, read_bytes};
    UNROLLED
    for (ptrdiff_t i = 0; i < lines; i++) {
        if (i == lines - 1) {
            line.to_pitch = at->to_pitch - i * LINE_BYTES;
            line.from_pitch = at->from_pitch - i * read_bytes;
        }
        if (format == FORMAT_RGB565)
            line_pack_rgb565(&line);
        else
            line_copy(&line);
    }
    at->to = line.to;
    at->from = line.from;
}

#include "render/line_kernels.h"

void kernels_lines_with_vector(struct kernels *kernels)
{
    use_line_kernels(kernels);
}

#endif
