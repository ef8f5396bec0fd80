#include "audio/drift_reader.h"

#include <string.h>

/* The Catmull-Rom curve from b to c, at t / 65536. */
static int16_t interpolate(int64_t a, int64_t b, int64_t c, int64_t d, int64_t t)
{
    int64_t sum = (3 * (b - c) + d - a) * t;
    sum = (sum + (2 * a - 5 * b + 4 * c - d) * 65536) * t >> 16;
    sum = (sum + (c - a) * 65536) * t >> 16;
    const int64_t value = b + ((sum + 65536) >> 17);
    return (int16_t)(value > INT16_MAX ? INT16_MAX : value < INT16_MIN ? INT16_MIN : value);
}

/* Leaves the reader with the mix from one sample before the block to two after it. */
static void read_mix(struct drift_reader *reader, const struct drift_block *block)
{
    if (block->jumps) {
        reader->samples[0] = (struct stereo_sample){0, 0};
        reader->count = 1;
    } else {
        const size_t used = (size_t)(block->position - 1 - reader->position);
        reader->count -= used;
        memmove(reader->samples, reader->samples + used, reader->count * sizeof *reader->samples);
    }
    reader->position = block->position - 1;

    const size_t last =
        (size_t)((block->fraction + (BLOCK_SAMPLES - 1) * block->step) / WHOLE_STEP);
    const size_t needed = last + 4;
    reader->mix(reader->context, reader->position + (int64_t)reader->count,
                reader->samples + reader->count, needed - reader->count);
    reader->count = needed;
}

void drift_reader_read(struct drift_reader *reader, const struct drift_block *block,
                       struct stereo_sample out[BLOCK_SAMPLES])
{
    read_mix(reader, block);
    for (int i = 0; i < BLOCK_SAMPLES; i++) {
        const int64_t offset = block->fraction + i * block->step;
        const struct stereo_sample *near = &reader->samples[offset / WHOLE_STEP];
        const int64_t t = offset % WHOLE_STEP >> 16;
        out[i].left = interpolate(near[0].left, near[1].left, near[2].left, near[3].left, t);
        out[i].right = interpolate(near[0].right, near[1].right, near[2].right, near[3].right, t);
    }
}
