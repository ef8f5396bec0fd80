#include "player/worker.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/thread.h"

/* The thread's nice value. On a single core, drawing frames comes first. */
#define WORKER_NICE 15

struct worker {
    int event_fd;
    bool blocking, has_thread;
    pthread_t thread;

    pthread_mutex_t mutex; /* guards the members below */
    pthread_cond_t has_work;
    struct job *pending; /* oldest first; a job stays here while it runs */
    struct job *finished;
    bool stopping;
};

static bool is_cancelled(void *context)
{
    struct job *job = context;
    return job->cancelled;
}

struct cancel job_as_cancel(struct job *job)
{
    return (struct cancel){is_cancelled, job};
}

static void append(struct job **list, struct job *job)
{
    while (*list)
        list = &(*list)->next;
    job->next = NULL;
    *list = job;
}

/* Called with the mutex locked, which it unlocks while the job runs. */
static void run_oldest_job(struct worker *worker)
{
    struct job *job = worker->pending;
    pthread_mutex_unlock(&worker->mutex);
    bool has_result = job->run(job);
    pthread_mutex_lock(&worker->mutex);

    worker->pending = job->next;
    if (has_result) {
        append(&worker->finished, job);
        eventfd_write(worker->event_fd, 1);
    } else {
        free(job);
    }
}

static void *run_thread(void *context)
{
    struct worker *worker = context;
    setpriority(PRIO_PROCESS, gettid(), WORKER_NICE);
    pthread_mutex_lock(&worker->mutex);
    while (worker->pending || !worker->stopping) {
        if (worker->pending)
            run_oldest_job(worker);
        else
            pthread_cond_wait(&worker->has_work, &worker->mutex);
    }
    pthread_mutex_unlock(&worker->mutex);
    return NULL;
}

/* The thread starts with the first job. If it cannot, the job runs here. */
void worker_submit(struct worker *worker, struct job *job)
{
    if (!worker->blocking && !worker->has_thread)
        worker->has_thread = thread_start(&worker->thread, run_thread, worker);
    pthread_mutex_lock(&worker->mutex);
    append(&worker->pending, job);
    if (worker->has_thread)
        pthread_cond_signal(&worker->has_work);
    else
        run_oldest_job(worker);
    pthread_mutex_unlock(&worker->mutex);
}

void worker_cancel(struct worker *worker)
{
    pthread_mutex_lock(&worker->mutex);
    for (struct job *job = worker->pending; job; job = job->next)
        job->cancelled = true;
    pthread_mutex_unlock(&worker->mutex);
}

struct job *worker_collect(struct worker *worker)
{
    pthread_mutex_lock(&worker->mutex);
    struct job *job = worker->finished;
    if (job) {
        worker->finished = job->next;
        eventfd_read(worker->event_fd, &(eventfd_t){0});
    }
    pthread_mutex_unlock(&worker->mutex);
    return job;
}

int worker_fd(const struct worker *worker)
{
    return worker->event_fd;
}

struct worker *worker_create(bool blocking, struct error *error)
{
    struct worker *worker = calloc(1, sizeof *worker);
    if (!worker) {
        (void)fail_memory(error);
        return NULL;
    }
    worker->blocking = blocking;
    pthread_mutex_init(&worker->mutex, NULL);
    pthread_cond_init(&worker->has_work, NULL);
    worker->event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE);
    if (worker->event_fd >= 0)
        return worker;
    error_set(error, FAULT_SYSTEM, "cannot make an eventfd: %s", strerror(errno));
    free(worker);
    return NULL;
}

void worker_stop(struct worker *worker)
{
    worker_cancel(worker);
    pthread_mutex_lock(&worker->mutex);
    worker->stopping = true;
    pthread_cond_signal(&worker->has_work);
    pthread_mutex_unlock(&worker->mutex);
    if (worker->has_thread)
        pthread_join(worker->thread, NULL);
}

void worker_destroy(struct worker *worker)
{
    close(worker->event_fd);
    free(worker);
}
