/*
 * Keeps a sound card in step with the player's clock. It has no clock and no I/O of its own.
 *
 * Before each block it is told which sample of the mix is due when the block will be heard. It
 * averages the error over a second, since a card reports its delay only roughly, and reads the mix
 * up to 0.2% faster or slower to remove it. It jumps only if the error is large.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BLOCK_SAMPLES 384 /* 8 ms */

/* One sample, in the units of `fraction` and `step`. */
#define WHOLE_STEP (INT64_C(1) << 32)

/* Sample i of a block is the mix at position + (fraction + i * step) / WHOLE_STEP. */
struct drift_block {
    int64_t position, fraction, step;
    bool jumps; /* it does not go on where the last block ended */
};

/* Zero it whenever the card's stream starts. */
struct drift {
    bool has_started;
    int64_t position, fraction; /* of the next block */
    int64_t mean_error;         /* in 1/WHOLE_STEP samples; positive if the card is behind */
    int large_errors;           /* in a row */
};

struct drift_block drift_next_block(struct drift *drift, int64_t due_position);
