/* Lines in 64-bit ARM assembly. v0-v3 hold the picture's pixels, and v4-v7 the tile's. */
#pragma once

#include "render/line.h"

/* clang-format off */

#define VECTOR_CLOBBERS                                                                            \
    "memory", "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7",                                      \
    "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27"

#define ON_LINE(at, code)                                                                          \
    __asm__ volatile(code                                                                          \
        : [to] "+&r"((at)->to), [from] "+&r"((at)->from)                                           \
        : [to_pitch] "r"((at)->to_pitch), [from_pitch] "r"((at)->from_pitch)                       \
        : VECTOR_CLOBBERS)

static LINE_INLINE void line_fill(uint8_t *to, const uint8_t *end, uint32_t pixel)
{
    do {
        __asm__ volatile(
            ".irp row, 0, 1, 2, 3\n"
            "stp     %q[four], %q[four], [%[to], #\\row * %c[pitch]]\n"
            "stp     %q[four], %q[four], [%[to], #\\row * %c[pitch] + 32]\n"
            ".endr"
            : : [to] "r"(to), [four] "w"(vector_of(pixel)), [pitch] "i"(TILE_PITCH_BYTES)
            : "memory");
        to += BLOCK_HEIGHT * TILE_PITCH_BYTES;
    } while (to != end);
}

static LINE_INLINE void line_copy(struct line_cursor *at)
{
    ON_LINE(at,
        "ld1     {v0.16b-v3.16b}, [%[from]], %[from_pitch]\n"
        "st1     {v0.16b-v3.16b}, [%[to]], %[to_pitch]");
}

/* The low bytes of the result take the place of green, and the high bytes that of red. */
static LINE_INLINE void line_pack_rgb565(struct line_cursor *at)
{
    at->from_pitch -= LINE_BYTES;
    at->to_pitch -= LINE_BYTES / 2;
    ON_LINE(at,
        "ld4     {v0.16b-v3.16b}, [%[from]], #64\n"
        "ld4     {v4.16b-v7.16b}, [%[from]], %[from_pitch]\n"
        "sri     v2.16b, v1.16b, #5\n"
        "shl     v1.16b, v1.16b, #3\n"
        "sri     v6.16b, v5.16b, #5\n"
        "shl     v5.16b, v5.16b, #3\n"
        "sri     v1.16b, v0.16b, #3\n"
        "sri     v5.16b, v4.16b, #3\n"
        "st2     {v1.16b, v2.16b}, [%[to]], #32\n"
        "st2     {v5.16b, v6.16b}, [%[to]], %[to_pitch]");
    at->from_pitch += LINE_BYTES;
    at->to_pitch += LINE_BYTES / 2;
}

static LINE_INLINE void line_key(struct line_cursor *at)
{
    ON_LINE(at,
        "ld4     {v0.16b-v3.16b}, [%[from]], %[from_pitch]\n"
        "ld4     {v4.16b-v7.16b}, [%[to]]\n"
        "bit     v4.16b, v0.16b, v3.16b\n"
        "bit     v5.16b, v1.16b, v3.16b\n"
        "bit     v6.16b, v2.16b, v3.16b\n"
        "orr     v7.16b, v7.16b, v3.16b\n"
        "st4     {v4.16b-v7.16b}, [%[to]], %[to_pitch]");
}

static LINE_INLINE void line_key_twice(struct line_cursor *at)
{
    uint8_t *second = at->to + at->to_pitch;
    __asm__ volatile(
        "ld4     {v0.16b-v3.16b}, [%[from]], %[from_pitch]\n"
        "ld4     {v4.16b-v7.16b}, [%[to]]\n"
        "ld4     {v16.16b-v19.16b}, [%[from]], %[from_pitch]\n"
        "ld4     {v20.16b-v23.16b}, [%[second]]\n"
        "bit     v4.16b, v0.16b, v3.16b\n"
        "bit     v5.16b, v1.16b, v3.16b\n"
        "bit     v6.16b, v2.16b, v3.16b\n"
        "orr     v7.16b, v7.16b, v3.16b\n"
        "bit     v20.16b, v16.16b, v19.16b\n"
        "bit     v21.16b, v17.16b, v19.16b\n"
        "bit     v22.16b, v18.16b, v19.16b\n"
        "orr     v23.16b, v23.16b, v19.16b\n"
        "st4     {v4.16b-v7.16b}, [%[to]]\n"
        "st4     {v20.16b-v23.16b}, [%[second]]"
        : [from] "+&r"(at->from)
        : [to] "r"(at->to), [second] "r"(second), [from_pitch] "r"(at->from_pitch)
        : VECTOR_CLOBBERS);
    at->to = second + at->to_pitch;
}

