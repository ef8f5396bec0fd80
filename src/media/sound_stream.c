#include <stdlib.h>
#include <string.h>

#include "media/span_queue.h"

struct sample_run {
    struct span span;
    struct stereo_sample samples[SLOT_SAMPLES];
};

struct sound_stream {
    struct span_queue queue;
    /* Copies of the last two spans, so that a small step backwards needs no seek. */
    struct sample_run runs[2];
    int newest;
};

struct sound_stream *sound_stream_open(const struct stream_config *config, struct error *error)
{
    struct sound_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        fail_memory(error);
        return NULL;
    }
    struct media_job job = {
        .kind = JOB_SOUND,
        .slot_count = SOUND_SLOTS,
        .slot_bytes = sizeof stream->runs[0].samples,
    };
    if (!span_queue_init(&stream->queue, config, job, error)) {
        free(stream);
        return NULL;
    }
    return stream;
}

void sound_stream_close(struct sound_stream *stream)
{
    if (stream)
        span_queue_finish(&stream->queue);
    free(stream);
}

static const struct sample_run *run_at(struct sound_stream *stream, int64_t position, bool waits,
                                       struct cancel cancel)
{
    for (int i = 0; i < 2; i++)
        if (span_contains(stream->runs[i].span, position))
            return &stream->runs[i];
    if (position < 0 || !span_queue_reach(&stream->queue, position, waits, cancel))
        return NULL;
    stream->newest = !stream->newest;
    struct sample_run *run = &stream->runs[stream->newest];
    run->span = stream->queue.current;
    memcpy(run->samples, span_queue_data(&stream->queue), sizeof run->samples);
    return run;
}

bool sound_stream_read(struct sound_stream *stream, int64_t position, struct stereo_sample *samples,
                       size_t count, bool waits, struct cancel cancel)
{
    while (count > 0) {
        const struct sample_run *run = run_at(stream, position, waits, cancel);
        if (!run) {
            memset(samples, 0, count * sizeof *samples);
            return false;
        }
        size_t length = min64(count, run->span.until - position);
        memcpy(samples, run->samples + (position - run->span.position), length * sizeof *samples);
        samples += length;
        position += length;
        count -= length;
    }
    return true;
}
