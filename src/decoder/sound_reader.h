/* The sound of one pass of the file, in the player's format. Positions are in its samples. */
#pragma once

#include <libswresample/swresample.h>

#include "base/media_info.h"
#include "decoder/track.h"

struct sound_reader {
    struct track track;
    flicks origin; /* the time stamp of position 0; at first, that of the first sample */
    AVFrame *frame;
    SwrContext *resampler;
    AVFrame *resampler_format;

    /* The samples that were decoded last. */
    struct stereo_sample *samples;
    unsigned capacity_bytes;
    int64_t position, until;

    int64_t read_until; /* reading from before this needs a seek */
    bool is_continuous; /* false after a seek */
    bool has_ended;
};

/* False if the file has no sound that can be decoded. */
bool sound_reader_init(struct sound_reader *reader);

/* Finds the end of the sound, by decoding its last seconds. */
int64_t sound_reader_measure(struct sound_reader *reader);

/* Where the file has no sound, this gives silence. */
void sound_reader_read(struct sound_reader *reader, int64_t position, struct stereo_sample *samples,
                       int count);
