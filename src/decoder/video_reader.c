#include "decoder/video_reader.h"

#include <math.h>

#include "decoder/channel.h"

/* Time stamps in coarser units than this count frames, and so have not been rounded. */
#define MAX_ROUNDING (2 * FLICKS_PER_MS)
#define DEFAULT_FRAME_LENGTH (FLICKS_PER_SECOND / 25)

/* The whole rate, or the one of 1000/1001 times a whole rate, that this rate stands for; or 0. */
static AVRational standard_rate(AVRational declared)
{
    double rate = av_q2d(declared);
    if (rate >= 0.9 && rate <= 240) {
        int whole = lround(rate);
        AVRational candidates[] = {{whole, 1}, {whole * 1000, 1001}};
        for (int i = 0; i < 2; i++)
            if (fabs(av_q2d(candidates[i]) / rate - 1) < 1e-4)
                return candidates[i];
    }
    return (AVRational){0, 1};
}

/* Matroska rounds times to milliseconds. This gives the exact time of the frame, at its rate. */
static flicks unrounded(const struct video_reader *reader, flicks position)
{
    flicks unit = track_time(&reader->track, 1);
    if (reader->rate.num == 0 || unit > MAX_ROUNDING)
        return position;
    int64_t frames = reader->rate.num, length = reader->rate.den * FLICKS_PER_SECOND;
    flicks exact = mul_div_round(mul_div_round(position, frames, length), length, frames);
    return llabs(exact - position) <= unit ? exact : position;
}

static flicks position_of(const struct video_reader *reader, int64_t stamp)
{
    return unrounded(reader, track_time(&reader->track, stamp) - reader->origin);
}

static flicks usual_frame_length(const struct video_reader *reader)
{
    AVRational rate = reader->rate.num ? reader->rate : reader->track.stream->avg_frame_rate;
    if (rate.num <= 0 || rate.den <= 0)
        return DEFAULT_FRAME_LENGTH;
    return clamp64(mul_div_round(FLICKS_PER_SECOND, rate.den, rate.num), 1, LONGEST_TIME / 2);
}

/* Decodes `next`, as the first frame that starts after a position within the pass. */
static bool decode_after(struct video_reader *reader, flicks after, flicks *position)
{
    while (track_decode(&reader->track, reader->next)) {
        int64_t stamp = reader->next->best_effort_timestamp;
        *position = stamp != AV_NOPTS_VALUE ? position_of(reader, stamp)
                                            : after + usual_frame_length(reader);
        if (*position > after)
            return true;
    }
    return false;
}

bool video_reader_init(struct video_reader *reader)
{
    *reader = (struct video_reader){0};
    struct track *track = &reader->track;
    if (!track_init(track, AVMEDIA_TYPE_VIDEO))
        return false;
    reader->frame = allocated(av_frame_alloc());
    reader->next = allocated(av_frame_alloc());
    reader->has_next = track_decode(track, reader->next);
    if (!reader->has_next)
        refuse_file("no frame of its video can be decoded");
    if (reader->next->best_effort_timestamp != AV_NOPTS_VALUE)
        reader->origin = track_time(track, reader->next->best_effort_timestamp);
    reader->rate = standard_rate(track->stream->avg_frame_rate);
    if (reader->rate.num == 0)
        reader->rate = standard_rate(track->stream->r_frame_rate);
    return true;
}

void video_reader_finish(struct video_reader *reader)
{
    av_frame_free(&reader->frame);
    av_frame_free(&reader->next);
    track_finish(&reader->track);
}

/* Reads the remaining packets. Returns the end of the one that is shown last, or 0. */
static flicks end_of_packets(struct video_reader *reader)
{
    flicks last = -1, end = 0;
    for (const AVPacket *packet; (packet = track_read(&reader->track));) {
        int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
        flicks position = stamp != AV_NOPTS_VALUE ? position_of(reader, stamp) : end;
        if (packet->flags & AV_PKT_FLAG_DISCARD || position <= last)
            continue;
        flicks length = packet->duration > 0 ? track_time(&reader->track, packet->duration)
                                             : usual_frame_length(reader);
        last = position;
        end = min64(unrounded(reader, position + length), LONGEST_TIME);
    }
    return end;
}

flicks video_reader_measure(struct video_reader *reader)
{
    struct track *track = &reader->track;
    flicks declared = track_declared_end(track);
    for (flicks margin = wider_margin(0); declared - margin > reader->origin;
         margin = wider_margin(margin)) {
        flicks end = track_seek(track, declared - margin) ? end_of_packets(reader) : 0;
        if (end > 0)
            return end;
    }
    track_rewind(track);
    flicks end = end_of_packets(reader);
    return end > 0 ? end : usual_frame_length(reader);
}

/* Decodes `next`, as a frame at or before a position within the pass. */
static bool decode_before(struct video_reader *reader, flicks target, flicks *position)
{
    struct track *track = &reader->track;
    for (flicks margin = 0; margin < target; margin = wider_margin(margin))
        if (track_seek(track, reader->origin + target - margin) &&
            decode_after(reader, -1, position) && *position <= target)
            return true;
    track_rewind(track);
    bool has_frame = decode_after(reader, -1, position);
    *position = 0;
    return has_frame;
}

void video_reader_seek(struct video_reader *reader, flicks position)
{
    flicks target = position % reader->duration, found;
    reader->pass_start = position - target;
    reader->track.hurry_until = -NEVER;
    reader->hurried_until = 0;
    while (!decode_before(reader, target, &found)) {
        if (!reader->track.is_hardware)
            refuse_file("no frame of its video can be decoded");
        reader->track.tries_hardware = false;
    }
    reader->has_next = true;
    reader->until = reader->pass_start + found;
    reader->last_jump = position;
}

void video_reader_jump_towards(struct video_reader *reader, flicks position)
{
    flicks key = position - position % reader->duration;
    flicks time = track_key_frame_before(&reader->track, reader->origin + position - key);
    if (time > reader->origin)
        key = min64(key + time - reader->origin, position);
    /* An index may list a key frame too early, so that a seek to it lands on the one before. */
    if (key > reader->until && key > reader->last_jump)
        video_reader_seek(reader, position);
}

void video_reader_hurry(struct video_reader *reader, flicks position)
{
    reader->track.hurry_until =
        position > reader->until ? reader->origin + position - reader->pass_start : -NEVER;
    if (position > reader->until)
        reader->hurried_until = max64(reader->hurried_until, position);
}

flicks video_reader_skipped(const struct video_reader *reader)
{
    flicks excess = reader->until - reader->position - usual_frame_length(reader);
    return reader->position < reader->hurried_until && excess > MAX_ROUNDING ? excess : 0;
}

void video_reader_advance(struct video_reader *reader)
{
    if (!reader->has_next)
        video_reader_seek(reader, reader->until);
    FFSWAP(AVFrame *, reader->frame, reader->next);
    reader->position = reader->until;
    flicks position = reader->position - reader->pass_start, next;
    bool is_decoded = decode_after(reader, position, &next);
    if (reader->track.has_hardware_failed) {
        video_reader_seek(reader, reader->position);
        is_decoded = decode_after(reader, position, &next);
    }
    reader->has_next = is_decoded && next < reader->duration;
    reader->until = reader->pass_start + (reader->has_next ? next : reader->duration);
}
