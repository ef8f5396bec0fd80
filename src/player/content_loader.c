#include "player/content_loader.h"

#include <poll.h>
#include <stdlib.h>

#include "base/monotonic.h"
#include "player/image_watcher.h"
#include "player/poll_set.h"
#include "player/worker.h"
#include "scene/actions.h"

/* While it waits for a job, the loader checks this often whether it is cancelled. */
#define CANCEL_CHECK_INTERVAL_NS (10 * NS_PER_MS)

/* A queue makes one batch at a time. Requests that come meanwhile wait in their slots. */
struct queue {
    struct job job;
    struct scene *scene;
    struct content_batch batch;
    struct worker *worker; /* NULL until the first job */
    bool is_busy;
    bool is_late; /* a frame has been drawn while it made its batch */
};

struct parse_job {
    struct job job;
    struct scene *scene;
    enum parse_state state;
    char *text;
    bool is_valid;
    struct action action;
    struct error error;
};

struct content_loader {
    struct content_loader_config config;
    struct scene *scene;
    struct world *world;
    struct queue queues[QUEUE_COUNT];
    struct parse_job parse;
    struct image_watcher watcher;
    bool has_had_frame;
};

static bool run_batch(struct job *job)
{
    struct queue *queue = (struct queue *)job;
    content_batch_make(&queue->batch, queue->scene, job_as_cancel(job));
    return true;
}

static bool run_parse(struct job *job)
{
    struct parse_job *parse = (struct parse_job *)job;
    parse->scene->budget.cancel = job_as_cancel(job);
    parse->is_valid =
        action_parse(parse->scene, parse->text, FROM_CALLER, &parse->action, &parse->error);
    parse->scene->budget.cancel = (struct cancel){0};
    return true;
}

static bool open_worker(struct content_loader *loader, struct queue *queue, struct error *error)
{
    if (queue->worker)
        return true;
    struct worker *worker = worker_create(false, error);
    if (worker && !poll_set_add(loader->config.poll_fd, worker_fd(worker), error))
        worker_destroy(worker);
    else
        queue->worker = worker;
    return queue->worker;
}

/* If there can be no worker, the batch is made here. Requests that lack memory stay pending. */
static void start_batch(struct content_loader *loader, struct queue *queue,
                        enum content_choice choice)
{
    if (queue->is_busy)
        return;
    if (queue->batch.queue == QUEUE_FILE)
        image_watcher_follow_requests(&loader->watcher);
    (void)content_batch_take(&queue->batch, loader->world, choice);
    if (queue->batch.items.count == 0 && !queue->batch.retired)
        return;
    queue->is_busy = open_worker(loader, queue, &(struct error){0});
    if (queue->is_busy) {
        worker_submit(queue->worker, &queue->job);
    } else {
        content_batch_make(&queue->batch, loader->scene, loader->config.cancel);
        content_batch_deliver(&queue->batch, loader->world);
    }
}

static void start_batches(struct content_loader *loader, enum content_choice choice)
{
    for (int i = 0; i < QUEUE_COUNT; i++)
        start_batch(loader, &loader->queues[i], choice);
}

/* True if it delivered a batch. */
static bool collect(struct content_loader *loader, struct queue *queue)
{
    bool delivered = false;
    for (struct job *job; queue->worker && (job = worker_collect(queue->worker));) {
        if (job == &loader->parse.job) {
            loader->parse.state = PARSE_DONE;
        } else {
            if (queue->batch.queue == QUEUE_FILE)
                image_watcher_drop_partial_reads(&loader->watcher);
            delivered |= queue->batch.items.count > 0;
            content_batch_deliver(&queue->batch, loader->world);
            queue->is_busy = queue->is_late = false;
        }
    }
    return delivered;
}

/* Waits a while for a job of the queue, and collects it. False once the deadline has passed. */
static bool wait_for_job(struct content_loader *loader, struct queue *queue, int64_t deadline_ns)
{
    int64_t wait_ns = min64(deadline_ns - monotonic_ns(), CANCEL_CHECK_INTERVAL_NS);
    if (wait_ns <= 0)
        return false;
    ppoll(&(struct pollfd){.fd = worker_fd(queue->worker), .events = POLLIN}, 1,
          &(struct timespec){.tv_nsec = wait_ns}, NULL);
    collect(loader, queue);
    return true;
}

/* False if the deadline passed or the loader was cancelled first. */
static bool wait_for_batch(struct content_loader *loader, struct queue *queue, int64_t deadline_ns)
{
    struct error error;
    while (queue->is_busy && cancel_check(loader->config.cancel, &error) &&
           wait_for_job(loader, queue, deadline_ns))
        continue;
    return !queue->is_busy;
}

bool content_loader_wait_for_fonts(struct content_loader *loader)
{
    struct queue *texts = &loader->queues[QUEUE_TEXT];
    bool was_busy = texts->is_busy;
    while (texts->is_busy || loader->parse.state == PARSE_RUNNING)
        wait_for_job(loader, texts, NEVER);
    return was_busy;
}

static void make_here(struct content_loader *loader, enum content_choice choice)
{
    if (world_content_slots(loader->world)->first)
        content_loader_wait_for_fonts(loader);
    (void)content_make_pending(loader->scene, loader->world, choice, loader->config.cancel);
}

