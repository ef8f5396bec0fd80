#include "decoder/jobs.h"
#include "decoder/sound_reader.h"
#include "decoder/video_reader.h"

/* A pass need not last a whole number of samples, so each start is computed from the first. */
static int64_t pass_start(int64_t pass, flicks duration)
{
    return mul_div_ceil(pass, duration, FLICKS_PER_SAMPLE);
}

static void read_passes(struct sound_reader *reader, flicks duration, struct span span,
                        struct stereo_sample *samples)
{
    for (int64_t position = span.position; position < span.until;) {
        int64_t pass = mul_div_floor(position, FLICKS_PER_SAMPLE, duration);
        int64_t end = min64(span.until, pass_start(pass + 1, duration));
        sound_reader_read(reader, position - pass_start(pass, duration),
                          samples + (position - span.position), end - position);
        position = end;
    }
}

void run_sound(struct channel *channel)
{
    struct sound_reader reader;
    bool has_sound = sound_reader_init(&reader);
    struct video_reader video;
    if (video_reader_init(&video)) {
        reader.origin = video.origin;
        video_reader_finish(&video);
    }

    for (int64_t position = 0;; position += SLOT_SAMPLES) {
        if (channel_receive(channel))
            position = channel->request.start;
        position = max64(position, channel->request.wanted);
        struct span span = {.position = position, .until = position + SLOT_SAMPLES};
        if (has_sound)
            read_passes(&reader, channel->job.duration, span, channel_slot(channel));
        else
            memset(channel_slot(channel), 0, channel->job.slot_bytes);
        channel_send_span(channel, span);
    }
}
