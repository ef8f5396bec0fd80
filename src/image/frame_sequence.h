/* Frames in playing order. */
#pragma once

#include "base/array.h"
#include "base/flicks.h"
#include "image/budget.h"

/* What each frame of a sequence takes from the budget, with the spare capacity of the arrays. */
#define SEQUENCE_FRAME_BYTES (2 * (sizeof(uint32_t) + sizeof(flicks)))

/* A loaded sequence has at least one frame. */
struct frame_sequence {
    char *name;
    ARRAY(uint32_t) frames; /* indices into the frame set's pictures */
    ARRAY(flicks) starts;   /* start times from 0, then the end; empty if the file has no times */
    bool reverse, pingpong;
    /* How often the file says to play it, or 0 for no end. Each way of a ping-pong counts as one.
     */
    uint32_t play_count;
};

/* `duration` must be 0 for all frames of a sequence, or for none. */
bool frame_sequence_append(struct frame_sequence *sequence, uint32_t frame, flicks duration,
                           struct budget *budget, struct error *error);
void frame_sequence_finish(struct frame_sequence *sequence);