static bool has_urgent_file(const struct content_slots *slots)
{
    for (const struct content_slot *slot = slots->first; slot; slot = slot->next)
        if (slot->is_urgent && slot->maker->queue == QUEUE_FILE)
            return true;
    return false;
}

void content_loader_start_urgent(struct content_loader *loader)
{
    struct content_slots *slots = world_content_slots(loader->world);
    if (slots->urgent_count == 0)
        return;
    /* An older answer must not arrive after the one that is made here. */
    if (loader->config.keeps_time && has_urgent_file(slots))
        wait_for_batch(loader, &loader->queues[QUEUE_FILE], NEVER);
    if (loader->config.blocking || loader->config.keeps_time)
        make_here(loader, CONTENT_URGENT);
    else
        start_batches(loader, CONTENT_URGENT);
}

bool content_loader_dispatch(struct content_loader *loader)
{
    bool delivered = false;
    for (int i = 0; i < QUEUE_COUNT; i++)
        delivered |= collect(loader, &loader->queues[i]);
    if (loader->has_had_frame) /* which would wait for the file to be read again */
        image_watcher_take_changes(&loader->watcher);
    content_loader_start_urgent(loader);
    if (!loader->config.blocking) /* files wait for no frame once their queue is free */
        start_batch(loader, &loader->queues[QUEUE_FILE], CONTENT_ALL);
    return delivered;
}

void content_loader_prepare_frame(struct content_loader *loader, int64_t deadline_ns)
{
    struct queue *texts = &loader->queues[QUEUE_TEXT], *files = &loader->queues[QUEUE_FILE];
    bool is_first = !loader->has_had_frame;
    if (is_first)
        deadline_ns = NEVER;
    loader->has_had_frame = true;
    if (loader->config.blocking) {
        make_here(loader, CONTENT_ALL);
        image_watcher_follow_requests(&loader->watcher);
        return;
    }
    collect(loader, texts);
    collect(loader, files);
    for (;;) {
        world_update(loader->world);
        start_batches(loader, CONTENT_ALL);
        struct queue *awaited = is_first && !texts->is_busy ? files : texts;
        /* Texts that have missed one frame are slow, and waiting would only delay the next. */
        if (!awaited->is_busy || (awaited->is_late && deadline_ns != NEVER) ||
            !wait_for_batch(loader, awaited, deadline_ns))
            break;
    }
    texts->is_late = texts->is_busy;
}

void content_loader_start_over(struct content_loader *loader)
{
    loader->has_had_frame = false;
}

bool content_loader_is_busy(const struct content_loader *loader)
{
    return loader->queues[QUEUE_TEXT].is_busy || loader->queues[QUEUE_FILE].is_busy;
}

bool content_loader_start_parse(struct content_loader *loader, const char *text,
                                struct error *error)
{
    struct queue *texts = &loader->queues[QUEUE_TEXT];
    if (!open_worker(loader, texts, error))
        return false;
    char *copy = strdup(text);
    if (!copy)
        return fail_memory(error);
    loader->parse = (struct parse_job){
        .job.run = run_parse, .scene = loader->scene, .state = PARSE_RUNNING, .text = copy};
    worker_submit(texts->worker, &loader->parse.job);
    return true;
}

enum parse_state content_loader_parse_state(const struct content_loader *loader)
{
    return loader->parse.state;
}

bool content_loader_take_action(struct content_loader *loader, struct action *action,
                                struct error *error)
{
    struct parse_job *parse = &loader->parse;
    bool is_valid = parse->is_valid;
    *action = parse->action;
    *error = parse->error;
    free(parse->text);
    *parse = (struct parse_job){0};
    return is_valid;
}

struct content_loader *content_loader_create(struct scene *scene, struct world *world,
                                             const struct content_loader_config *config)
{
    struct content_loader *loader = malloc(sizeof *loader);
    if (!loader)
        return NULL;
    *loader = (struct content_loader){.config = *config,
                                      .scene = scene,
                                      .world = world,
                                      .watcher = {.files = config->files, .world = world}};
    world_content_slots(world)->can_be_late = !config->blocking && !config->keeps_time;
    for (int i = 0; i < QUEUE_COUNT; i++)
        loader->queues[i] = (struct queue){.job.run = run_batch, .scene = scene, .batch.queue = i};
    return loader;
}

void content_loader_cancel(struct content_loader *loader)
{
    image_watcher_finish(&loader->watcher);
    for (int i = 0; i < QUEUE_COUNT; i++) {
        struct worker *worker = loader->queues[i].worker;
        if (worker) {
            worker_cancel(worker);
            poll_set_remove(loader->config.poll_fd, worker_fd(worker));
        }
    }
}

void content_loader_destroy(struct content_loader *loader)
{
    if (!loader)
        return;
    for (int i = 0; i < QUEUE_COUNT; i++) {
        struct queue *queue = &loader->queues[i];
        if (queue->worker) {
            worker_stop(queue->worker);
            while (worker_collect(queue->worker))
                continue;
            worker_destroy(queue->worker);
        }
        content_batch_finish(&queue->batch);
    }
    image_watcher_finish(&loader->watcher);
    action_release(&loader->parse.action);
    free(loader->parse.text);
    free(loader);
}
