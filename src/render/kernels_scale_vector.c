/* Scaling in SSE2 and NEON. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

static void nearest_x(uint32_t *restrict row, const uint32_t *source, const int32_t *indices,
                      int count)
{
    for (int x = 0; x < count; x += LANES)
        vector_store(row + x, vector_gather(source, indices + x).first);
}

static void lerp_x(uint32_t *restrict row, const uint32_t *source, const int32_t *indices,
                   const uint8_t *fractions, int count)
{
    for (int x = 0; x < count; x += LANES)
        vector_store(row + x, vector_pack(vector_lerp_pairs(source, indices + x,
                                                            vector_fractions(fractions + x))));
}

static void lerp_y(uint32_t *row, const uint32_t *upper, const uint32_t *lower, int fraction,
                   int count)
{
    vector fractions = vector_fractions((uint8_t[]){fraction, fraction, fraction, fraction});
    for (ptrdiff_t x = 0; x < count; x += BLOCK_WIDTH) {
        vector left = vector_load(upper + x), right = vector_load(upper + x + LANES);
        if (fraction != 0) {
            left = vector_lerp(left, vector_load(lower + x), fractions);
            right = vector_lerp(right, vector_load(lower + x + LANES), fractions);
        }
        vector_store(row + x, left);
        vector_store(row + x + LANES, right);
    }
}

static void average_y(uint32_t *row, const uint32_t *source, size_t stride, const int16_t *weights,
                      int taps, int count)
{
    for (int x = 0; x < count; x += LANES) {
        vector sums[LANES] = {0};
        for (int tap = 0; tap < taps; tap += 2)
            vector_weigh_y(sums, vector_load(source + tap * stride + x),
                           vector_load(source + min_int(tap + 1, taps - 1) * stride + x),
                           weights + tap);
        vector_store(row + x, vector_round_sums(sums));
    }
}

static void average_x(uint32_t *row, const uint32_t *source, const int32_t *indices,
                      const int16_t *weights, int taps, int count)
{
    for (int i = 0; i < count; i++, weights += taps) {
        vector sum = {0};
        for (int tap = 0; tap < taps; tap += 2)
            sum = vector_weigh_x(sum, source + indices[i] + tap, weights + tap);
        row[i] = vector_round_sums((vector[]){sum, sum, sum, sum})[0];
    }
}

void kernels_scale_with_vector(struct kernels *kernels)
{
    kernels->nearest_x = nearest_x;
    kernels->lerp_x = lerp_x;
    kernels->lerp_y = lerp_y;
    kernels->average_y = average_y;
    kernels->average_x = average_x;
}

#endif
