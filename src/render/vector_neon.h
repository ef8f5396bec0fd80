/* The functions of vector.h in NEON, using only instructions that both ARMv7 and ARMv8 have. */
#pragma once

#include <arm_neon.h>
#include <stdatomic.h>

static VECTOR_INLINE uint8x8_t low_bytes(vector words)
{
    return vget_low_u8((uint8x16_t)words);
}

static VECTOR_INLINE uint8x8_t high_bytes(vector words)
{
    return vget_high_u8((uint8x16_t)words);
}

static VECTOR_INLINE vector vector_load(const void *address)
{
    return (vector)vld1q_u8(address);
}

static VECTOR_INLINE void vector_store(void *address, vector words)
{
    vst1q_u8(address, (uint8x16_t)words);
}

static VECTOR_INLINE void vector_stream(void *address, vector words)
{
    *(vector *)address = words;
}

static VECTOR_INLINE void vector_flush(void)
{
    atomic_thread_fence(memory_order_release);
}

static VECTOR_INLINE struct vector_pair vector_gather(const uint32_t *source,
                                                      const int32_t *indices)
{
    uint32x4x2_t sorted =
        vuzpq_u32(vcombine_u32(vld1_u32(source + indices[0]), vld1_u32(source + indices[1])),
                  vcombine_u32(vld1_u32(source + indices[2]), vld1_u32(source + indices[3])));
    return (struct vector_pair){sorted.val[0], sorted.val[1]};
}

static VECTOR_INLINE int16x4_t sample_indices(vector coordinates, int length)
{
    return vmax_s16(vmin_s16(vshrn_n_s32((int32x4_t)coordinates, 16), vdup_n_s16(length)),
                    vdup_n_s16(-TEXTURE_MARGIN));
}

static VECTOR_INLINE vector vector_texture_offsets(vector u, vector v, struct texture texture)
{
    return (vector)vaddw_s16(vmull_n_s16(sample_indices(v, texture.size.height), texture.stride),
                             sample_indices(u, texture.size.width));
}

static VECTOR_INLINE unsigned vector_lanes_in_use(vector first, vector second)
{
    uint32x4_t bits = (vtstq_u32(first, first) & (uint32x4_t){1, 2, 4, 8}) |
                      (vtstq_u32(second, second) & (uint32x4_t){16, 32, 64, 128});
    uint32x2_t halves = vget_low_u32(bits) | vget_high_u32(bits);
    return vget_lane_u32(vpadd_u32(halves, halves), 0);
}

static VECTOR_INLINE vector vector_reverse(vector words)
{
    uint32x4_t swapped = vrev64q_u32(words);
    return vextq_u32(swapped, swapped, 2);
}

static VECTOR_INLINE void vector_transpose(vector rows[LANES])
{
    uint32x4x2_t even = vzipq_u32(rows[0], rows[2]), odd = vzipq_u32(rows[1], rows[3]);
    uint32x4x2_t low = vzipq_u32(even.val[0], odd.val[0]);
    uint32x4x2_t high = vzipq_u32(even.val[1], odd.val[1]);
    rows[0] = low.val[0];
    rows[1] = low.val[1];
    rows[2] = high.val[0];
    rows[3] = high.val[1];
}

static VECTOR_INLINE uint8x8_t scale_levels(uint8x8_t a, uint8x8_t b)
{
    uint16x8_t product = vmull_u8(a, b);
    return vraddhn_u16(product, vrshrq_n_u16(product, 8));
}

static VECTOR_INLINE vector vector_multiply(vector pixels, vector factors)
{
    return (vector)vcombine_u8(scale_levels(low_bytes(pixels), low_bytes(factors)),
                               scale_levels(high_bytes(pixels), high_bytes(factors)));
}

static VECTOR_INLINE vector vector_attenuate(vector pixels, vector front)
{
    uint32x4_t once = ~front, twice = vsriq_n_u32(once, once, 8);
    return vector_multiply(pixels, vsriq_n_u32(twice, twice, 16));
}

/* Four bytes at any alignment, in both halves. */
static VECTOR_INLINE uint32x2_t load_word(const void *address)
{
    uint32_t word;
    __builtin_memcpy(&word, address, sizeof word);
    return vdup_n_u32(word);
}

static VECTOR_INLINE vector vector_fractions(const uint8_t *fractions)
{
    uint8x8_t once = (uint8x8_t)load_word(fractions);
    return (vector)vcombine_u8(vtbl1_u8(once, (uint8x8_t){0, 0, 0, 0, 1, 1, 1, 1}),
                               vtbl1_u8(once, (uint8x8_t){2, 2, 2, 2, 3, 3, 3, 3}));
}

static VECTOR_INLINE vector vector_add_saturating(vector first, vector second)
{
    return (vector)vqaddq_u8((uint8x16_t)first, (uint8x16_t)second);
}

