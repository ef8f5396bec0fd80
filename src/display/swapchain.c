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
    if (chain->queued == MAX_SURFACES)
        return NO_BUFFER;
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
    swapchain_queue_layout(chain, &(struct plane_layout){0}, damage, refresh);
}

void swapchain_queue_layout(struct swapchain *chain, const struct plane_layout *layout,
                            const struct damage *damage, int64_t refresh)
{
    assert(chain->acquired != NO_BUFFER);
    const struct queued_frame *last = chain->queued > 0 ? &chain->queue[chain->queued - 1] : NULL;
    const int last_buffer = last ? last->buffer : chain->on_screen;
    const struct plane_layout *last_layout = last ? &last->layout : &chain->layout_on_screen;

    struct queued_frame *frame = &chain->queue[chain->queued++];
    *frame = (struct queued_frame){
        .buffer = damage || last_buffer == NO_BUFFER ? chain->acquired : last_buffer,
        .refresh = refresh,
        /* Damage compares the screen buffers of two frames, so both must reach the primary plane.
         */
        .is_all_damaged =
            chain->has_dropped || layout->planes[0].buffer || last_layout->planes[0].buffer,
        .layout = *layout,
    };
    if (damage)
        frame->damage = *damage;
    chain->last_frame[frame->buffer] = ++chain->frame_count;
    chain->acquired = NO_BUFFER;
    chain->has_dropped = false;
}

void swapchain_drop_queued(struct swapchain *chain)
{
    chain->queued = 0;
    chain->has_dropped = true;
}

static bool layout_shows(const struct plane_layout *layout, plane_buffer_id buffer)
{
    for (int i = 0; i < MAX_PLANES; i++) {
        if (layout->planes[i].buffer == buffer)
            return true;
    }
    return false;
}

bool swapchain_shows(const struct swapchain *chain, plane_buffer_id buffer)
{
    for (int i = 0; i < chain->queued; i++) {
        if (layout_shows(&chain->queue[i].layout, buffer))
            return true;
    }
    return layout_shows(&chain->layout_on_screen, buffer);
}

void swapchain_advance(struct swapchain *chain)
{
    assert(chain->queued > 0);
    chain->on_screen = chain->queue[0].buffer;
    chain->layout_on_screen = chain->queue[0].layout;
    chain->queued--;
    memmove(chain->queue, chain->queue + 1, chain->queued * sizeof *chain->queue);
}
