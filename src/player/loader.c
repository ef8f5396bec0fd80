#include "player/loader.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/thread.h"

/* The worker's nice value. On a single core, drawing frames comes first. */
#define WORKER_NICE 15

struct job {
    struct job *next;
    bool is_load; /* otherwise it frees result.playback */
    atomic_bool cancelled;
    struct playback_config config;
    struct load_result result;
    char strings[]; /* the request's text and path */
};

struct loader {
    int event_fd;
    bool blocking, has_thread;
    pthread_t thread;

    pthread_mutex_t mutex; /* guards the members below */
    pthread_cond_t has_work;
    struct job *pending; /* oldest first; a job stays here while it runs */
    struct job *finished;
    bool stopping;
};

static void append(struct job **list, struct job *job)
{
    while (*list)
        list = &(*list)->next;
    job->next = NULL;
    *list = job;
}

/* Called with the mutex locked, which it unlocks while the job runs. */
static void run_oldest_job(struct loader *loader)
{
    struct job *job = loader->pending;
    pthread_mutex_unlock(&loader->mutex);
    if (job->is_load)
        job->result.playback = playback_load(&job->config, &job->result.error);
    else
        playback_destroy(job->result.playback);
    pthread_mutex_lock(&loader->mutex);

    loader->pending = job->next;
    if (job->is_load) {
        append(&loader->finished, job);
        eventfd_write(loader->event_fd, 1);
    } else {
        free(job);
    }
}

/* glibc otherwise keeps the memory of a large scene after it has been freed. */
static void return_free_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void *run_worker(void *context)
{
    struct loader *loader = context;
    setpriority(PRIO_PROCESS, gettid(), WORKER_NICE);
    pthread_mutex_lock(&loader->mutex);
    while (loader->pending || !loader->stopping) {
        if (!loader->pending) {
            pthread_cond_wait(&loader->has_work, &loader->mutex);
            continue;
        }
        run_oldest_job(loader);
        pthread_mutex_unlock(&loader->mutex);
        return_free_memory();
        pthread_mutex_lock(&loader->mutex);
    }
    pthread_mutex_unlock(&loader->mutex);
    return NULL;
}

static bool is_cancelled(void *context)
{
    struct job *job = context;
    return job->cancelled;
}

/* The thread starts with the first job. If it cannot, the job runs here. */
static void submit(struct loader *loader, struct job *job)
{
    if (!loader->blocking && !loader->has_thread)
        loader->has_thread = thread_start(&loader->thread, run_worker, loader);
    if (loader->has_thread)
        job->config.request.cancel = (struct cancel){is_cancelled, job};

    pthread_mutex_lock(&loader->mutex);
    append(&loader->pending, job);
    if (loader->has_thread)
        pthread_cond_signal(&loader->has_work);
    else
        run_oldest_job(loader);
    pthread_mutex_unlock(&loader->mutex);
}

bool loader_submit(struct loader *loader, uint64_t id, const struct playback_config *config)
{
    struct bytes text = config->request.text;
    const char *path = config->request.path;
    size_t path_size = path ? strlen(path) + 1 : 0;
    struct job *job = calloc(1, sizeof *job + text.size + path_size);
    if (!job)
        return false;
    job->is_load = true;
    job->result.id = id;
    job->config = *config;
    if (text.data)
        job->config.request.text.data = memcpy(job->strings, text.data, text.size);
    if (path)
        job->config.request.path = memcpy(job->strings + text.size, path, path_size);
    submit(loader, job);
    return true;
}

void loader_free(struct loader *loader, struct playback *playback)
{
    struct job *job = playback ? calloc(1, sizeof *job) : NULL;
    if (!job) {
        playback_destroy(playback);
        return;
    }
    job->result.playback = playback;
    submit(loader, job);
}

void loader_cancel(struct loader *loader)
{
    pthread_mutex_lock(&loader->mutex);
    for (struct job *job = loader->pending; job; job = job->next)
        job->cancelled = true;
    pthread_mutex_unlock(&loader->mutex);
}

bool loader_collect(struct loader *loader, struct load_result *result)
{
    pthread_mutex_lock(&loader->mutex);
    struct job *job = loader->finished;
    if (job) {
        loader->finished = job->next;
        eventfd_read(loader->event_fd, &(eventfd_t){0});
    }
    pthread_mutex_unlock(&loader->mutex);
    if (!job)
        return false;
    *result = job->result;
    free(job);
    return true;
}

int loader_fd(const struct loader *loader)
{
    return loader->event_fd;
}

struct loader *loader_create(bool blocking, struct error *error)
{
    struct loader *loader = malloc(sizeof *loader);
    if (!loader) {
        (void)fail_memory(error);
        return NULL;
    }
    *loader = (struct loader){
        .event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE),
        .blocking = blocking,
    };
    pthread_mutex_init(&loader->mutex, NULL);
    pthread_cond_init(&loader->has_work, NULL);
    if (loader->event_fd >= 0)
        return loader;
    error_set(error, FAULT_SYSTEM, "cannot make an eventfd: %s", strerror(errno));
    free(loader);
    return NULL;
}

void loader_destroy(struct loader *loader)
{
    if (!loader)
        return;
    loader_cancel(loader);
    pthread_mutex_lock(&loader->mutex);
    loader->stopping = true;
    pthread_cond_signal(&loader->has_work);
    pthread_mutex_unlock(&loader->mutex);
    if (loader->has_thread)
        pthread_join(loader->thread, NULL);

    for (struct load_result result; loader_collect(loader, &result);)
        playback_destroy(result.playback);
    close(loader->event_fd);
    free(loader);
}
