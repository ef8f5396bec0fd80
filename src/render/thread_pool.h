/* A pool of worker threads, which sleep between tasks. */
#pragma once

#include <semaphore.h>

#include "base/task_runner.h"
#include "base/thread.h"

#define MAX_THREADS 16

struct thread_pool;

struct worker {
    struct thread_pool *pool;
    pthread_t thread;
};

/* The struct must not move in memory. All zeros is safe to finish. */
struct thread_pool {
    struct task_runner runner; /* calls thread_pool_run() */
    int size;                  /* the number of workers, plus the caller */
    struct worker workers[MAX_THREADS - 1];
    sem_t start, done;
    shared_task *task; /* NULL tells the workers to exit */
    void *context;
};

/*
 * `max_threads` of 0 means one for each core, up to four. If a thread cannot be started, the pool
 * is smaller.
 */
void thread_pool_init(struct thread_pool *pool, int max_threads);
void thread_pool_finish(struct thread_pool *pool);

/*
 * Calls `task` on the calling thread and on up to `threads` - 1 workers, and waits for those calls.
 * A worker that has not woken by the time the caller's own call returns is skipped, so each call
 * must keep taking work until none is left.
 */
void thread_pool_run(struct thread_pool *pool, int threads, shared_task *task, void *context);
