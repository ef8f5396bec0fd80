/* For one axis: which scene pixels make each output pixel, and with what weights. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum scale_method {
    SCALE_NEAREST, /* the pixel under the centre */
    SCALE_LINEAR,  /* the two pixels around the centre; only for enlarging */
    SCALE_BOX,     /* all pixels underneath, weighted by area; linear if this axis is enlarged */
};

struct scale_axis {
    int scene_length, output_length;
    int start, length; /* of the scaled scene in the output; it may extend past the output */
    int window_start, window_length; /* the output pixels that may show it; at least one */
};

struct sampling {
    struct scale_axis axis;
    enum scale_method method;
    int first, span; /* scene pixels, among which are all that the window needs */
    int from, to;    /* the output pixels that show the scene; `to` is exclusive */
    int taps;        /* the most scene pixels that contribute to one output pixel */
    /*
     * One entry for each output pixel, up to the end of the last tile. The margin repeats the edge.
     */
    int32_t *indices; /* of the first scene pixel, counted from `first` */
    uint8_t *fractions;
    /* For SCALE_BOX: sampling_stride() weights for each output pixel that shows the scene. */
    int16_t *weights;
};

/* sampling_place() must follow. False if memory ran out; sampling_finish() is safe either way. */
bool sampling_init(struct sampling *sampling, struct scale_axis axis, enum scale_method method);
void sampling_finish(struct sampling *sampling);

/* Fills the tables for a scaled scene that starts at this output pixel. `span` stays the same. */
void sampling_place(struct sampling *sampling, int start);

static inline int sampling_stride(const struct sampling *sampling)
{
    return (sampling->taps + 1) & ~1;
}

static inline int16_t *sampling_weights(const struct sampling *sampling, int pixel)
{
    return sampling->weights + (pixel - sampling->from) * sampling_stride(sampling);
}

/*
 * Returns the first output pixel whose first scene pixel is at least `index`, or `to` if none is.
 */
int sampling_find(const struct sampling *sampling, int index);
