/* Frames in playing order. */
#pragma once

#include "base/array.h"
#include "base/flicks.h"
#include "image/budget.h"

/* What each frame of a sequence takes from the budget, with the spare capacity of the arrays. */
#define SEQUENCE_FRAME_BYTES (2 * (sizeof(uint32_t) + sizeof(flicks)))

/* A loaded clip has at least one frame. */
struct frame_sequence {
    char *name;
    ARRAY(uint32_t) frames; /* indices into the reel's pictures */
    ARRAY(flicks) starts;   /* a running sum of their times, from 0; empty if the file has none */
    bool reverse, pingpong;
};

/* The time is 0 for all of a clip's frames or for none. */
bool frame_sequence_append(struct frame_sequence *sequence, uint32_t frame, int time_ms,
                           struct budget *budget, struct error *error);
void frame_sequence_finish(struct frame_sequence *sequence);
