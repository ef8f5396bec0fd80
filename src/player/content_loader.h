/*
 * Makes the content that one playing world asks for (engine/content.h), with a worker thread for
 * each queue. A thread starts with its first job. The scene's fonts belong to the text thread while
 * that has a job, so a caller's `text` action is parsed here too.
 */
#pragma once

#include "player/file_watcher.h"
#include "scene/content_batch.h"

struct content_loader_config {
    bool blocking;        /* requests are made by the call that finds them, with no thread */
    struct cancel cancel; /* ends a call that blocks */
    int poll_fd;          /* a poll set, which is readable while there is an answer to collect */
    struct file_watcher *files; /* for watched images, or NULL; its owner dispatches it */
    bool keeps_time;            /* no event waits for content, so urgent requests block */
};

struct content_loader;

/* NULL if memory ran out. The scene and the world must outlive it. */
struct content_loader *content_loader_create(struct scene *scene, struct world *world,
                                             const struct content_loader_config *config);

/* Cancels the jobs and the watches, and leaves the poll set. Any thread may then destroy it. */
void content_loader_cancel(struct content_loader *loader);

/* Waits for the jobs to stop. Takes NULL. */
void content_loader_destroy(struct content_loader *loader);

/* Starts the urgent requests, and delivers the answers that are ready. True if there were any. */
bool content_loader_dispatch(struct content_loader *loader);

/* Starts the urgent requests. */
void content_loader_start_urgent(struct content_loader *loader);

/*
 * Updates the layers for a frame, and starts their requests. It waits for the texts among them
 * until the monotonic time `deadline_ns`, which may be NEVER. For the world's first frame it waits
 * for all requests.
 */
void content_loader_prepare_frame(struct content_loader *loader, int64_t deadline_ns);

/* Has the next frame wait for all requests, as the first does. */
void content_loader_start_over(struct content_loader *loader);

/* Whether a job is running or waits to be collected. */
bool content_loader_is_busy(const struct content_loader *loader);

/*
 * Waits until the text thread is idle, so that this thread may use the fonts until its next call.
 * True if it delivered answers.
 */
bool content_loader_wait_for_fonts(struct content_loader *loader);

/* Starts to parse a caller's action on the text thread. There is one such action at a time. */
bool content_loader_start_parse(struct content_loader *loader, const char *text,
                                struct error *error);

enum parse_state {
    PARSE_NONE,
    PARSE_RUNNING,
    PARSE_DONE,
};

enum parse_state content_loader_parse_state(const struct content_loader *loader);

/* In the state PARSE_DONE, gives the results of action_parse(). */
bool content_loader_take_action(struct content_loader *loader, struct action *action,
                                struct error *error);
