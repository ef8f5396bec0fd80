#include "player/loader.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#include "player/worker.h"

struct loader {
    struct worker *worker;
    bool blocking;
};

struct load_job {
    struct job job;
    struct playback_config config;
    struct load_result result;
    char strings[]; /* the request's text and path */
};

struct free_job {
    struct job job;
    struct playback *playback;
};

static bool run_load(struct job *job)
{
    struct load_job *load = (struct load_job *)job;
    load->result.playback = playback_load(&load->config, &load->result.error);
    return true;
}

static bool run_free(struct job *job)
{
    playback_destroy(((struct free_job *)job)->playback);
#ifdef __GLIBC__
    malloc_trim(0); /* glibc otherwise keeps the memory of a large scene */
#endif
    return false;
}

bool loader_submit(struct loader *loader, uint64_t id, const struct playback_config *config)
{
    struct bytes text = config->request.text, included = config->request.included_texts;
    const char *path = config->request.path;
    size_t path_size = path ? strlen(path) + 1 : 0;
    struct load_job *load = calloc(1, sizeof *load + text.size + path_size + included.size);
    if (!load)
        return false;
    load->job.run = run_load;
    load->result.id = id;
    load->config = *config;
    struct scene_request *request = &load->config.request;
    if (text.data)
        request->text.data = memcpy(load->strings, text.data, text.size);
    if (path)
        request->path = memcpy(load->strings + text.size, path, path_size);
    if (included.data)
        request->included_texts.data =
            memcpy(load->strings + text.size + path_size, included.data, included.size);
    if (!loader->blocking)
        request->cancel = job_as_cancel(&load->job);
    worker_submit(loader->worker, &load->job);
    return true;
}

void loader_free(struct loader *loader, struct playback *playback)
{
    struct free_job *job = playback && !loader->blocking ? calloc(1, sizeof *job) : NULL;
    if (!job) {
        playback_destroy(playback);
        return;
    }
    job->job.run = run_free;
    job->playback = playback;
    worker_submit(loader->worker, &job->job);
}

void loader_cancel(struct loader *loader)
{
    worker_cancel(loader->worker);
}

bool loader_collect(struct loader *loader, struct load_result *result)
{
    struct load_job *load = (struct load_job *)worker_collect(loader->worker);
    if (!load)
        return false;
    *result = load->result;
    free(load);
    return true;
}

int loader_fd(const struct loader *loader)
{
    return worker_fd(loader->worker);
}

struct loader *loader_create(bool blocking, struct error *error)
{
    struct loader *loader = malloc(sizeof *loader);
    if (!loader) {
        (void)fail_memory(error);
        return NULL;
    }
    *loader = (struct loader){worker_create(blocking, error), blocking};
    if (loader->worker)
        return loader;
    free(loader);
    return NULL;
}

void loader_destroy(struct loader *loader)
{
    if (!loader)
        return;
    worker_stop(loader->worker);
    for (struct load_result result; loader_collect(loader, &result);)
        playback_destroy(result.playback);
    worker_destroy(loader->worker);
    free(loader);
}