static VECTOR_INLINE vector vector_levels(const uint8_t *levels)
{
    return vector_fractions(levels);
}

static VECTOR_INLINE uint8x8_t mix_levels(uint8x8_t from, uint8x8_t to, uint8x8_t levels)
{
    uint16x8_t sum = vmlal_u8(vmull_u8(from, vmvn_u8(levels)), to, levels);
    return vraddhn_u16(sum, vrshrq_n_u16(sum, 8));
}

static VECTOR_INLINE vector vector_mix(vector from, vector to, vector levels)
{
    return (vector)vcombine_u8(mix_levels(low_bytes(from), low_bytes(to), low_bytes(levels)),
                               mix_levels(high_bytes(from), high_bytes(to), high_bytes(levels)));
}

static VECTOR_INLINE vector vector_spread_fractions(vector fractions)
{
    return vmulq_n_u32(fractions, 0x01010101);
}

static VECTOR_INLINE uint8x8_t lerp_levels(uint8x8_t from, uint8x8_t to, uint8x8_t fractions)
{
    uint8x8_t rest = vdup_n_u8(1 << FRACTION_BITS) - fractions;
    return vrshrn_n_u16(vmlal_u8(vmull_u8(from, rest), to, fractions), FRACTION_BITS);
}

static VECTOR_INLINE vector vector_lerp(vector from, vector to, vector fractions)
{
    return (vector)vcombine_u8(
        lerp_levels(low_bytes(from), low_bytes(to), low_bytes(fractions)),
        lerp_levels(high_bytes(from), high_bytes(to), high_bytes(fractions)));
}

struct unpacked {
    uint8x8_t low, high;
};

static VECTOR_INLINE vector vector_pack(struct unpacked pixels)
{
    return (vector)vcombine_u8(pixels.low, pixels.high);
}

static VECTOR_INLINE struct unpacked vector_lerp_unpacked(struct unpacked from, struct unpacked to,
                                                          vector fractions)
{
    return (struct unpacked){lerp_levels(from.low, to.low, low_bytes(fractions)),
                             lerp_levels(from.high, to.high, high_bytes(fractions))};
}

/* The multiplications take half vectors, so the pairs are never put into whole ones. */
static VECTOR_INLINE uint8x8_t lerp_two_pairs(const uint32_t *source, const int32_t *indices,
                                              uint8x8_t fractions)
{
    uint32x2x2_t ends = vtrn_u32(vld1_u32(source + indices[0]), vld1_u32(source + indices[1]));
    return lerp_levels((uint8x8_t)ends.val[0], (uint8x8_t)ends.val[1], fractions);
}

static VECTOR_INLINE struct unpacked vector_lerp_pairs(const uint32_t *source,
                                                       const int32_t *indices, vector fractions)
{
    return (struct unpacked){lerp_two_pairs(source, indices, low_bytes(fractions)),
                             lerp_two_pairs(source, indices + 2, high_bytes(fractions))};
}

static VECTOR_INLINE vector weigh(vector sum, uint16x4_t first, uint16x4_t second,
                                  const int16_t *weights)
{
    uint16x4_t both = (uint16x4_t)load_word(weights);
    return vmlal_lane_u16(vmlal_lane_u16(sum, first, both, 0), second, both, 1);
}

static VECTOR_INLINE vector vector_weigh_x(vector sum, const uint32_t *pixels,
                                           const int16_t *weights)
{
    uint16x8_t levels = vmovl_u8((uint8x8_t)vld1_u32(pixels));
    return weigh(sum, vget_low_u16(levels), vget_high_u16(levels), weights);
}

static VECTOR_INLINE void weigh_two_columns(vector *sums, uint8x8_t upper, uint8x8_t lower,
                                            const int16_t *weights)
{
    uint16x8_t first = vmovl_u8(upper), second = vmovl_u8(lower);
    sums[0] = weigh(sums[0], vget_low_u16(first), vget_low_u16(second), weights);
    sums[1] = weigh(sums[1], vget_high_u16(first), vget_high_u16(second), weights);
}

static VECTOR_INLINE void vector_weigh_y(vector sums[LANES], vector upper, vector lower,
                                         const int16_t *weights)
{
    weigh_two_columns(sums, low_bytes(upper), low_bytes(lower), weights);
    weigh_two_columns(sums + 2, high_bytes(upper), high_bytes(lower), weights);
}

static VECTOR_INLINE uint8x8_t round_two_sums(const vector *sums)
{
    return vmovn_u16(
        vcombine_u16(vrshrn_n_u32(sums[0], WEIGHT_BITS), vrshrn_n_u32(sums[1], WEIGHT_BITS)));
}

static VECTOR_INLINE vector vector_round_sums(const vector sums[LANES])
{
    return (vector)vcombine_u8(round_two_sums(sums), round_two_sums(sums + 2));
}
