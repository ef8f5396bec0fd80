/* A few threads that sleep until there is work to share. */
#pragma once

#include <semaphore.h>

#include "base/thread.h"

#define MAX_THREADS 16

struct thread_pool;

struct worker {
    struct thread_pool *pool;
    pthread_t thread;
};

/* Threads are numbered from 0, which is the caller's own. */
typedef void thread_pool_task(void *context, int thread);

/* It must not move. All zeros is safe to finish. */
struct thread_pool {
    int size; /* the workers and the caller */
    struct worker workers[MAX_THREADS - 1];
    sem_t started, finished;
    thread_pool_task *task; /* NULL tells a worker to end */
    void *context;
};

/* `most` is a number of threads, or 0 for one a core, up to four. Those that fail are left out. */
void thread_pool_init(struct thread_pool *pool, int max_threads);
void thread_pool_finish(struct thread_pool *pool);

/*
 * Calls `work` on the caller's thread, and up to `threads` - 1 times on others. All calls have
 * returned when this does. A worker that is slow to wake is not waited for, so each call must go
 * on until nothing is left to take.
 */
void thread_pool_run(struct thread_pool *pool, int threads, thread_pool_task *task, void *context);
