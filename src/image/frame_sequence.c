#include "image/frame_sequence.h"

#include <stdlib.h>

bool frame_sequence_append(struct frame_sequence *sequence, uint32_t frame, flicks duration,
                           struct budget *budget, struct error *error)
{
    if (!budget_poll(budget, SEQUENCE_FRAME_BYTES, error) ||
        !budget_reserve(budget, SEQUENCE_FRAME_BYTES, error))
        return false;
    if (!array_push(&sequence->frames, frame))
        return fail_memory(error);
    if (duration == 0)
        return true;
    if (sequence->starts.count == 0 && !array_push(&sequence->starts, 0))
        return fail_memory(error);
    flicks end = sequence->starts.items[sequence->starts.count - 1] + duration;
    if (end > LONGEST_TIME)
        return fail_input(error, "its frames last over a century; shorten them");
    return array_push(&sequence->starts, end) || fail_memory(error);
}

void frame_sequence_finish(struct frame_sequence *sequence)
{
    free(sequence->name);
    free(sequence->frames.items);
    free(sequence->starts.items);
}
