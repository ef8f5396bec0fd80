/* Along one axis: which of the scene's pixels make each of the output's, and in what parts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum scale_method {
    SCALE_NEAREST, /* the pixel under the centre */
    SCALE_LINEAR,  /* the two around the centre; only enlarges */
    SCALE_BOX,     /* all under the pixel by their area, or as SCALE_LINEAR where it enlarges */
};

struct scale_axis {
    int scene_length, output_length;
    int start, length; /* of the scaled scene in the output, which it may overhang */
};

struct sampling {
    int from, to; /* the output's pixels that show the scene; `to` lies outside */
    int taps;     /* the most of the scene's pixels that make one */
    /* For each of the output's pixels, to the end of its last tile. The margin repeats the edge. */
    int32_t *indices; /* the first of the scene's pixels */
    uint8_t *fractions;
    /* For SCALE_BOX: sampling_stride() for each pixel that shows the scene. */
    int16_t *weights;
};

/* False if memory ran out; it is safe to finish even then. */
bool sampling_init(struct sampling *sampling, struct scale_axis axis, enum scale_method method);
void sampling_finish(struct sampling *sampling);

static inline int sampling_stride(const struct sampling *sampling)
{
    return (sampling->taps + 1) & ~1;
}

static inline int16_t *sampling_weights(const struct sampling *sampling, int pixel)
{
    return sampling->weights + (pixel - sampling->from) * sampling_stride(sampling);
}

/* The first pixel that shows the scene and starts at this place or after it, or else `to`. */
int sampling_find(const struct sampling *sampling, int index);
