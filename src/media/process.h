/*
 * One run of `kmsprite-media`. A thread opens the file, starts the process, and in the end kills
 * and reaps it, so that none of this blocks the caller.
 */
#pragma once

#include <pthread.h>

#include "base/error.h"
#include "base/monotonic.h"
#include "media/protocol.h"

/* A process that works says so several times a second. After this long it is taken to hang. */
#define MAX_SILENCE_NS (5 * NS_PER_SECOND)

/* All zeros is a process that has not been started. */
struct media_process {
    bool is_running;
    bool has_thread;
    bool has_replied;
    int socket;
    pthread_t thread;
    int64_t silent_since_ns;
};

enum receipt {
    RECEIVED_NOTHING,
    RECEIVED_PROGRESS,
    RECEIVED_REPLY,
    RECEIVED_FAULT, /* the process has failed, died or hung */
};

/* Whether the last process is gone, so that another can start. */
bool process_has_ended(struct media_process *process);

/* `memory` is the descriptor of the shared memory, or -1. */
bool process_start(struct media_process *process, const char *path, const struct media_job *job,
                   int memory, struct error *error);

/* False if the process cannot take the request now. */
bool process_send(struct media_process *process, const struct media_request *request);

/* Gives an info or a span, unchecked. Only a process that `has_work` can be found to hang. */
enum receipt process_receive(struct media_process *process, bool has_work,
                             struct media_reply *reply, struct error *error);

/* Returns when there may be something to receive, or after a few milliseconds. */
void process_wait(const struct media_process *process);

void process_stop(struct media_process *process);
void process_finish(struct media_process *process);
