#include "player/data_watcher.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "data/data_file.h"
#include "engine/data_provider.h"
#include "player/file_watcher.h"
#include "player/poll_set.h"
#include "player/worker.h"

/* One for each path and header row, however many sections name them. */
struct watched_file {
    struct watched_file *next;
    struct file_watch *watch;
    struct data_tree *tree; /* the last good content, or NULL */
    uint64_t file_hash;     /* of the bytes that gave `tree` */
    struct read_job *job;   /* in progress, or NULL */
    bool is_broken;         /* the log has been told */
    int header;
    char path[];
};

/* It shares no memory with a scene, so the scene may be replaced while it runs. */
struct read_job {
    struct job job;
    struct watched_file *file; /* not for the worker; NULL once the result is not wanted */
    struct budget budget;      /* has the room that the scene's had */
    bool has_file_hash;
    uint64_t file_hash;     /* of the last good bytes, and then of those that were read */
    struct data_tree *tree; /* NULL after an error, or if the bytes are the same */
    struct error error;
    int header;
    char path[];
};

struct unref_job {
    struct job job;
    struct data_tree *tree;
};

struct data_watcher {
    struct log log;
    struct file_watcher *file_watcher;
    struct worker *worker;
    struct playback *playback;
    struct watched_file *files;
};

/* On the worker thread */

static bool run_read(struct job *job)
{
    struct read_job *read = (struct read_job *)job;
    struct bytes bytes;
    if (!data_file_read(read->path, &bytes, &read->budget, &read->error))
        return true;
    uint64_t file_hash = hash_bytes(0, bytes.data, bytes.size);
    if ((read->has_file_hash && file_hash == read->file_hash) ||
        (read->tree =
             data_file_parse(read->path, bytes, read->header, &read->budget, &read->error)))
        read->error.fault = FAULT_NONE;
    read->file_hash = file_hash;
    budget_release_file(&read->budget, &bytes);
    return true;
}

static bool run_unref(struct job *job)
{
    data_tree_unref(((struct unref_job *)job)->tree);
    return false;
}

/* Content */

/* Freeing a large tree takes milliseconds, so the worker drops the last reference. */
static void release_tree(struct data_watcher *watcher, struct data_tree *tree)
{
    struct unref_job *job = tree && tree->references == 1 ? calloc(1, sizeof *job) : NULL;
    if (!job) {
        data_tree_unref(tree);
        return;
    }
    *job = (struct unref_job){.job.run = run_unref, .tree = tree};
    worker_submit(watcher->worker, &job->job);
}

static bool is_file_of(const struct watched_file *file, const struct data_source *source)
{
    return file->header == source->header && strcmp(file->path, source->path) == 0;
}

/* Gives the file's content to a section, unless that has the same. */
static void update_source(struct data_watcher *watcher, struct data_source *source,
                          const struct watched_file *file)
{
    struct data_tree *old = source->tree;
    if (old && old->hash == file->tree->hash)
        return;
    struct budget *budget = &playback_scene(watcher->playback)->budget;
    budget->used_bytes += file->tree->bytes;
    source->tree = data_tree_ref(file->tree);
    data_provider_set(playback_world(watcher->playback), source->provider, &source->tree->root);
    budget_release(budget, old ? old->bytes : 0);
    release_tree(watcher, old);
}

/* Takes over the reference. */
static void keep_tree(struct data_watcher *watcher, struct watched_file *file,
                      struct data_tree *tree)
{
    release_tree(watcher, file->tree);
    file->tree = tree;
}

static void report_broken(struct data_watcher *watcher, struct watched_file *file,
                          const struct error *error)
{
    if (!file->is_broken)
        log_line(&watcher->log, "%s; %s", error->message,
                 file->tree ? "the last good data stays" : "the data is empty until then");
    file->is_broken = true;
}

/* Reads */

static void start_read(struct data_watcher *watcher, struct watched_file *file)
{
    size_t path_size = strlen(file->path) + 1;
    struct read_job *read = calloc(1, sizeof *read + path_size);
    if (!read) {
        struct error error;
        (void)fail_memory(&error);
        error_locate(&error, "%s", file->path);
        report_broken(watcher, file, &error);
        return;
    }
    const struct budget *budget = &playback_scene(watcher->playback)->budget;
    read->job.run = run_read;
    read->file = file;
    read->budget.limit_bytes = budget->limit_bytes;
    read->budget.used_bytes = budget->used_bytes;
    read->budget.cancel = job_as_cancel(&read->job);
    read->has_file_hash = file->tree != NULL;
    read->file_hash = file->file_hash;
    read->header = file->header;
    memcpy(read->path, file->path, path_size);
    file->job = read;
    worker_submit(watcher->worker, &read->job);
}

static void start_reads(struct data_watcher *watcher)
{
    for (struct watched_file *file = watcher->files; file; file = file->next)
        if (!file->job && file_watch_take_change(file->watch))
            start_read(watcher, file);
}

