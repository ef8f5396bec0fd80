#include "audio/resample.h"

#include <math.h>
#include <stdlib.h>

#include "base/integer.h"

/* The filter reaches this many samples of the lower rate to each side. It is flat up to 84% of the
 * highest frequency that this rate can hold, and takes over 70 dB from what is above that one. */
#define REACH 32
#define CUTOFF 0.915

/* The usual rates need at most 640. For others the phase is rounded down. */
#define MAX_PHASES 2048
#define WEIGHT_BITS 24

/* A phase is a place between two input samples. Each has `taps` weights. */
struct filter {
    int phases, taps;
    int32_t *weights;
};

int64_t resampled_length(int64_t length, int rate)
{
    return max64(mul_div_round(length, SAMPLE_RATE, rate), 1);
}

/* A sinc under a Blackman window. The distance is in samples of the lower rate. */
static double weight_at(double distance)
{
    if (fabs(distance) >= REACH)
        return 0;
    double angle = M_PI * distance;
    double window = 0.42 + 0.5 * cos(angle / REACH) + 0.08 * cos(2 * angle / REACH);
    return window * (distance == 0 ? CUTOFF : sin(CUTOFF * angle) / angle);
}

static bool filter_init(struct filter *filter, int rate)
{
    double scale = fmin(1, (double)SAMPLE_RATE / rate);
    int reach = (int)ceil(REACH / scale);
    filter->phases = min64(SAMPLE_RATE / gcd64(SAMPLE_RATE, rate), MAX_PHASES);
    filter->taps = 2 * reach;
    int32_t *weight = filter->weights =
        calloc((size_t)filter->phases * filter->taps, sizeof *weight);
    for (int phase = 0; weight && phase < filter->phases; phase++) {
        for (int tap = 0; tap < filter->taps; tap++) {
            double distance = tap - (reach - 1) - (double)phase / filter->phases;
            *weight++ = lround(scale * weight_at(scale * distance) * (1 << WEIGHT_BITS));
        }
    }
    return filter->weights;
}

static struct stereo_sample input_at(const struct resample_input *input, int64_t index)
{
    if (index >= 0 && index < input->length)
        return input->samples[index];
    return input->loops ? input->samples[floor_mod(index, input->length)]
                        : (struct stereo_sample){0};
}

static int16_t to_16_bits(int64_t sum)
{
    return clamp64((sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS, INT16_MIN, INT16_MAX);
}

static struct stereo_sample output_at(const struct resample_input *input,
                                      const struct filter *filter, int64_t index)
{
    int64_t place = index * input->rate;
    int64_t first = place / SAMPLE_RATE - (filter->taps / 2 - 1);
    int64_t phase = place % SAMPLE_RATE * filter->phases / SAMPLE_RATE;
    const int32_t *weights = filter->weights + phase * filter->taps;
    int64_t left = 0, right = 0;
    for (int tap = 0; tap < filter->taps; tap++) {
        struct stereo_sample sample = input_at(input, first + tap);
        left += (int64_t)weights[tap] * sample.left;
        right += (int64_t)weights[tap] * sample.right;
    }
    return (struct stereo_sample){to_16_bits(left), to_16_bits(right)};
}

bool resample(const struct resample_input *input, struct stereo_sample *output,
              struct budget *budget, struct error *error)
{
    struct filter filter;
    bool done = filter_init(&filter, input->rate) || fail_memory(error);
    int64_t length = resampled_length(input->length, input->rate);
    for (int64_t i = 0; done && i < length; i++) {
        output[i] = output_at(input, &filter, i);
        done = budget_poll(budget, filter.taps / 8, error);
    }
    free(filter.weights);
    return done;
}
