#include "display/swapchain.h"

#include <assert.h>
#include <string.h>

void swapchain_init(struct swapchain *chain, int buffer_count)
{
    *chain = (struct swapchain){
        .buffer_count = buffer_count, .on_screen = NO_BUFFER, .acquired = NO_BUFFER};
}

static bool is_free(const struct swapchain *chain, int buffer)
{
    for (int i = 0; i < chain->queued; i++) {
        if (chain->queue[i].buffer == buffer)
            return false;
    }
    return buffer != chain->on_screen;
}

int swapchain_acquire(struct swapchain *chain)
{
    if (chain->acquired != NO_BUFFER)
        return chain->acquired;
    int best = NO_BUFFER;
    for (int buffer = 0; buffer < chain->buffer_count; buffer++) {
        if (is_free(chain, buffer) &&
            (best == NO_BUFFER || chain->last_frame[buffer] > chain->last_frame[best]))
            best = buffer;
    }
    chain->acquired = best;
    return best;
}

void swapchain_queue(struct swapchain *chain, const struct damage *damage, int64_t refresh)
{
    assert(chain->acquired != NO_BUFFER);
    chain->queue[chain->queued++] = (struct queued_frame){chain->acquired, refresh, *damage};
    chain->last_frame[chain->acquired] = ++chain->frame_count;
    chain->acquired = NO_BUFFER;
}

void swapchain_advance(struct swapchain *chain)
{
    assert(chain->queued > 0);
    chain->on_screen = chain->queue[0].buffer;
    chain->queued--;
    memmove(chain->queue, chain->queue + 1, chain->queued * sizeof *chain->queue);
}
