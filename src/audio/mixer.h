/* Adds up spans, in integers. The sum is rounded once, and saturates. */
#pragma once

#include "audio/spans.h"
#include "base/cancel.h"

/* A sound that is later than this is joined where it should be by now. */
#define MAX_DELAY_SAMPLES (SAMPLE_RATE / 2)

/* How much later than its spans say a voice is played. */
struct voice_delay {
    bool is_set;
    int64_t samples;
};

/* The owner sets the first two, and zeros the rest. One thread at a time may use it. */
struct mixer {
    /* A live mix waits for no stream, and delays a sound whose start it has missed. */
    bool is_live;
    struct cancel cancel; /* of a wait */
    struct spans spans;
    struct voice_delay delays[MAX_SPANS]; /* for each span */
};

/* From now on it uses a copy of these, and none of the sounds that it had before. */
void mixer_set_spans(struct mixer *mixer, const struct spans *spans);

void mixer_mix(struct mixer *mixer, int64_t position, struct stereo_sample *samples, size_t count);
