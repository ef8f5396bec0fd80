#include "render/pool.h"

#include <sched.h>

#include "base/integer.h"

/* Beyond this, a small board's memory is the limit. */
#define MOST_BY_DEFAULT 4

static int default_size(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return min64(CPU_COUNT(&cores), MOST_BY_DEFAULT);
}

/* Only a signal makes the wait fail. */
static void await(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *help(void *context)
{
    struct helper *helper = context;
    struct pool *pool = helper->pool;
    for (await(&pool->calls); pool->work; await(&pool->calls)) {
        pool->work(pool->context, 1 + (int)(helper - pool->helpers));
        sem_post(&pool->answers);
    }
    return NULL;
}

void pool_init(struct pool *pool, int most)
{
    int wanted = most > 0 ? min64(most, MAX_THREADS) : default_size();
    sem_init(&pool->calls, 0, 0);
    sem_init(&pool->answers, 0, 0);
    for (pool->size = 1; pool->size < wanted; pool->size++) {
        struct helper *helper = &pool->helpers[pool->size - 1];
        helper->pool = pool;
        if (!thread_start(&helper->thread, help, helper))
            break;
    }
}

void pool_finish(struct pool *pool)
{
    if (pool->size == 0)
        return;
    pool->work = NULL;
    for (int i = 1; i < pool->size; i++)
        sem_post(&pool->calls);
    for (int i = 1; i < pool->size; i++)
        pthread_join(pool->helpers[i - 1].thread, NULL);
    sem_destroy(&pool->calls);
    sem_destroy(&pool->answers);
}

void pool_run(struct pool *pool, int threads, pool_work *work, void *context)
{
    int called = min64(threads, pool->size) - 1;
    pool->work = work;
    pool->context = context;
    for (int i = 0; i < called; i++)
        sem_post(&pool->calls);
    work(context, 0);
    while (called > 0 && sem_trywait(&pool->calls) == 0)
        called--;
    for (; called > 0; called--)
        await(&pool->answers);
}
