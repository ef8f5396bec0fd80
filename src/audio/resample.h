/* Changes a whole sound from its own rate to SAMPLE_RATE, with a windowed sinc filter. */
#pragma once

#include "base/media_info.h"
#include "image/budget.h"

struct resample_input {
    const struct stereo_sample *samples;
    int64_t length;
    int rate;
    bool loops; /* its end is then filtered together with its start, so the join has no click */
};

/* At least 1. */
int64_t resampled_length(int64_t length, int rate);

/* Fills resampled_length() samples. Fails if memory ran out, or the load was cancelled. */
bool resample(const struct resample_input *input, struct stereo_sample *output,
              struct budget *budget, struct error *error);
