/*
 * Lines in 32-bit ARM assembly. q0-q3 hold the picture's pixels, and q8-q11 the tile's. vld4 and
 * vst4 take half a line. vldm and vstm take a whole one, which must start at a multiple of 4 bytes.
 */
#pragma once

/* One vldm or vstm moves two lines, and keying half a line takes about half the instructions. */
#define LINE_HAS_PAIRS
#define LINE_KEYS_HALVES

#include "render/line.h"

/* clang-format off */

#define VECTOR_CLOBBERS                                                                            \
    "memory", "q0", "q1", "q2", "q3", "q8", "q9", "q10", "q11", "q12", "q13", "q14", "q15"

static LINE_INLINE void line_fill_pairs(uint8_t *to, const uint8_t *end, int pairs, uint32_t pixel)
{
    __asm__ volatile(
        ".irp reg, q8, q9, q10, q11, q12, q13, q14, q15\n"
        "vdup.32 \\reg, %[pixel]\n"
        ".endr\n"
        "1:\n"
        ".rept 4\n"
        ".if %c[pairs] == 2\n"
        "vstm    %[to]!, {d16-d31}\n"
        ".endif\n"
        "vstm    %[to], {d16-d31}\n"
        "add     %[to], %[to], %[rest]\n"
        ".endr\n"
        "cmp     %[to], %[end]\n"
        "bne     1b"
        : [to] "+&r"(to)
        : [end] "r"(end), [pairs] "i"(pairs), [pixel] "r"(pixel),
          [rest] "r"(TILE_PITCH_BYTES - (pairs - 1) * 2 * LINE_BYTES)
        : "cc", "memory", "q8", "q9", "q10", "q11", "q12", "q13", "q14", "q15");
}

static LINE_INLINE void line_copy(struct line_cursor *at)
{
    __asm__ volatile(
        "vldm    %[from]!, {d0-d7}\n"
        "vstm    %[to]!, {d0-d7}"
        : [to] "+&r"(at->to), [from] "+&r"(at->from) : : VECTOR_CLOBBERS);
    at->to += at->to_pitch - LINE_BYTES;
    at->from += at->from_pitch - LINE_BYTES;
}

/* As line_copy(), for some pairs of lines side by side. */
static LINE_INLINE void line_copy_pairs(struct line_cursor *at, ptrdiff_t pairs)
{
    UNROLLED
    for (ptrdiff_t i = 0; i < pairs; i++)
        __asm__ volatile(
            "vldm    %[from]!, {d16-d31}\n"
            "vstm    %[to]!, {d16-d31}"
            : [to] "+&r"(at->to), [from] "+&r"(at->from) : : VECTOR_CLOBBERS);
    at->to += at->to_pitch - pairs * 2 * LINE_BYTES;
    at->from += at->from_pitch - pairs * 2 * LINE_BYTES;
}

/* The low bytes of the result take the place of green, and the high bytes that of red. */
static LINE_INLINE void line_pack_rgb565(struct line_cursor *at)
{
    __asm__ volatile(
        "vld4.8  {d0, d2, d4, d6}, [%[from]]!\n"
        "vld4.8  {d1, d3, d5, d7}, [%[from]]!\n"
        "vld4.8  {d16, d18, d20, d22}, [%[from]]!\n"
        "vld4.8  {d17, d19, d21, d23}, [%[from]], %[from_rest]\n"
        "vsri.8  q2, q1, #5\n"
        "vshl.i8 q1, q1, #3\n"
        "vsri.8  q10, q9, #5\n"
        "vshl.i8 q9, q9, #3\n"
        "vsri.8  q1, q0, #3\n"
        "vsri.8  q9, q8, #3\n"
        "vst2.8  {q1, q2}, [%[to]]!\n"
        "vst2.8  {q9, q10}, [%[to]], %[to_rest]"
        : [to] "+&r"(at->to), [from] "+&r"(at->from)
        : [to_rest] "r"(at->to_pitch - HALF_LINE_BYTES), [from_rest] "r"(at->from_pitch - 3 * HALF_LINE_BYTES)
        : VECTOR_CLOBBERS);
}

