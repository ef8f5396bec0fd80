#include <stdlib.h>

#include "base/hash.h"
#include "base/monotonic.h"
#include "media/span_queue.h"

#define MAX_MISSES 64

struct video_stream {
    struct span_queue queue;
    struct frame_layout layout;
    struct video_frame frame;
    uint64_t seed; /* of the frames' hashes */

    /* A ring of the positions of late calls. Their frames may yet be shown, or be dropped. */
    flicks misses[MAX_MISSES];
    int first_miss, miss_count;
    flicks last_position;
    flicks dropped_until; /* the end of the last frame that was counted */
    int64_t dropped;
};

static struct size frame_size(const struct stream_config *config)
{
    struct size size = config->info.size, limit = config->max_size;
    if (limit.width <= 0 || limit.height <= 0)
        return size;
    return (struct size){min64(size.width, limit.width), min64(size.height, limit.height)};
}

uint64_t video_stream_bytes(const struct stream_config *config)
{
    return (uint64_t)VIDEO_SLOTS *
           frame_layout_of(frame_size(config), config->info.has_alpha).bytes;
}

struct video_stream *video_stream_open(const struct stream_config *config, struct error *error)
{
    struct video_stream *stream = calloc(1, sizeof *stream);
    if (!stream) {
        fail_memory(error);
        return NULL;
    }
    stream->frame.size = frame_size(config);
    stream->layout = frame_layout_of(stream->frame.size, config->info.has_alpha);
    stream->seed = mix_bits(mix_bits(monotonic_ns()) ^ (uintptr_t)stream);
    struct media_job job = {
        .kind = JOB_VIDEO,
        .slot_count = VIDEO_SLOTS,
        .slot_bytes = stream->layout.bytes,
        .size = stream->frame.size,
        .has_alpha = config->info.has_alpha,
    };
    if (!span_queue_init(&stream->queue, config, job, error)) {
        free(stream);
        return NULL;
    }
    return stream;
}

void video_stream_close(struct video_stream *stream)
{
    if (stream)
        span_queue_finish(&stream->queue);
    free(stream);
}

/* The current span, without the part in which its frame stands in for skipped ones. */
static struct span own_span(const struct video_stream *stream)
{
    struct span span = stream->queue.current;
    span.until -= clamp64(span.skipped, 0, max64(span.until - span.position - 1, 0));
    return span;
}

/* A frame that never arrived is taken to be as long as the current one. */
static void settle_first_miss(struct video_stream *stream)
{
    struct span shown = own_span(stream);
    flicks miss = stream->misses[stream->first_miss], length = shown.until - shown.position;
    stream->first_miss = (stream->first_miss + 1) % MAX_MISSES;
    stream->miss_count--;
    if (length > 0 && miss >= stream->dropped_until && !span_contains(shown, miss)) {
        stream->dropped++;
        stream->dropped_until = miss + length - floor_mod(miss - shown.position, length);
    }
}

static void count_dropped(struct video_stream *stream, flicks position, bool is_late)
{
    struct span shown = stream->queue.current;
    if (position < stream->last_position)
        stream->dropped_until = stream->miss_count = 0;
    /* After a seek backwards, the current frame is still the one from before. */
    while (stream->miss_count > 0 && shown.position <= position &&
           stream->misses[stream->first_miss] < shown.until)
        settle_first_miss(stream);
    bool is_miss = is_late || !span_contains(own_span(stream), position);
    if (is_miss && (position != stream->last_position || stream->miss_count == 0)) {
        if (stream->miss_count == MAX_MISSES)
            settle_first_miss(stream);
        stream->misses[(stream->first_miss + stream->miss_count++) % MAX_MISSES] = position;
    }
    stream->last_position = position;
}

static const struct video_frame *current_frame(struct video_stream *stream)
{
    const struct span_queue *queue = &stream->queue;
    struct video_frame *frame = &stream->frame;
    const uint8_t *slot = span_queue_data(queue);
    for (int plane = 0; plane < stream->layout.plane_count; plane++) {
        frame->planes[plane] = slot + stream->layout.offsets[plane];
        frame->strides[plane] = stream->layout.strides[plane];
    }
    frame->matrix = queue->current.is_bt709 ? VIDEO_BT709 : VIDEO_BT601;
    frame->is_full_range = queue->current.is_full_range;
    frame->hash = hash_add(stream->seed, queue->taken);
    return frame;
}

struct video_view video_stream_view(struct video_stream *stream, flicks position, bool waits,
                                    struct cancel cancel)
{
    position = clamp64(position, 0, LONGEST_TIME);
    bool is_late = !span_queue_reach(&stream->queue, position, waits, cancel);
    count_dropped(stream, position, is_late);
    return (struct video_view){
        .frame = stream->queue.taken > 0 ? current_frame(stream) : NULL,
        .until = stream->queue.current.until,
        .is_late = is_late,
        .is_failing = is_late && span_queue_is_failing(&stream->queue),
    };
}

int64_t video_stream_dropped(const struct video_stream *stream)
{
    return stream->dropped;
}
