/* What earlier frames have shown of the batches that move. It keeps a plan from changing often. */
#pragma once

#include "player/planes/backoff.h"
#include "player/planes/piece.h"
#include "player/planes/recent_hashes.h"

#define MAX_HISTORIES 32

struct batch_history {
    uint64_t id;
    int64_t last_frame; /* in which the batch was seen */
    struct rect reach;  /* around every place where it has been */

    struct recent_hashes pictures;
    int novelty;          /* rises in each frame with a new picture, and falls in the others */
    bool changes_quickly; /* so that painting its pictures would cost more than drawing it */

    uint64_t look; /* a hash of its pieces and their planes' states in the last frame, or 0 */
    /* It has not just moved, faded or gone back to a kept picture. A plane would save nothing. */
    bool is_large_and_at_rest;

    bool is_on_planes;
    struct backoff backoff; /* since it last had to leave them */
    enum plane_obstacle backoff_cause;
};

/* All zeros is empty. */
struct histories {
    struct batch_history items[MAX_HISTORIES];
};

/*
 * Returns the batch's history, and notes that it was seen. A new one replaces that which was seen
 * longest ago. Returns NULL if all were seen in this frame. Frames count from 1.
 */
struct batch_history *histories_visit(struct histories *histories, uint64_t id, int64_t frame);

/* Notes the batch's pieces in this frame, whether or not planes will show them. */
void history_add_pieces(struct batch_history *history, const struct plane_screen *screen,
                        const struct piece *pieces, int count);
