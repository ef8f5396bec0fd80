#include "image/clip.h"

#include <stdlib.h>

/* With the spare room of growing arrays. */
#define BYTES_PER_FRAME (2 * (sizeof(uint32_t) + sizeof(flicks)))

bool clip_append(struct clip *clip, uint32_t frame, int time_ms, struct budget *budget,
                 struct error *error)
{
    if (!budget_take(budget, BYTES_PER_FRAME, error))
        return false;
    if (!array_push(&clip->frames, frame))
        return fail_memory(error);
    if (time_ms == 0)
        return true;
    if (clip->starts.count == 0 && !array_push(&clip->starts, 0))
        return fail_memory(error);
    flicks end = clip->starts.items[clip->starts.count - 1] + time_ms * FLICKS_PER_MS;
    if (end > LONGEST_TIME)
        return fail_input(error, "its frames last over a century; shorten them");
    return array_push(&clip->starts, end) || fail_memory(error);
}

void clip_finish(struct clip *clip)
{
    free(clip->name);
    free(clip->frames.items);
    free(clip->starts.items);
}
