/* Tracks which buffer is on screen, which are queued, and which are free. */
#pragma once

#include "display/planes.h"

#define NO_BUFFER (-1)

struct queued_frame {
    int buffer;
    int64_t refresh; /* the earliest at which it may be shown */
    struct damage damage;
    bool is_all_damaged; /* whatever `damage` says */
    struct plane_layout layout;
};

struct swapchain {
    int buffer_count;
    int on_screen, acquired; /* or NO_BUFFER */
    int64_t frame_count;
    int64_t last_frame[MAX_SURFACES];        /* the last frame in each buffer, counted from 1 */
    struct queued_frame queue[MAX_SURFACES]; /* oldest first */
    int queued;
    struct plane_layout layout_on_screen;
    bool has_dropped; /* frames, since one was last queued */
};

void swapchain_init(struct swapchain *chain, int buffer_count);

/* Returns the most recently drawn free buffer, which needs the least redrawing, or NO_BUFFER. It
 * returns the same buffer until a frame is queued, and NO_BUFFER while the queue is full. */
int swapchain_acquire(struct swapchain *chain);

/* Puts the acquired buffer at the end of the queue. */
void swapchain_queue(struct swapchain *chain, const struct damage *damage, int64_t refresh);

/* Queues a frame as plane_ops.present describes. */
void swapchain_queue_layout(struct swapchain *chain, const struct plane_layout *layout,
                            const struct damage *damage, int64_t refresh);

/* Empties the queue, and keeps what is on screen. */
void swapchain_drop_queued(struct swapchain *chain);

/* Whether a frame that is on screen or queued shows the plane buffer. */
bool swapchain_shows(const struct swapchain *chain, plane_buffer_id buffer);

/* The oldest queued frame has reached the screen, which frees the buffer that was there. */
void swapchain_advance(struct swapchain *chain);
