/* A few threads that sleep until there is work to share. */
#pragma once

#include <semaphore.h>

#include "base/thread.h"

#define MAX_THREADS 16

struct pool;

struct helper {
    struct pool *pool;
    pthread_t thread;
};

/* Threads are numbered from 0, which is the caller's own. */
typedef void pool_work(void *context, int thread);

/* It must not move. All zeros is safe to finish. */
struct pool {
    int size; /* the helpers and the caller */
    struct helper helpers[MAX_THREADS - 1];
    sem_t calls, answers;
    pool_work *work; /* NULL tells a helper to end */
    void *context;
};

/* `most` is a number of threads, or 0 for one a core, up to four. Those that fail are left out. */
void pool_init(struct pool *pool, int most);
void pool_finish(struct pool *pool);

/*
 * Calls `work` on the caller's thread, and up to `threads` - 1 times on others. All calls have
 * returned when this does. A helper that is slow to wake is not waited for, so each call must go
 * on until nothing is left to take.
 */
void pool_run(struct pool *pool, int threads, pool_work *work, void *context);
