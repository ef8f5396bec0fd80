/* The frames of a video in order, each with the exact positions of its start and its end. */
#pragma once

#include "decoder/track.h"

struct video_reader {
    struct track track;
    flicks origin;   /* the time stamp of the first frame */
    AVRational rate; /* the standard rate to which time stamps are rounded, or 0 */
    flicks duration; /* of one pass; the caller sets it */

    AVFrame *frame;
    flicks position, until; /* these count on from pass to pass */

    AVFrame *next; /* it starts at `until` */
    bool has_next; /* false at the end of a pass */
    flicks pass_start;
    flicks last_jump;
    flicks hurried_until; /* frames before this position may have been skipped */
};

/* False if the file has no video. Otherwise `next` is its first frame. */
bool video_reader_init(struct video_reader *reader);
void video_reader_finish(struct video_reader *reader);

/* Finds the end of the last frame, without decoding. Only a seek may follow. */
flicks video_reader_measure(struct video_reader *reader);

/* Makes the next frame one that starts at or before this position. */
void video_reader_seek(struct video_reader *reader, flicks position);

/* Seeks, but only if a key frame lies between the next frame and this position. */
void video_reader_jump_towards(struct video_reader *reader, flicks position);

/* Lets the decoder leave out frames before this position, or none if it is 0. */
void video_reader_hurry(struct video_reader *reader, flicks position);

void video_reader_advance(struct video_reader *reader);

/* For how long the frame stands in for later ones that were skipped in a hurry. */
flicks video_reader_skipped(const struct video_reader *reader);
