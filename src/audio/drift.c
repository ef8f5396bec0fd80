#include "audio/drift.h"

#include <stdlib.h>

#include "base/media_info.h"

#define SAMPLES_PER_MS INT64_C(48)
_Static_assert(SAMPLES_PER_MS * 1000 == SAMPLE_RATE, "the limits below are in milliseconds");

/* A smaller mean error is left alone, so a card that keeps time gets the mix unchanged. */
#define SMALL_ERROR (1 * SAMPLES_PER_MS * WHOLE_STEP)
/* One such reading may be wrong. Several in a row cause a jump. */
#define LARGE_ERROR (25 * SAMPLES_PER_MS)
#define LARGE_ERRORS_TO_JUMP 4

#define AVERAGED_BLOCKS 128
/* Four times as long as the average, which is the shortest that does not overshoot. */
#define CORRECTION_SAMPLES (INT64_C(4) * AVERAGED_BLOCKS * BLOCK_SAMPLES)
/* This changes the pitch by a thirtieth of a semitone. */
#define MAX_CORRECTION (WHOLE_STEP / 500)

static int64_t within(int64_t value, int64_t limit)
{
    return value > limit ? limit : value < -limit ? -limit : value;
}

struct drift_block drift_next_block(struct drift *drift, int64_t due_position)
{
    const int64_t error = due_position - drift->position;
    drift->large_errors = llabs(error) > LARGE_ERROR ? drift->large_errors + 1 : 0;
    const bool jumps = !drift->has_started || drift->large_errors == LARGE_ERRORS_TO_JUMP;
    if (jumps)
        *drift = (struct drift){.has_started = true, .position = due_position};
    else
        drift->mean_error +=
            (within(error, LARGE_ERROR) * WHOLE_STEP - drift->mean_error) / AVERAGED_BLOCKS;

    const int64_t excess = drift->mean_error - within(drift->mean_error, SMALL_ERROR);
    const struct drift_block block = {
        .position = drift->position,
        .fraction = drift->fraction,
        .step = WHOLE_STEP + within(excess / CORRECTION_SAMPLES, MAX_CORRECTION),
        .jumps = jumps,
    };
    const int64_t end = block.fraction + BLOCK_SAMPLES * block.step;
    drift->position += end / WHOLE_STEP;
    drift->fraction = end % WHOLE_STEP;
    return block;
}
