#include "player/state_store.h"

#include <poll.h>
#include <stdlib.h>

#include "base/flicks.h"
#include "player/state_file.h"
#include "player/worker.h"

/* How often a write in progress is checked for its end. */
#define WRITE_CHECK_INTERVAL_NS (250 * NS_PER_MS)

struct write_job {
    struct job job;
    struct state_file *file;
    json_t *values; /* a copy that nobody changes; NULL if there is no write in progress */
    bool done;
    struct error error;
};

struct state_store {
    struct state_file file;
    struct log log;
    struct worker *worker;
    struct write_job write;
    json_t *values;
    json_t *written;  /* what the file holds, or NULL after a write that failed */
    bool has_changed; /* `values` may differ from `written` */
    int64_t next_write_ns;
};

static bool run_write_job(struct job *job)
{
    struct write_job *write = (struct write_job *)job;
    write->done = state_file_write(write->file, write->values, &write->error);
    return true;
}

/* json_copy() would leave out a value for which there is no memory. */
static json_t *copy_values(json_t *values)
{
    json_t *copy = json_object();
    if (json_object_update(copy, values) == 0)
        return copy;
    json_decref(copy);
    return NULL;
}

struct state_store *state_store_open(const char *path, struct log log, struct error *error)
{
    struct state_store *store = calloc(1, sizeof *store);
    if (!store) {
        (void)fail_memory(error);
        return NULL;
    }
    store->log = log;
    store->write = (struct write_job){.job.run = run_write_job, .file = &store->file};
    if (state_file_open(&store->file, path, error) &&
        (store->values = state_file_read(&store->file, &log, error)) &&
        ((store->written = copy_values(store->values)) || fail_memory(error)) &&
        (store->worker = worker_create(false, error)))
        return store;
    state_store_close(store);
    return NULL;
}

void state_store_close(struct state_store *store)
{
    if (!store)
        return;
    if (store->worker) {
        worker_stop(store->worker);
        worker_collect(store->worker);
        worker_destroy(store->worker);
    }
    json_decref(store->write.values);
    json_decref(store->written);
    json_decref(store->values);
    state_file_close(&store->file);
    free(store);
}

bool state_store_get(const struct state_store *store, const char *name, const char **text)
{
    return state_values_get(store->values, name, text);
}

bool state_store_set(struct state_store *store, const char *name, const char *text)
{
    store->has_changed = true;
    return state_values_set(store->values, name, text);
}

static bool needs_write(struct state_store *store)
{
    store->has_changed = store->has_changed && !json_equal(store->values, store->written);
    return store->has_changed;
}

static void end_write(struct state_store *store)
{
    struct write_job *write = &store->write;
    json_decref(store->written);
    store->written = write->done ? write->values : NULL;
    if (!write->done) {
        json_decref(write->values);
        store->has_changed = true;
    }
    write->values = NULL;
}

static void collect_write(struct state_store *store)
{
    if (!worker_collect(store->worker))
        return;
    const struct write_job *write = &store->write;
    if (!write->done && store->written)
        log_line(&store->log, "%s; trying again every %d s", write->error.message,
                 (int)(STATE_WRITE_INTERVAL_NS / NS_PER_SECOND));
    else if (write->done && !store->written)
        log_line(&store->log, "the state file \"%s\" is up to date again", store->file.path);
    end_write(store);
}

static void start_write(struct state_store *store, int64_t now_ns)
{
    store->next_write_ns = now_ns + STATE_WRITE_INTERVAL_NS;
    store->write.values = copy_values(store->values);
    if (!store->write.values)
        return;
    store->has_changed = false;
    worker_submit(store->worker, &store->write.job);
}

int64_t state_store_dispatch(struct state_store *store, int64_t now_ns)
{
    if (store->write.values)
        collect_write(store);
    if (!store->write.values && now_ns >= store->next_write_ns && needs_write(store))
        start_write(store, now_ns);
    if (store->write.values)
        return now_ns + WRITE_CHECK_INTERVAL_NS;
    return store->has_changed ? store->next_write_ns : NEVER;
}

bool state_store_flush(struct state_store *store, struct error *error)
{
    struct write_job *write = &store->write;
    while (write->values) {
        poll(&(struct pollfd){.fd = worker_fd(store->worker), .events = POLLIN}, 1, -1);
        collect_write(store);
    }
    if (!needs_write(store))
        return true;
    if (!(write->values = copy_values(store->values)))
        return fail_memory(error);
    write->done = state_file_write(&store->file, write->values, error);
    end_write(store);
    return write->done;
}
