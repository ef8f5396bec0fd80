#include "cli/scene_queue.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

void scene_queue_finish(struct scene_queue *queue)
{
    free(queue->paths.items);
    json_decref(queue->files);
    arena_finish(&queue->arena);
}

/* *is_new tells whether no earlier path led to the same file. False if memory ran out. */
static bool remember_file(struct scene_queue *queue, const char *path, bool *is_new)
{
    struct stat status;
    *is_new = true;
    if (stat(path, &status) != 0)
        return true;
    char key[48];
    snprintf(key, sizeof key, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    if (!queue->files)
        queue->files = json_object();
    *is_new = !json_object_get(queue->files, key);
    return json_object_set_new(queue->files, key, json_null()) == 0;
}

bool scene_queue_add_link(void *context, const char *link, struct error *error)
{
    struct scene_queue *queue = context;
    char path[PATH_MAX];
    path_normalize(link, path);
    struct bytes start;
    if (!file_read_start(path, 0, &start, error))
        return false;
    bytes_free(&start);
    bool is_new;
    if (!remember_file(queue, path, &is_new))
        return fail_memory(error);
    if (!is_new)
        return true;
    const char *copy = arena_strndup(&queue->arena, path, strlen(path));
    return (copy && array_push(&queue->paths, copy)) || fail_memory(error);
}

bool scene_queue_add(struct scene_queue *queue, const char *path, struct error *error)
{
    bool is_new;
    return (remember_file(queue, path, &is_new) && array_push(&queue->paths, path)) ||
           fail_memory(error);
}
