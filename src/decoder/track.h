/* The video or the sound of the file, as packets or decoded. Times here are the file's own. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdbool.h>

#include "base/flicks.h"

struct track {
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *decoder; /* NULL until it is needed */
    bool tries_hardware;
    bool is_hardware;
    bool has_hardware_failed; /* the frames have ended early; a seek goes on in software */

    AVPacket *packet;
    bool is_packet_unread;
    bool needs_key_frame;
    int64_t first_offset, first_stamp; /* of the first packet */
    flicks hurry_until; /* before this, frames that no other frame needs are left out */
};

/* False if the file has no such track. A cover picture is not video. */
bool track_init(struct track *track, enum AVMediaType type);
void track_finish(struct track *track);

/* Whether the track is VP8 or VP9 with alpha, which is stored beside the frames. */
bool track_has_side_alpha(const struct track *track);

/* Decodes in hardware from the next seek on, for as long as that works. */
void track_try_hardware(struct track *track);

flicks track_time(const struct track *track, int64_t stamp);

/* Where the file says that the track ends. It may be wrong. */
flicks track_declared_end(const struct track *track);

/* These two return NULL or false at the end. Damaged packets are passed over. */
const AVPacket *track_read(struct track *track);
bool track_decode(struct track *track, AVFrame *frame);

/* Goes to a key frame, which is usually at or before this time. */
bool track_seek(struct track *track, flicks time);
void track_rewind(struct track *track);

/* How far before its target the next seek should aim, if this margin was too small. */
static inline flicks wider_margin(flicks margin)
{
    return margin * 4 + FLICKS_PER_SECOND;
}

/* The time of the last key frame at or before this time, or -NEVER if none is known. */
flicks track_key_frame_before(const struct track *track, flicks time);
