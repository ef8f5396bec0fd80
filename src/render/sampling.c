#include "render/sampling.h"

#include <stdlib.h>

#include "render/kernels.h"

/*
 * In the functions below, `pixel` is an output pixel, counted from the start of the scaled scene.
 */

static int nearest_index(struct scale_axis axis, int64_t pixel)
{
    return (2 * pixel + 1) * axis.scene_length / (2 * (int64_t)axis.length);
}

/* The pixel's centre as a position between the scene's pixel centres, with FRACTION_BITS. */
static int linear_position(struct scale_axis axis, int64_t pixel)
{
    int64_t twice = max64((2 * pixel + 1) * axis.scene_length - axis.length, 0);
    int64_t index = ((twice << FRACTION_BITS) + axis.length) / (2 * (int64_t)axis.length);
    return min64(index, (axis.scene_length - 1) << FRACTION_BITS);
}

static int box_start_index(struct scale_axis axis, int64_t pixel)
{
    return pixel * axis.scene_length / axis.length;
}

static int box_tap_count(struct scale_axis axis)
{
    return axis.scene_length / axis.length + (axis.scene_length % axis.length ? 2 : 0);
}

/* Rounds the running total and not each weight, so that the weights add up exactly. */
static void weigh_by_area(int16_t *weights, int taps, struct scale_axis axis, int64_t pixel)
{
    int64_t index = box_start_index(axis, pixel), assigned = 0;
    for (int tap = 0; tap < taps; tap++) {
        int64_t covered =
            min64((index + tap + 1) * axis.length - pixel * axis.scene_length, axis.scene_length);
        int64_t total = mul_div_round(covered, 1 << WEIGHT_BITS, axis.scene_length);
        weights[tap] = total - assigned;
        assigned = total;
    }
}

static bool init_weights(struct sampling *sampling, struct scale_axis axis)
{
    sampling->weights = calloc((size_t)(sampling->to - sampling->from) * sampling_stride(sampling),
                               sizeof(int16_t));
    if (!sampling->weights)
        return false;
    for (int i = sampling->from; i < sampling->to; i++) {
        int16_t *weights = sampling_weights(sampling, i);
        if (axis.length < axis.scene_length) {
            weigh_by_area(weights, sampling->taps, axis, i - axis.start);
        } else {
            weights[1] = sampling->fractions[i] << (WEIGHT_BITS - FRACTION_BITS);
            weights[0] = (1 << WEIGHT_BITS) - weights[1];
        }
    }
    return true;
}

bool sampling_init(struct sampling *sampling, struct scale_axis axis, enum scale_method method)
{
    int count = (axis.output_length + TILE_WIDTH - 1) & -TILE_WIDTH;
    bool shrinks = axis.length < axis.scene_length;
    *sampling = (struct sampling){
        .from = max_int(axis.start, 0),
        .to = min_int(axis.start + axis.length, axis.output_length),
        .taps = shrinks ? box_tap_count(axis) : 2,
        .indices = calloc(count, sizeof(int32_t)),
        .fractions = calloc(count, sizeof(uint8_t)),
    };
    if (!sampling->indices || !sampling->fractions)
        return false;
    if (method == SCALE_NEAREST)
        sampling->taps = 1;

    for (int i = 0; i < count; i++) {
        int pixel = min_int(max_int(i, sampling->from), sampling->to - 1) - axis.start;
        if (method == SCALE_NEAREST) {
            sampling->indices[i] = nearest_index(axis, pixel);
        } else if (shrinks) {
            sampling->indices[i] = box_start_index(axis, pixel);
        } else {
            int index = linear_position(axis, pixel);
            sampling->indices[i] = index >> FRACTION_BITS;
            sampling->fractions[i] = index % (1 << FRACTION_BITS);
        }
    }
    return method != SCALE_BOX || init_weights(sampling, axis);
}

void sampling_finish(struct sampling *sampling)
{
    free(sampling->indices);
    free(sampling->fractions);
    free(sampling->weights);
}

int sampling_find(const struct sampling *sampling, int index)
{
    int low = sampling->from, high = sampling->to;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sampling->indices[middle] < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
