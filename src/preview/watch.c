#include "preview/watch.h"

#include <stdlib.h>
#include <string.h>

static struct stat status_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

void watch_note(void *context, const char *path, bool is_watched)
{
    struct watch *watch = context;
    for (size_t i = 0; i < watch->files.count; i++) {
        if (strcmp(watch->files.items[i].path, path) == 0) {
            watch->files.items[i].is_left_to_player &= is_watched;
            return;
        }
    }
    struct watched_file file = {arena_strndup(&watch->arena, path, strlen(path)), status_of(path),
                                is_watched};
    if (file.path)
        (void)array_push(&watch->files, file);
}

/* Editors save by writing in place or by renaming. Both change st_ctim. */
bool watch_has_changed(const struct watch *watch)
{
    for (size_t i = 0; i < watch->files.count; i++) {
        if (watch->files.items[i].is_left_to_player && !watch->scene_is_broken)
            continue;
        const struct stat *then = &watch->files.items[i].status;
        const struct stat now = status_of(watch->files.items[i].path);
        if (now.st_ino != then->st_ino || now.st_size != then->st_size ||
            now.st_ctim.tv_sec != then->st_ctim.tv_sec ||
            now.st_ctim.tv_nsec != then->st_ctim.tv_nsec)
            return true;
    }
    return false;
}

void watch_finish(struct watch *watch)
{
    free(watch->files.items);
    arena_finish(&watch->arena);
    *watch = (struct watch){0};
}