/* Only opaque pixels have the sign bit. Here, sorting the channels would take more cycles. */
static LINE_INLINE void line_key(struct line_cursor *at)
{
    __asm__ volatile(
        "vldm     %[from], {d0-d7}\n"
        "vldm     %[to], {d16-d23}\n"
        "vshr.s32 q12, q0, #31\n"
        "vshr.s32 q13, q1, #31\n"
        "vshr.s32 q14, q2, #31\n"
        "vshr.s32 q15, q3, #31\n"
        "vbit     q8, q0, q12\n"
        "vbit     q9, q1, q13\n"
        "vbit     q10, q2, q14\n"
        "vbit     q11, q3, q15\n"
        "vstm     %[to], {d16-d23}"
        : : [to] "r"(at->to), [from] "r"(at->from) : VECTOR_CLOBBERS);
    line_next_row(at);
}

/* As line_key(), for the first half of a line. */
static LINE_INLINE void line_key_half(struct line_cursor *at)
{
    __asm__ volatile(
        "vld1.32  {d0-d3}, [%[from]], %[from_pitch]\n"
        "vld1.32  {d16-d19}, [%[to]]\n"
        "vshr.s32 q12, q0, #31\n"
        "vshr.s32 q13, q1, #31\n"
        "vbit     q8, q0, q12\n"
        "vbit     q9, q1, q13\n"
        "vst1.32  {d16-d19}, [%[to]], %[to_pitch]"
        : [to] "+&r"(at->to), [from] "+&r"(at->from)
        : [to_pitch] "r"(at->to_pitch), [from_pitch] "r"(at->from_pitch) : VECTOR_CLOBBERS);
}

static LINE_INLINE void line_key_twice(struct line_cursor *at)
{
    line_key(at);
    line_key(at);
}

/*
 * The products are divided by 255 in place, since no register is free for a second term. The second
 * half of the line is stored first.
 */
static LINE_INLINE void line_over(struct line_cursor *at)
{
    __asm__ volatile(
        "vld4.8    {d0, d2, d4, d6}, [%[from]]!\n"
        "vld4.8    {d16, d18, d20, d22}, [%[to]]!\n"
        "vld4.8    {d1, d3, d5, d7}, [%[from]], %[from_rest]\n"
        "vld4.8    {d17, d19, d21, d23}, [%[to]]\n"
        "vorr      q11, q11, q3\n"
        "vmvn      q3, q3\n"
        "vmull.u8  q12, d16, d6\n"
        "vmull.u8  q13, d17, d7\n"
        "vmull.u8  q14, d18, d6\n"
        "vmull.u8  q15, d19, d7\n"
        "vmull.u8  q9, d20, d6\n"
        "vmull.u8  q3, d21, d7\n"
        "vrsra.u16 q12, q12, #8\n"
        "vrsra.u16 q13, q13, #8\n"
        "vrsra.u16 q14, q14, #8\n"
        "vrsra.u16 q15, q15, #8\n"
        "vrsra.u16 q9, q9, #8\n"
        "vrsra.u16 q3, q3, #8\n"
        "vrshrn.i16 d16, q12, #8\n"
        "vrshrn.i16 d17, q13, #8\n"
        "vrshrn.i16 d20, q9, #8\n"
        "vrshrn.i16 d21, q3, #8\n"
        "vrshrn.i16 d18, q14, #8\n"
        "vrshrn.i16 d19, q15, #8\n"
        "vadd.i8   q8, q8, q0\n"
        "vadd.i8   q10, q10, q2\n"
        "vadd.i8   q9, q9, q1\n"
        "vst4.8    {d17, d19, d21, d23}, [%[to]], %[back]\n"
        "vst4.8    {d16, d18, d20, d22}, [%[to]], %[to_pitch]"
        : [to] "+&r"(at->to), [from] "+&r"(at->from)
        : [to_pitch] "r"(at->to_pitch), [from_rest] "r"(at->from_pitch - HALF_LINE_BYTES),
          [back] "r"(-HALF_LINE_BYTES)
        : VECTOR_CLOBBERS);
}

