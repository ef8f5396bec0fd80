/*
 * Video and sound files, which `kmsprite-media` decodes in processes of its own.
 *
 * A stream repeats its file for ever, and a position counts on from one pass to the next: position
 * `duration` is the first frame again. So the start of a file is ready when its end is reached.
 *
 * A stream seeks by itself when it is asked for a position that is behind it or far ahead. It
 * starts its process again if that dies or hangs, and logs each such fault once. Only a call that
 * is told to wait blocks, and a steady stream allocates nothing. One thread at a time may use a
 * stream.
 */
#pragma once

#include "base/cancel.h"
#include "base/log.h"
#include "base/media_info.h"
#include "base/video_frame.h"

/* If `kmsprite-media` is not installed, the error names its package. */
bool media_is_installed(struct error *error);

/* Waits for the answer. It also fails as media_is_installed() does. */
bool media_probe(const char *path, struct media_info *info, struct cancel cancel,
                 struct error *error);

struct stream_config {
    const char *path;
    struct media_info info;
    struct size max_size; /* a frame has the size of `info`, shrunk to this along each axis */
    struct log log;
};

struct video_stream;

/* The most memory that such a stream shares with the player. */
uint64_t video_stream_bytes(const struct stream_config *config);

/* Decoding starts at once, at position 0. */
struct video_stream *video_stream_open(const struct stream_config *config, struct error *error);
void video_stream_close(struct video_stream *stream);

struct video_view {
    const struct video_frame *frame; /* NULL until there has been one */
    flicks until;                    /* the position of the next frame; unknown if it is late */
    bool is_late;    /* the right frame is not ready, and this is an earlier answer */
    bool is_failing; /* it is late because the decoder has failed several times in a row */
};

/*
 * The last frame whose position is at most this one. It stays valid until the next call. With
 * `waits` it is late only if the file or the decoder has failed, or the wait was cancelled.
 */
struct video_view video_stream_view(struct video_stream *stream, flicks position, bool waits,
                                    struct cancel cancel);

/* The frames that were due at some call, and that no call returned. */
int64_t video_stream_dropped(const struct video_stream *stream);

struct sound_stream;

/* Sample 0 goes with the first frame. Sound that is too short is padded, and too long cut. */
struct sound_stream *sound_stream_open(const struct stream_config *config, struct error *error);
void sound_stream_close(struct sound_stream *stream);

/*
 * Reads the samples from `position` on, where one pass has duration / FLICKS_PER_SAMPLE of them
 * without rounding. Those that are not ready are silence, and it then returns false.
 */
bool sound_stream_read(struct sound_stream *stream, int64_t position, struct stereo_sample *samples,
                       size_t count, bool waits, struct cancel cancel);
