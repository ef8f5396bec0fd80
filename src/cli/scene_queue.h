/* Scene files to visit: those that are added, then each one that they link to, once. */
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/error.h"

/* All zeros is an empty queue. */
struct scene_queue {
    ARRAY(const char *) paths;
    json_t *files; /* a hash set of their "DEVICE:INODE" */
    struct arena arena;
};

void scene_queue_finish(struct scene_queue *queue);

/* Borrows the path, and adds it also if its file is there already. */
bool scene_queue_add(struct scene_queue *queue, const char *path, struct error *error);

/* A `follow_link` for struct scene_request. It fails for a file that cannot be read. */
bool scene_queue_add_link(void *context, const char *link, struct error *error);