static LINE_INLINE void line_add(struct line_cursor *at)
{
    __asm__ volatile(
        "vldm     %[from], {d0-d7}\n"
        "vldm     %[to], {d16-d23}\n"
        "vqadd.u8 q8, q8, q0\n"
        "vqadd.u8 q9, q9, q1\n"
        "vqadd.u8 q10, q10, q2\n"
        "vqadd.u8 q11, q11, q3\n"
        "vstm     %[to], {d16-d23}"
        : : [to] "r"(at->to), [from] "r"(at->from) : VECTOR_CLOBBERS);
    line_next_row(at);
}

/* Packed pixels may start at any multiple of 2 bytes, so only vst1 can store them. */
static LINE_INLINE void line_copy_packed(struct line_cursor *at, int lines)
{
    ptrdiff_t passed = (lines - 1) * PACKED_LINE_BYTES;
    UNROLLED
    for (int i = 1; i < lines; i++)
        __asm__ volatile(
            "vld1.16  {d0-d3}, [%[from]]!\n"
            "vst1.16  {d0-d3}, [%[to]]!"
            : [to] "+&r"(at->to), [from] "+&r"(at->from) : : VECTOR_CLOBBERS);
    __asm__ volatile(
        "vld1.16  {d4-d7}, [%[from]], %[from_rest]\n"
        "vst1.16  {d4-d7}, [%[to]], %[to_rest]"
        : [to] "+&r"(at->to), [from] "+&r"(at->from)
        : [to_rest] "r"(at->to_pitch - passed), [from_rest] "r"(at->from_pitch - passed)
        : VECTOR_CLOBBERS);
}

static LINE_INLINE void line_key_packed(struct line_cursor *at)
{
    __asm__ volatile(
        "vld1.16  {d16-d19}, [%[to]]\n"
        "vldm     %[from]!, {d0-d7}\n"
        "vbit     q0, q8, q2\n"
        "vbit     q1, q9, q3\n"
        "vst1.16  {d0-d3}, [%[to]], %[to_pitch]"
        : [to] "+&r"(at->to), [from] "+&r"(at->from) : [to_pitch] "r"(at->to_pitch)
        : VECTOR_CLOBBERS);
}

/* An odd number of rows starts in the middle of the loop. */
static LINE_INLINE void line_join_column(struct line_cursor at, struct seam first,
                                         struct seam second, unsigned rows, bool stream)
{
    (void)stream;
    __asm__ volatile(
        "vld1.8  {d24-d27}, [%[mask0]]\n"
        "vld1.8  {d28-d31}, [%[mask1]]\n"
        "tst     %[rows], #1\n"
        "bne     2f\n"
        ".irp label, 1, 2\n"
        "\\label:\n"
        "vld1.8  {d0-d3}, [%[left0]], %[from_pitch]\n"
        "vld1.8  {d16-d19}, [%[right0]], %[from_pitch]\n"
        "vld1.8  {d4-d7}, [%[left1]], %[from_pitch]\n"
        "vld1.8  {d20-d23}, [%[right1]], %[from_pitch]\n"
        "vbit    q0, q8, q12\n"
        "vbit    q1, q9, q13\n"
        "vbit    q2, q10, q14\n"
        "vbit    q3, q11, q15\n"
        "vst1.8  {d0-d3}, [%[to]]!\n"
        "vst1.8  {d4-d7}, [%[to]], %[to_rest]\n"
        ".endr\n"
        "subs    %[rows], %[rows], #2\n"
        "bgt     1b"
        : [to] "+&r"(at.to), [rows] "+&r"(rows), [left0] "+&r"(first.left),
          [right0] "+&r"(first.right), [left1] "+&r"(second.left), [right1] "+&r"(second.right)
        : [to_rest] "r"(at.to_pitch - HALF_LINE_BYTES), [from_pitch] "r"(at.from_pitch),
          [mask0] "r"(first.is_right), [mask1] "r"(second.is_right)
        : "cc", VECTOR_CLOBBERS);
}

/* clang-format on */
