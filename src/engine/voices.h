/*
 * What sounds in a world. A voice is one playing of a sound, from a `play` or from a video.
 *
 * Voices follow clock time without its pauses, so `time-scale` changes no pitch. world_advance()
 * returns after each event that changes them, so the player sees every change at its own time.
 */
#pragma once

#include "base/fixed.h"
#include "base/sound.h"
#include "engine/clock.h"

#define MAX_VOICES 64

/* The owner of a layer's voices is its `order`. That of a [sound]'s is this plus its index. */
#define FIRST_SOUND_OWNER UINT32_C(0x80000000)

struct voice_plan {
    struct sound *sound; /* or NULL for silence */
    fixed volume;
    bool loops;
    /* It goes with a video. So it is never delayed, and is silent unless `time-scale` is 1. */
    bool follows_picture;
};

struct voice {
    struct voice_plan plan; /* holds a reference to its sound */
    uint32_t owner;
    uint64_t id;  /* different for each voice of a world, and again after each pause */
    flicks start; /* the clock time of the sound's first sample */
};

/* All zeros but for the clock is silence. */
struct voices {
    const struct world_clock *clock;
    struct voice items[MAX_VOICES]; /* oldest first; some may have reached their end */
    int count;
    uint64_t last_id;
    flicks paused_at; /* a clock time */

    uint64_t revision;   /* counts the changes */
    flicks changed_at;   /* the clock time of the last one */
    bool has_new_change; /* in this call of world_advance() */
};

void voices_finish(struct voices *voices);

/*
 * Starts a voice now, from `position` in the sound; a loop's position counts on from pass to pass.
 * It ends by itself unless it loops. A loop or a streamed sound replaces its own earlier voice. If
 * there are MAX_VOICES, the oldest gives way, but loops and videos go last.
 */
void voices_start(struct voices *voices, uint32_t owner, struct voice_plan plan, flicks position);

/* Stops all voices of that owner now. */
void voices_stop(struct voices *voices, uint32_t owner);

/* Call this when the clock has been paused or resumed. */
void voices_follow_pause(struct voices *voices);

/* Takes over the voices of `old`, in place of its own. */
void voices_copy_state(struct voices *voices, struct voices *old);
