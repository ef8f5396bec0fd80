/* Reads the blocks that drift.h plans from a mix, with cubic interpolation between its samples. */
#pragma once

#include <stddef.h>

#include "audio/drift.h"
#include "base/media_info.h"

struct drift_reader {
    /* Each call goes on where the last ended, unless a block jumps. */
    void (*mix)(void *context, int64_t position, struct stereo_sample *samples, size_t count);
    void *context;

    /* The part of the mix that was read last: a block, and the neighbours of its ends. */
    int64_t position;
    size_t count;
    struct stereo_sample samples[BLOCK_SAMPLES + 8];
};

void drift_reader_read(struct drift_reader *reader, const struct drift_block *block,
                       struct stereo_sample out[BLOCK_SAMPLES]);
