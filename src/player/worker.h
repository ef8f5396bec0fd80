/* A thread that runs jobs one after another, at a lower priority than the frames. */
#pragma once

#include <stdatomic.h>

#include "base/cancel.h"

/* The first member of the owner's own struct. The owner sets `run`, and zeros the rest. */
struct job {
    /* Returns true to be collected. Otherwise the worker calls free() on the job. */
    bool (*run)(struct job *job);
    atomic_bool cancelled;
    struct job *next;
};

/* Cancelled by worker_cancel(). */
struct cancel job_as_cancel(struct job *job);

struct worker;

/* A blocking worker has no thread: it runs each job in the call that submits it. */
struct worker *worker_create(bool blocking, struct error *error);

/* Cancels the jobs, and waits until all have run. They can still be collected. */
void worker_stop(struct worker *worker);

/* It must have been stopped, with every job collected. */
void worker_destroy(struct worker *worker);

/* Readable while worker_collect() has a job. */
int worker_fd(const struct worker *worker);

void worker_submit(struct worker *worker, struct job *job);

/* Asks every submitted job to stop soon. Each still runs. */
void worker_cancel(struct worker *worker);

/* The oldest finished job, or NULL. */
struct job *worker_collect(struct worker *worker);
