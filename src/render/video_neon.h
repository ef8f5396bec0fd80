/* The functions of kernels_video_vector.c in NEON, for both ARMv7 and ARMv8. */
#pragma once

/* For each channel, the terms of U and V and the bias of a line's left and right half. */
struct chroma_terms {
    int16x8x2_t blue, green, red;
};

/* (sample - 128) << 7, since the multiplication doubles it. */
static VECTOR_INLINE int16x8_t load_chroma(const uint8_t *samples)
{
    return vshll_n_s8((int8x8_t)(vld1_u8(samples) ^ 0x80), 7);
}

static VECTOR_INLINE struct chroma_terms chroma_terms_of(const uint8_t *u_row, const uint8_t *v_row,
                                                         struct yuv_factors factors)
{
    int16x8_t u = load_chroma(u_row), v = load_chroma(v_row), bias = vdupq_n_s16(factors.bias);
    int16x4_t all = {factors.blue_u, factors.green_u, factors.green_v, factors.red_v};
    int16x8_t blue = bias + vqdmulhq_lane_s16(u, all, 0), red = bias + vqdmulhq_lane_s16(v, all, 3);
    int16x8_t green = bias + vqdmulhq_lane_s16(u, all, 1) + vqdmulhq_lane_s16(v, all, 2);
    return (struct chroma_terms){vzipq_s16(blue, blue), vzipq_s16(green, green),
                                 vzipq_s16(red, red)};
}

static VECTOR_INLINE int16x8_t luma_terms(uint8x8_t y, uint8_t factor)
{
    return (int16x8_t)vshrq_n_u16(vmull_u8(y, vdup_n_u8(factor)), YUV_LUMA_BITS - YUV_TERM_BITS);
}

static VECTOR_INLINE vector levels_of(int16x8_t left, int16x8_t right, int16x8x2_t chroma)
{
    return (vector)vcombine_u8(vqshrun_n_s16(left + chroma.val[0], YUV_TERM_BITS),
                               vqshrun_n_s16(right + chroma.val[1], YUV_TERM_BITS));
}

static VECTOR_INLINE struct line_channels
line_channels_of(const uint8_t *y_row, const struct chroma_terms *terms, struct yuv_factors factors)
{
    vector y = vector_load(y_row);
    int16x8_t left = luma_terms(low_bytes(y), factors.y);
    int16x8_t right = luma_terms(high_bytes(y), factors.y);
    return (struct line_channels){levels_of(left, right, terms->blue),
                                  levels_of(left, right, terms->green),
                                  levels_of(left, right, terms->red), vector_of(UINT32_MAX)};
}

/* NEON has no store that bypasses the cache. */
static VECTOR_INLINE void put_line(uint32_t *to, struct line_channels line, bool stream)
{
    (void)stream;
    uint8x16x4_t channels = {{(uint8x16_t)line.blue, (uint8x16_t)line.green, (uint8x16_t)line.red,
                              (uint8x16_t)line.alpha}};
    vst4q_u8((uint8_t *)to, channels);
}

static VECTOR_INLINE void add_levels(eight_sums sums[2], const uint8_t *levels)
{
    vector bytes = vector_load(levels);
    sums[0] = vaddw_u8(sums[0], low_bytes(bytes));
    sums[1] = vaddw_u8(sums[1], high_bytes(bytes));
}

static VECTOR_INLINE void put_averages(uint8_t *row, const uint16_t *sums, int side)
{
    uint16x8_t total;
    if (side == 2) {
        uint16x8x2_t columns = vld2q_u16(sums);
        total = columns.val[0] + columns.val[1];
    } else if (side == 3) {
        uint16x8x3_t columns = vld3q_u16(sums);
        total = columns.val[0] + columns.val[1] + columns.val[2];
    } else {
        uint16x8x4_t columns = vld4q_u16(sums);
        total = columns.val[0] + columns.val[1] + columns.val[2] + columns.val[3];
    }
    int16_t reciprocal = INT16_MAX / (side * side) + 1;
    vst1_u8(row, vmovn_u16((uint16x8_t)vqrdmulhq_n_s16((int16x8_t)total, reciprocal)));
}
