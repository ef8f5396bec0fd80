/*
 * What video and sound streams have in common: the shared memory, the spans that are ready in it,
 * and the process that fills it, which is replaced when it fails.
 */
#pragma once

#include "media/media.h"
#include "media/process.h"

struct span_queue {
    char *path;
    struct log log;
    struct media_job job;
    int64_t far; /* a step forward that is longer than this is a seek */

    int memory_fd;
    const uint8_t *memory;

    struct media_process process;
    int failures; /* since the last span */
    int64_t retry_ns;

    struct media_request request; /* its slots are those that the process has not been told of */
    bool is_request_new;
    unsigned lent_slots;
    int64_t received_until;  /* where the next span is expected */
    int64_t furthest_wanted; /* since the last seek */

    struct span current; /* the caller may read its slot */
    int64_t taken;       /* how many spans have been current */
    struct span ready[SOUND_SLOTS];
    int ready_count;
};

/* After a failure there is nothing to finish. */
bool span_queue_init(struct span_queue *queue, const struct stream_config *config,
                     struct media_job job, struct error *error);
void span_queue_finish(struct span_queue *queue);

/* Makes the span at this position current. If that is not ready, it comes as near as it can. */
bool span_queue_reach(struct span_queue *queue, int64_t position, bool waits, struct cancel cancel);

/* Whether its process has failed several times in a row. */
bool span_queue_is_failing(const struct span_queue *queue);

/* The contents of the current span. */
const void *span_queue_data(const struct span_queue *queue);

static inline bool span_contains(struct span span, int64_t position)
{
    return position >= span.position && position < span.until;
}
