#include "media/span_queue.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/monotonic.h"

/* A process is replaced at once. After more failures in a row, the pause grows to this. */
#define MAX_RETRY_SECONDS 10
/* No call waits for a file that has failed this many times in a row. */
#define HOPELESS_FAILURES 2
/* Limits the time that a process which never stops sending can take from one call. */
#define MAX_REPLIES_AT_ONCE (4 * SOUND_SLOTS)

static size_t memory_bytes(const struct span_queue *queue)
{
    return (size_t)queue->job.slot_count * queue->job.slot_bytes;
}

/* The seals keep the process from shrinking the memory, which would make reading it a crash. */
static bool create_memory(struct span_queue *queue, struct error *error)
{
    if ((uint64_t)queue->job.slot_count * queue->job.slot_bytes > PTRDIFF_MAX)
        return fail_memory(error);
    int fd = memfd_create("kmsprite-media", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = MAP_FAILED;
    if (fd >= 0 && ftruncate(fd, memory_bytes(queue)) == 0 &&
        fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0)
        memory = mmap(NULL, memory_bytes(queue), PROT_READ, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED) {
        error_set(error, FAULT_SYSTEM, "cannot share memory with kmsprite-media: %s",
                  strerror(errno));
        if (fd >= 0)
            close(fd);
        return false;
    }
    queue->memory_fd = fd;
    queue->memory = memory;
    return true;
}

static void lend(struct span_queue *queue, unsigned slots)
{
    queue->lent_slots |= slots;
    queue->request.slots |= slots;
    queue->is_request_new = true;
}

static void request_spans_from(struct span_queue *queue, int64_t position)
{
    queue->request.seeks++;
    queue->request.start = queue->received_until = queue->furthest_wanted = position;
    queue->is_request_new = true;
}

static void send_request(struct span_queue *queue)
{
    if (queue->process.is_running && queue->is_request_new &&
        process_send(&queue->process, &queue->request)) {
        queue->request.slots = 0;
        queue->is_request_new = false;
    }
}

/* A new process goes on where the last one stopped, with the slots that it had. */
static bool start_process(struct span_queue *queue, struct error *error)
{
    request_spans_from(queue, max64(queue->received_until, queue->request.wanted));
    lend(queue, queue->lent_slots);
    return process_start(&queue->process, queue->path, &queue->job, queue->memory_fd, error);
}

static void handle_failure(struct span_queue *queue, const struct error *error)
{
    process_stop(&queue->process);
    if (queue->failures == 0)
        log_line(&queue->log, "cannot play \"%s\": %s; trying again", queue->path, error->message);
    queue->retry_ns = monotonic_ns() + queue->failures * NS_PER_SECOND;
    queue->failures = min64(queue->failures + 1, MAX_RETRY_SECONDS);
    queue->job.avoids_hardware |= queue->failures >= HOPELESS_FAILURES;
}

/* A span must bring something new, and may leave out only what the player has passed. */
static bool is_in_order(const struct span_queue *queue, struct span span)
{
    return span.position >= 0 && span.until > span.position && span.until > queue->received_until &&
           span.until <= 2 * LONGEST_TIME &&
           span.position <= max64(queue->received_until, queue->furthest_wanted) &&
           (queue->job.kind != JOB_SOUND || span.until - span.position == SLOT_SAMPLES);
}

static bool accept_reply(struct span_queue *queue, const struct media_reply *reply,
                         struct error *error)
{
    struct span span = reply->span;
    bool is_stale = span.seeks != queue->request.seeks;
    if (reply->kind != REPLY_SPAN || span.slot >= queue->job.slot_count ||
        !(queue->lent_slots & 1U << span.slot) || !(is_stale || is_in_order(queue, span)))
        return fail_system(error, "kmsprite-media gave an invalid answer");
    if (is_stale) {
        lend(queue, 1U << span.slot);
        return true;
    }
    queue->lent_slots &= ~(1U << span.slot);
    queue->ready[queue->ready_count++] = span;
    queue->received_until = span.until;
    queue->failures = 0;
    return true;
}

static void receive_spans(struct span_queue *queue)
{
    for (int i = 0; i < MAX_REPLIES_AT_ONCE && queue->process.is_running; i++) {
        struct media_reply reply;
        struct error error;
        enum receipt receipt =
            process_receive(&queue->process, queue->lent_slots != 0, &reply, &error);
        if (receipt == RECEIVED_NOTHING)
            return;
        if (receipt == RECEIVED_FAULT ||
            (receipt == RECEIVED_REPLY && !accept_reply(queue, &reply, &error)))
            handle_failure(queue, &error);
    }
}

static void take_spans_up_to(struct span_queue *queue, int64_t position)
{
    while (queue->ready_count > 0 && queue->ready[0].position <= position) {
        if (queue->taken++ > 0)
            lend(queue, 1U << queue->current.slot);
        queue->current = queue->ready[0];
        memmove(queue->ready, queue->ready + 1, --queue->ready_count * sizeof *queue->ready);
    }
}

static void seek(struct span_queue *queue, int64_t position)
{
    while (queue->ready_count > 0)
        lend(queue, 1U << queue->ready[--queue->ready_count].slot);
    request_spans_from(queue, position);
}

/* Does what can be done without waiting. */
static bool try_to_reach(struct span_queue *queue, int64_t position, bool waits)
{
    receive_spans(queue);
    int64_t step = position - queue->request.wanted;
    bool is_far = step > queue->far && position >= queue->received_until;
    if (!is_far)
        take_spans_up_to(queue, position);
    bool is_reached = span_contains(queue->current, position);
    if (!is_reached && (is_far || position < queue->received_until))
        seek(queue, position);

    queue->is_request_new |= !is_reached && (step != 0 || waits != queue->request.waits);
    queue->request.wanted = position;
    queue->request.waits = waits;
    queue->furthest_wanted = max64(queue->furthest_wanted, position);

    struct error error;
    if (!queue->process.is_running && monotonic_ns() >= queue->retry_ns &&
        process_has_ended(&queue->process) && !start_process(queue, &error))
        handle_failure(queue, &error);
    send_request(queue);
    return is_reached;
}

bool span_queue_is_failing(const struct span_queue *queue)
{
    return queue->failures >= HOPELESS_FAILURES;
}

bool span_queue_reach(struct span_queue *queue, int64_t position, bool waits, struct cancel cancel)
{
    while (!try_to_reach(queue, position, waits)) {
        struct error error;
        if (!waits || span_queue_is_failing(queue) || !cancel_check(cancel, &error))
            return false;
        /* A process that is stuck in the kernel cannot be killed, and so cannot be replaced. */
        if (!queue->process.is_running && monotonic_ns() > queue->retry_ns + MAX_SILENCE_NS)
            return false;
        process_wait(&queue->process);
    }
    return true;
}

const void *span_queue_data(const struct span_queue *queue)
{
    return queue->memory + (size_t)queue->current.slot * queue->job.slot_bytes;
}

bool span_queue_init(struct span_queue *queue, const struct stream_config *config,
                     struct media_job job, struct error *error)
{
    job.duration = config->info.duration;
    *queue = (struct span_queue){
        .path = strdup(config->path),
        .log = config->log,
        .job = job,
        .far = job.kind == JOB_SOUND ? SAMPLE_RATE : FLICKS_PER_SECOND,
        .lent_slots = (1U << job.slot_count) - 1,
    };
    if (!queue->path)
        return fail_memory(error);
    if (!create_memory(queue, error) || !start_process(queue, error)) {
        span_queue_finish(queue);
        return false;
    }
    send_request(queue);
    return true;
}

void span_queue_finish(struct span_queue *queue)
{
    process_finish(&queue->process);
    if (queue->memory) {
        munmap((void *)queue->memory, memory_bytes(queue));
        close(queue->memory_fd);
    }
    free(queue->path);
}
