/*
 * What is in the mix, and when. A span is a stretch of one voice at one volume. Positions count the
 * samples of the mix, and a change only ever affects those from its own position on.
 *
 *   position    origin = from      volume 50%        stop
 *   voice 7     |------------------|-----------------| . . . . . the sound's end
 *               a span             another           until
 */
#pragma once

#include "base/fixed.h"
#include "base/sound.h"

#define MAX_SPANS 256

struct span {
    struct sound *sound;           /* borrowed */
    uint64_t voice;                /* the same for all spans of a voice */
    int64_t origin;                /* of the sound's first sample */
    int64_t from, until;           /* `until` is NEVER while nothing has stopped it */
    int64_t fade_from, fade_until; /* equal if it has no fade */
    fixed volume, mix_volume;
    bool loops, may_start_late;
};

/* All zeros is silence. */
struct spans {
    struct span items[MAX_SPANS]; /* oldest first */
    int count;
};

/* Where its sound runs out. NEVER for a loop. */
int64_t span_sound_end(const struct span *span);

/* If the list is full, the span that ended first gives way, or else one that is fading. */
void spans_add(struct spans *spans, struct span span);

void spans_set_mix_volume(struct spans *spans, int64_t position, fixed volume);
void spans_set_voice_volume(struct spans *spans, uint64_t voice, int64_t position, fixed volume);

/* Stops all sounds after a fade of this many samples, except short ones that do not loop. */
void spans_fade_out(struct spans *spans, int64_t position, int64_t length);

/* Removes those that have ended by this position. True if there were any. */
bool spans_remove_ended(struct spans *spans, int64_t position);
