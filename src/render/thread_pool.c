#include "render/thread_pool.h"

#include <sched.h>

#include "base/integer.h"

/* On a small board, memory bandwidth limits the speed beyond four threads. */
#define MAX_DEFAULT_THREADS 4

static int default_size(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return min64(CPU_COUNT(&cores), MAX_DEFAULT_THREADS);
}

/* sem_wait() fails only when a signal interrupts it. */
static void wait_for(sem_t *semaphore)
{
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *worker_main(void *context)
{
    struct worker *worker = context;
    struct thread_pool *pool = worker->pool;
    for (wait_for(&pool->start); pool->task; wait_for(&pool->start)) {
        pool->task(pool->context, 1 + (int)(worker - pool->workers));
        sem_post(&pool->done);
    }
    return NULL;
}

static void run_task(struct task_runner *runner, int threads, shared_task *task, void *context)
{
    thread_pool_run((struct thread_pool *)runner, threads, task, context);
}

void thread_pool_init(struct thread_pool *pool, int max_threads)
{
    pool->runner.run = run_task;
    int wanted = max_threads > 0 ? min64(max_threads, MAX_THREADS) : default_size();
    sem_init(&pool->start, 0, 0);
    sem_init(&pool->done, 0, 0);
    for (pool->size = 1; pool->size < wanted; pool->size++) {
        struct worker *worker = &pool->workers[pool->size - 1];
        worker->pool = pool;
        if (!thread_start(&worker->thread, worker_main, worker))
            break;
    }
}

void thread_pool_finish(struct thread_pool *pool)
{
    if (pool->size == 0)
        return;
    pool->task = NULL;
    for (int i = 1; i < pool->size; i++)
        sem_post(&pool->start);
    for (int i = 1; i < pool->size; i++)
        pthread_join(pool->workers[i - 1].thread, NULL);
    sem_destroy(&pool->start);
    sem_destroy(&pool->done);
}

void thread_pool_run(struct thread_pool *pool, int threads, shared_task *task, void *context)
{
    int woken = min64(threads, pool->size) - 1;
    pool->task = task;
    pool->context = context;
    for (int i = 0; i < woken; i++)
        sem_post(&pool->start);
    task(context, 0);
    while (woken > 0 && sem_trywait(&pool->start) == 0)
        woken--;
    for (; woken > 0; woken--)
        wait_for(&pool->done);
}
