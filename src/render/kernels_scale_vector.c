/* Scaling in SSE2 and NEON. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

static void pick_across(uint32_t *restrict row, const uint32_t *source, const int32_t *places,
                        int count)
{
    for (int x = 0; x < count; x += LANES)
        vector_store(row + x, vector_gather(source, places + x).first);
}

static void mix_across(uint32_t *restrict row, const uint32_t *source, const int32_t *places,
                       const uint8_t *fractions, int count)
{
    for (int x = 0; x < count; x += LANES) {
        struct vector_pair ends = vector_gather(source, places + x);
        vector_store(row + x, vector_mix(ends.first, ends.second, vector_fractions(fractions + x)));
    }
}

static void mix_down(uint32_t *start, const uint32_t *upper, const uint32_t *lower, int fraction,
                     int count)
{
    vector fractions = vector_fractions((uint8_t[]){fraction, fraction, fraction, fraction});
    for (ptrdiff_t x = 0; x < count; x += BLOCK_WIDTH) {
        vector left = vector_load(upper + x), right = vector_load(upper + x + LANES);
        if (fraction != 0) {
            left = vector_mix(left, vector_load(lower + x), fractions);
            right = vector_mix(right, vector_load(lower + x + LANES), fractions);
        }
        uint32_t *row = start + x * (STRIP_PIXELS / BLOCK_WIDTH);
        vector_store(row, left);
        vector_store(row + LANES, right);
    }
}

static void average_down(uint32_t *row, const uint32_t *source, size_t stride,
                         const int16_t *weights, int taps, int count)
{
    for (int x = 0; x < count; x += LANES) {
        vector sums[LANES] = {0};
        for (int tap = 0; tap < taps; tap += 2)
            vector_weigh_down(sums, vector_load(source + tap * stride + x),
                              vector_load(source + min_int(tap + 1, taps - 1) * stride + x),
                              weights + tap);
        vector_store(row + x, vector_round_sums(sums));
    }
}

static void average_across(uint32_t *row, const uint32_t *source, const int32_t *places,
                           const int16_t *weights, int taps, int count)
{
    for (int i = 0; i < count; i++, weights += taps) {
        vector sum = {0};
        for (int tap = 0; tap < taps; tap += 2)
            sum = vector_weigh_across(sum, source + places[i] + tap, weights + tap);
        row[i] = vector_round_sums((vector[]){sum, sum, sum, sum})[0];
    }
}

void kernels_scale_with_vector(struct kernels *kernels)
{
    kernels->pick_across = pick_across;
    kernels->mix_across = mix_across;
    kernels->mix_down = mix_down;
    kernels->average_down = average_down;
    kernels->average_across = average_across;
}

#endif
