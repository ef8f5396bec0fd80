/* A video file that is being decoded, for a [video] or for a slide. */
#pragma once

#include "engine/video.h"
#include "image/budget.h"
#include "media/media.h"

/* It must stay at one address. */
struct open_video {
    struct video video; /* first, since the layers list this part */
    struct video_stream *stream;
    struct picture picture;
    bool is_failing; /* as in the last view */
    int64_t dropped; /* as of the last answer */
};

/* As media_probe(), but it also fails for a file that has only sound. */
bool probe_video(const char *path, struct media_info *info, struct cancel cancel,
                 struct error *error);

/* Counts the frames of such a stream against the budget. The error names the file. */
bool reserve_video(const struct stream_config *config, struct budget *budget, struct error *error);

/* Waits for the frame at this time. If the decoder fails, the video has no picture yet. */
bool open_video_init(struct open_video *open, const struct stream_config *config, flicks time,
                     struct cancel cancel, struct error *error);

/* It may be all zeros. */
void open_video_finish(struct open_video *open);

/* Answers the video's request. False if the frame is late, and the old one stays. */
bool open_video_answer(struct open_video *open, bool waits, struct cancel cancel);

/* How many frames have been dropped since the last call. */
int64_t open_video_take_dropped(struct open_video *open);
