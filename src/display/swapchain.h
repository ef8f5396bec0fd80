/* Tracks which buffer is on screen, which are queued, and which are free. */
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
    int64_t last_frame[MAX_SURFACES];        /* the last frame in each buffer, counted from 1 */
    struct queued_frame queue[MAX_SURFACES]; /* oldest first */
    int queued;
};

void swapchain_init(struct swapchain *chain, int buffer_count);

/* Returns the most recently drawn free buffer, which needs the least redrawing, or NO_BUFFER. It
 * returns the same buffer until that is queued. */
int swapchain_acquire(struct swapchain *chain);

/* Puts the acquired buffer at the end of the queue. */
void swapchain_queue(struct swapchain *chain, const struct damage *damage, int64_t refresh);

/* The oldest queued frame has reached the screen, which frees the buffer that was there. */
void swapchain_advance(struct swapchain *chain);
