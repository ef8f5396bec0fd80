/* Which buffer is on screen, which are on their way there, and which may be drawn into. */
#pragma once

#include "base/surface.h"

#define NO_BUFFER (-1)

struct queued_frame {
    int buffer;
    int64_t refresh; /* the earliest at which it may be shown */
    struct damage damage;
};

struct swapchain {
    int buffer_count;
    int on_screen, acquired; /* or NO_BUFFER */
    int64_t frame_count;
    int64_t last_frame[MAX_SURFACES];        /* that each buffer held, counted from 1 */
    struct queued_frame queue[MAX_SURFACES]; /* oldest first */
    int queued;
};

void swapchain_init(struct swapchain *chain, int buffer_count);

/* The free buffer that was drawn last, which has the least to catch up on, or NO_BUFFER. It stays
 * the answer until it is queued. */
int swapchain_acquire(struct swapchain *chain);

/* Puts the acquired buffer at the end of the queue. */
void swapchain_queue(struct swapchain *chain, const struct damage *damage, int64_t refresh);

/* The oldest queued frame has reached the screen, which frees the buffer that was there. */
void swapchain_advance(struct swapchain *chain);
