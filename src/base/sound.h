/*
 * A sound that is ready to be mixed. It counts its references, so that it can outlast its scene
 * while another thread mixes it. audio/sound_file.h makes one.
 */
#pragma once

#include <stdatomic.h>

#include "base/integer.h"
#include "base/media_info.h"

struct sound {
    atomic_int references;
    void (*destroy)(struct sound *sound);
    flicks duration;               /* above 0 */
    struct stereo_sample *samples; /* all of them, or NULL if it is streamed */
};

static inline struct sound *sound_ref(struct sound *sound)
{
    sound->references++;
    return sound;
}

/* The sound may be NULL. */
static inline void sound_unref(struct sound *sound)
{
    if (sound && --sound->references == 0)
        sound->destroy(sound);
}

/* The number of the sample that is nearest to a time. */
static inline int64_t sample_at(flicks time)
{
    return floor_div(time + FLICKS_PER_SAMPLE / 2, FLICKS_PER_SAMPLE);
}
