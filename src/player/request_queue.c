#include "player/request_queue.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static void clear(struct load_request *request)
{
    free(request->path);
    *request = (struct load_request){0};
}

static void remove_waiting(struct request_queue *queue, size_t index)
{
    struct load_request *items = queue->waiting.items;
    memmove(&items[index], &items[index + 1], (--queue->waiting.count - index) * sizeof *items);
}

/* A waiting reload stays, since it stands for an edit of the file. */
static void drop_user_choices(struct request_queue *queue)
{
    for (size_t i = queue->waiting.count; i-- > 0;) {
        if (queue->waiting.items[i].origin == ORIGIN_USER && queue->waiting.items[i].path) {
            clear(&queue->waiting.items[i]);
            remove_waiting(queue, i);
        }
    }
}

/* A reload is not merged with one that has started, since the file may have changed since. */
static struct load_request *find_repeat(struct request_queue *queue, const char *path)
{
    size_t count = queue->waiting.count;
    struct load_request *latest = count > 0 ? &queue->waiting.items[count - 1] : &queue->loading;
    bool repeats =
        path ? latest->path && paths_are_same_file(path, latest->path) : count > 0 && !latest->path;
    return repeats ? latest : NULL;
}

uint64_t request_queue_push(struct request_queue *queue, const char *path,
                            enum request_origin origin)
{
    if (origin == ORIGIN_SCENE && !path && queue->from_scene.id)
        return queue->from_scene.id; /* a reload does not undo a change of scene */
    if (origin == ORIGIN_USER && path)
        drop_user_choices(queue);
    struct load_request *repeat = origin == ORIGIN_SCENE ? NULL : find_repeat(queue, path);
    if (repeat) {
        repeat->origin = origin > repeat->origin ? origin : repeat->origin;
        return repeat->id;
    }

    struct load_request request = {++queue->last_id, origin, path ? strdup(path) : NULL};
    if (path && !request.path)
        return 0;
    if (origin == ORIGIN_SCENE) {
        clear(&queue->from_scene);
        queue->from_scene = request;
    } else if (!array_push(&queue->waiting, request)) {
        clear(&request);
    }
    return request.id;
}

uint64_t request_queue_append(struct request_queue *queue, const char *path)
{
    struct load_request request = {++queue->last_id, ORIGIN_CLIENT, strdup(path)};
    if (!request.path || !array_push(&queue->waiting, request))
        clear(&request);
    return request.id;
}

void request_queue_withdraw(struct request_queue *queue)
{
    clear(&queue->from_scene);
}

bool request_queue_can_start(const struct request_queue *queue)
{
    return !queue->loading.id && (queue->waiting.count > 0 || queue->from_scene.id);
}

const struct load_request *request_queue_start(struct request_queue *queue)
{
    if (!request_queue_can_start(queue))
        return NULL;
    /* A reload does not undo a change of scene, so it lets one go first. */
    if (queue->waiting.count > 0 && (queue->waiting.items[0].path || !queue->from_scene.path)) {
        queue->loading = queue->waiting.items[0];
        remove_waiting(queue, 0);
    } else {
        queue->loading = queue->from_scene;
        queue->from_scene = (struct load_request){0};
    }
    return &queue->loading;
}

void request_queue_end(struct request_queue *queue, bool replaced_scene)
{
    clear(&queue->loading);
    if (replaced_scene)
        clear(&queue->from_scene);
}

void request_queue_clear(struct request_queue *queue)
{
    request_queue_end(queue, true);
    for (size_t i = 0; i < queue->waiting.count; i++)
        clear(&queue->waiting.items[i]);
    free(queue->waiting.items);
    *queue = (struct request_queue){.last_id = queue->last_id};
}
