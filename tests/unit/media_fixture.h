/* Clips that the ffmpeg command makes, and streams of them through the real kmsprite-media. */
#pragma once

#include "base/file.h"
#include "media/media.h"

/* Makes the player use the kmsprite-media of this build. */
void media_fixture_find_decoder(void);

/* Runs ffmpeg with these arguments, which the shell splits. One run can write many files. */
void run_ffmpeg(const char *format, ...) PRINTF_LIKE(1);

/* A source for `-f lavfi -i` of up to 70 frames, whose brightness is their number from 0. */
#define NUMBERED(rate, count)                                                                      \
    "'color=s=16x16:r=" rate ",geq=lum=17+3*N:cb=128:cr=128,trim=end_frame=" count "'"
#define H264 " -c:v libx264 -preset veryfast -qp 4 "

int frame_number(const struct video_frame *frame);

struct bytes read_whole_file(const char *path);

/* The file's configuration, with no log and no limit to its size. */
struct stream_config probed(const char *path);

struct video_stream *open_video(const struct stream_config *config);

/* Waits for the frame, which must come. */
struct video_view view_at(struct video_stream *stream, flicks position);
