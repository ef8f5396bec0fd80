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

static void fill_weights(struct sampling *sampling)
{
    const struct scale_axis axis = sampling->axis;
    for (int i = sampling->from; i < sampling->to; i++) {
        int16_t *weights = sampling_weights(sampling, i);
        if (axis.length < axis.scene_length) {
            weigh_by_area(weights, sampling->taps, axis, i - axis.start);
        } else {
            weights[1] = sampling->fractions[i] << (WEIGHT_BITS - FRACTION_BITS);
            weights[0] = (1 << WEIGHT_BITS) - weights[1];
        }
    }
}

static int entry_count(struct scale_axis axis)
{
    return (axis.output_length + TILE_WIDTH - 1) & -TILE_WIDTH;
}

bool sampling_init(struct sampling *sampling, struct scale_axis axis, enum scale_method method)
{
    int taps = axis.length < axis.scene_length ? box_tap_count(axis) : 2;
    int64_t under_window = mul_div_ceil(axis.window_length, axis.scene_length, axis.length);
    *sampling = (struct sampling){
        .axis = axis,
        .method = method,
        .span = min64(under_window + taps + 1, axis.scene_length),
        .taps = method == SCALE_NEAREST ? 1 : taps,
        .indices = calloc(entry_count(axis), sizeof(int32_t)),
        .fractions = calloc(entry_count(axis), sizeof(uint8_t)),
    };
    if (method == SCALE_BOX)
        sampling->weights = calloc(min_int(axis.window_length, axis.length),
                                   sampling_stride(sampling) * sizeof(int16_t));
    return sampling->indices && sampling->fractions && (method != SCALE_BOX || sampling->weights);
}

/* The first scene pixel of an output pixel, with the share of the next in FRACTION_BITS. */
static int position_of(const struct sampling *sampling, int64_t pixel)
{
    const struct scale_axis axis = sampling->axis;
    if (sampling->method == SCALE_NEAREST)
        return nearest_index(axis, pixel) << FRACTION_BITS;
    if (axis.length < axis.scene_length)
        return box_start_index(axis, pixel) << FRACTION_BITS;
    return linear_position(axis, pixel);
}

void sampling_place(struct sampling *sampling, int start)
{
    struct scale_axis *axis = &sampling->axis;
    axis->start = start;
    sampling->from = max_int(start, axis->window_start);
    sampling->to = min_int(start + axis->length, axis->window_start + axis->window_length);
    if (sampling->from >= sampling->to)
        return;
    sampling->first = min_int(position_of(sampling, sampling->from - start) >> FRACTION_BITS,
                              axis->scene_length - sampling->span);
    for (int i = 0; i < entry_count(*axis); i++) {
        int position = position_of(sampling, clamp64(i, sampling->from, sampling->to - 1) - start);
        sampling->indices[i] = (position >> FRACTION_BITS) - sampling->first;
        sampling->fractions[i] = position % (1 << FRACTION_BITS);
    }
    if (sampling->method == SCALE_BOX)
        fill_weights(sampling);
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
