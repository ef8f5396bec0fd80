/* Makes sounds from files. A new sound has one reference. NULL comes with an error. */
#pragma once

#include "base/sound.h"
#include "image/budget.h"
#include "media/media.h"

struct sound_request {
    const char *path;
    bool loops;
    bool is_heard; /* if not, nothing is decoded or streamed, and the sound may be silent */
    struct log log;
};

/*
 * Reads a WAV file, or has `kmsprite-media` decode another kind, which is streamed if it is long.
 * The samples stay in the budget for good. Errors name the file.
 */
struct sound *sound_load(const struct sound_request *request, struct budget *budget,
                         struct error *error);

/*
 * The sound of a video, or a long one. It starts a process, so that its start is ready when it is
 * played: do not call it on the thread that draws.
 */
struct sound *sound_open_streamed(const struct stream_config *config, struct error *error);

/* As sound_stream_read(), for a sound with no `samples`. */
bool sound_read_streamed(struct sound *sound, int64_t position, struct stereo_sample *samples,
                         size_t count, bool waits, struct cancel cancel);