/* True if the playback has new content. */
static bool end_read(struct data_watcher *watcher, struct read_job *read)
{
    struct watched_file *file = read->file;
    file->job = NULL;
    if (file_watch_was_written(file->watch))
        return false;
    if (read->error.fault != FAULT_NONE) {
        report_broken(watcher, file, &read->error);
        return false;
    }
    file->is_broken = false;
    file->file_hash = read->file_hash;
    if (!read->tree || (file->tree && file->tree->hash == read->tree->hash))
        return false;
    keep_tree(watcher, file, data_tree_ref(read->tree));
    struct data_source *source = playback_scene(watcher->playback)->data_sources;
    for (; source; source = source->next)
        if (is_file_of(file, source))
            update_source(watcher, source, file);
    return true;
}

/* Also starts the reads that had to wait for those. */
static bool collect_reads(struct data_watcher *watcher)
{
    bool has_changed = false;
    for (struct read_job *read; (read = (struct read_job *)worker_collect(watcher->worker));) {
        has_changed |= read->file && end_read(watcher, read);
        release_tree(watcher, read->tree);
        free(read);
    }
    start_reads(watcher);
    return has_changed;
}

bool data_watcher_dispatch(struct data_watcher *watcher)
{
    file_watcher_dispatch(watcher->file_watcher);
    bool has_changed = collect_reads(watcher);
    /* A blocking worker has already finished the reads that were just started. */
    return collect_reads(watcher) || has_changed;
}

bool data_watcher_is_reading(const struct data_watcher *watcher)
{
    for (const struct watched_file *file = watcher->files; file; file = file->next)
        if (file->job)
            return true;
    return false;
}

/* The set of files */

/* The link to the source's file, or the last link of the list. */
static struct watched_file **find_file(struct watched_file **link, const struct data_source *source)
{
    while (*link && !is_file_of(*link, source))
        link = &(*link)->next;
    return link;
}

static struct watched_file *create_file(struct data_watcher *watcher,
                                        const struct data_source *source)
{
    const char *path = source->path;
    size_t path_size = strlen(path) + 1;
    struct watched_file *file = calloc(1, sizeof *file + path_size);
    if (!file || !(file->watch = file_watch_create(watcher->file_watcher, path))) {
        log_line(&watcher->log, "cannot watch \"%s\" for changes: out of memory", path);
        free(file);
        return NULL;
    }
    file->header = source->header;
    memcpy(file->path, path, path_size);
    return file;
}

/* Removes the source's file from the list, or makes a new one. NULL if memory ran out. */
static struct watched_file *take_file(struct data_watcher *watcher, struct watched_file **list,
                                      const struct data_source *source)
{
    struct watched_file **link = find_file(list, source), *file = *link;
    if (!file)
        return create_file(watcher, source);
    *link = file->next;
    file->next = NULL;
    file_watch_renew(file->watch);
    return file;
}

static void destroy_files(struct data_watcher *watcher, struct watched_file *files)
{
    while (files) {
        struct watched_file *file = files;
        files = file->next;
        if (file->job) {
            file->job->file = NULL;
            file->job->job.cancelled = true;
        }
        file_watch_destroy(file->watch);
        release_tree(watcher, file->tree);
        free(file);
    }
}

void data_watcher_follow(struct data_watcher *watcher, struct playback *playback)
{
    struct watched_file *old_files = watcher->files;
    watcher->files = NULL;
    watcher->playback = playback;
    struct data_source *source = playback_scene(playback)->data_sources;
    for (; source; source = source->next) {
        struct watched_file **link = find_file(&watcher->files, source);
        if (!*link && !(*link = take_file(watcher, &old_files, source)))
            continue;
        struct watched_file *file = *link;
        if (!file->tree)
            file->file_hash = source->file_hash;
        else
            update_source(watcher, source, file);
        keep_tree(watcher, file, data_tree_ref(source->tree));
    }
    destroy_files(watcher, old_files);
    start_reads(watcher);
}

/* Lifetime */

struct data_watcher *data_watcher_create(bool blocking, int poll_fd, struct log log,
                                         struct error *error)
{
    struct data_watcher *watcher = malloc(sizeof *watcher);
    if (!watcher) {
        (void)fail_memory(error);
        return NULL;
    }
    *watcher = (struct data_watcher){.log = log};
    if ((watcher->file_watcher = file_watcher_create(poll_fd, log, error)) &&
        (watcher->worker = worker_create(blocking, error)) &&
        poll_set_add(poll_fd, worker_fd(watcher->worker), error))
        return watcher;
    data_watcher_destroy(watcher);
    return NULL;
}

void data_watcher_destroy(struct data_watcher *watcher)
{
    if (!watcher)
        return;
    destroy_files(watcher, watcher->files);
    if (watcher->worker) {
        worker_stop(watcher->worker);
        for (struct job *job; (job = worker_collect(watcher->worker)); free(job))
            data_tree_unref(((struct read_job *)job)->tree);
        worker_destroy(watcher->worker);
    }
    file_watcher_destroy(watcher->file_watcher);
    free(watcher);
}
