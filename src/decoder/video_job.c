#include "base/monotonic.h"
#include "decoder/converter.h"
#include "decoder/jobs.h"
#include "decoder/video_reader.h"

/* A decoder that is this far behind saves work, and one that is far behind goes to a key frame. */
#define BEHIND (100 * FLICKS_PER_MS)
#define FAR_BEHIND (500 * FLICKS_PER_MS)
/* While it is behind, it sends frames no more often than this. */
#define LATE_INTERVAL_NS (50 * NS_PER_MS)

static bool is_worth_sending(const struct media_request *request, flicks until, int64_t sent_ns)
{
    if (request->waits)
        return until > request->wanted;
    return until > request->wanted - BEHIND || monotonic_ns() - sent_ns >= LATE_INTERVAL_NS;
}

void run_video(struct channel *channel)
{
    struct video_reader reader;
    if (!video_reader_init(&reader))
        refuse_file("it has no video");
    reader.duration = channel->job.duration;
    if (!channel->job.avoids_hardware)
        track_try_hardware(&reader.track);
    struct converter converter;
    converter_init(&converter, reader.track.stream, &channel->job);

    const struct media_request *request = &channel->request;
    flicks sent_until = 0;
    int64_t sent_ns = 0;
    for (;;) {
        if (channel_receive(channel)) {
            video_reader_seek(&reader, request->start);
            sent_until = request->start;
        }
        if (request->wanted - reader.until > FAR_BEHIND)
            video_reader_jump_towards(&reader, request->wanted);
        video_reader_hurry(&reader, request->waits ? 0 : request->wanted - BEHIND);
        video_reader_advance(&reader);
        if (reader.until <= sent_until || !is_worth_sending(request, reader.until, sent_ns))
            continue;

        struct span span = {.position = reader.position,
                            .until = reader.until,
                            .skipped = video_reader_skipped(&reader)};
        converter_write(&converter, reader.frame, channel_slot(channel), &span);
        channel_send_span(channel, span);
        sent_until = span.until;
        sent_ns = monotonic_ns();
    }
}
