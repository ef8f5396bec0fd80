/* Reads WAV files of integer or floating-point PCM. */
#pragma once

#include "base/file.h"
#include "base/media_info.h"

#define WAV_SIGNATURE_BYTES 12

struct wav {
    bool is_pcm; /* if not, the rest is not set */
    bool is_float;
    int rate, channels, value_bytes;
    uint32_t speakers; /* a bit for each channel */
    const uint8_t *data;
    size_t length; /* in samples, above 0; a sample has a value for each channel */
};

bool wav_has_signature(struct bytes file);

/* The file must have the signature. The result points into it. */
bool wav_parse(struct bytes file, struct wav *wav, struct error *error);

/* Converts some of the samples to 16-bit stereo, at the file's own rate. */
void wav_convert(const struct wav *wav, size_t first, size_t count, struct stereo_sample *samples);