/* The three channels go through each step together, which keeps an in-order processor busy. */
static LINE_INLINE void line_over(struct line_cursor *at)
{
    ON_LINE(at,
        "ld4     {v0.16b-v3.16b}, [%[from]], %[from_pitch]\n"
        "ld4     {v4.16b-v7.16b}, [%[to]]\n"
        "mvn     v22.16b, v3.16b\n"
        "orr     v7.16b, v7.16b, v3.16b\n"
        "umull   v16.8h, v4.8b, v22.8b\n"
        "umull   v17.8h, v5.8b, v22.8b\n"
        "umull   v18.8h, v6.8b, v22.8b\n"
        "umull2  v19.8h, v4.16b, v22.16b\n"
        "umull2  v20.8h, v5.16b, v22.16b\n"
        "umull2  v21.8h, v6.16b, v22.16b\n"
        "urshr   v22.8h, v16.8h, #8\n"
        "urshr   v23.8h, v17.8h, #8\n"
        "urshr   v24.8h, v18.8h, #8\n"
        "urshr   v25.8h, v19.8h, #8\n"
        "urshr   v26.8h, v20.8h, #8\n"
        "urshr   v27.8h, v21.8h, #8\n"
        "raddhn  v4.8b, v16.8h, v22.8h\n"
        "raddhn  v5.8b, v17.8h, v23.8h\n"
        "raddhn  v6.8b, v18.8h, v24.8h\n"
        "raddhn2 v4.16b, v19.8h, v25.8h\n"
        "raddhn2 v5.16b, v20.8h, v26.8h\n"
        "raddhn2 v6.16b, v21.8h, v27.8h\n"
        "add     v4.16b, v4.16b, v0.16b\n"
        "add     v5.16b, v5.16b, v1.16b\n"
        "add     v6.16b, v6.16b, v2.16b\n"
        "st4     {v4.16b-v7.16b}, [%[to]], %[to_pitch]");
}

static LINE_INLINE void line_add(struct line_cursor *at)
{
    ON_LINE(at,
        "ld1     {v0.16b-v3.16b}, [%[from]], %[from_pitch]\n"
        "ld1     {v4.16b-v7.16b}, [%[to]]\n"
        "uqadd   v4.16b, v4.16b, v0.16b\n"
        "uqadd   v5.16b, v5.16b, v1.16b\n"
        "uqadd   v6.16b, v6.16b, v2.16b\n"
        "uqadd   v7.16b, v7.16b, v3.16b\n"
        "st1     {v4.16b-v7.16b}, [%[to]], %[to_pitch]");
}

static LINE_INLINE void line_copy_packed(struct line_cursor *at, int lines)
{
    if (lines == 1)
        ON_LINE(at,
            "ld1     {v0.16b, v1.16b}, [%[from]], %[from_pitch]\n"
            "st1     {v0.16b, v1.16b}, [%[to]], %[to_pitch]");
    else
        line_store(at, lines / 2, FORMAT_XRGB8888, false);
}

static LINE_INLINE void line_key_packed(struct line_cursor *at)
{
    ON_LINE(at,
        "ld1     {v4.16b, v5.16b}, [%[to]]\n"
        "ld1     {v0.16b-v3.16b}, [%[from]], #64\n"
        "bit     v0.16b, v4.16b, v2.16b\n"
        "bit     v1.16b, v5.16b, v3.16b\n"
        "st1     {v0.16b, v1.16b}, [%[to]], %[to_pitch]");
}

/* An odd number of rows starts in the middle of the loop. */
static LINE_INLINE void line_join_column(struct line_cursor at, struct seam first,
                                         struct seam second, unsigned rows, bool stream)
{
    (void)stream;
    __asm__ volatile(
        "ld1     {v20.16b, v21.16b}, [%[mask0]]\n"
        "ld1     {v22.16b, v23.16b}, [%[mask1]]\n"
        "tbnz    %w[rows], #0, 2f\n"
        ".irp label, 1, 2\n"
        "\\label:\n"
        "ld1     {v0.16b, v1.16b}, [%[left0]], %[from_pitch]\n"
        "ld1     {v4.16b, v5.16b}, [%[right0]], %[from_pitch]\n"
        "ld1     {v2.16b, v3.16b}, [%[left1]], %[from_pitch]\n"
        "ld1     {v6.16b, v7.16b}, [%[right1]], %[from_pitch]\n"
        "bit     v0.16b, v4.16b, v20.16b\n"
        "bit     v1.16b, v5.16b, v21.16b\n"
        "bit     v2.16b, v6.16b, v22.16b\n"
        "bit     v3.16b, v7.16b, v23.16b\n"
        "st1     {v0.16b-v3.16b}, [%[to]], %[to_pitch]\n"
        ".endr\n"
        "subs    %w[rows], %w[rows], #2\n"
        "b.gt    1b"
        : [to] "+&r"(at.to), [rows] "+&r"(rows), [left0] "+&r"(first.left),
          [right0] "+&r"(first.right), [left1] "+&r"(second.left), [right1] "+&r"(second.right)
        : [to_pitch] "r"(at.to_pitch), [from_pitch] "r"(at.from_pitch),
          [mask0] "r"(first.is_right), [mask1] "r"(second.is_right)
        : "cc", VECTOR_CLOBBERS);
}

/* clang-format on */
