/* Makes sounds from files. Each function returns one reference, or NULL with an error. */
#pragma once

#include "base/sound.h"
#include "image/budget.h"
#include "media/media.h"

/*
 * Reads a WAV file, or has `kmsprite-media` decode another kind. If that is long it is streamed.
 * Unless `is_heard`, nothing is decoded or streamed, and the sound is silent. Errors name the file.
 */
struct sound *sound_load(const char *path, bool is_heard, struct log log, struct budget *budget,
                         struct error *error);

/*
 * The sound of a video, or a long one. It starts a process, so that its start is ready when it is
 * played: do not call it on the thread that draws.
 */
struct sound *sound_open_streamed(const struct stream_config *config, struct error *error);

/* As sound_stream_read(), for a sound with no `samples`. */
bool sound_read_streamed(struct sound *sound, int64_t position, struct stereo_sample *samples,
                         size_t count, bool waits, struct cancel cancel);
