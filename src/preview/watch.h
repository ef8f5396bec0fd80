/* Detects changes to the files that a scene was loaded from. */
#pragma once

#include <sys/stat.h>

#include "base/arena.h"

struct watched_file {
    const char *path;
    struct stat status;     /* zeros if it was missing */
    bool is_left_to_player; /* which shows its changes with no restart */
};

/* All zeros is an empty watch. watch_finish() leaves it empty. */
struct watch {
    ARRAY(struct watched_file) files;
    struct arena arena;
    bool scene_is_broken; /* so a change of any file may mend it */
};

/* The callback of a struct file_observer. Its context is the watch. */
void watch_note(void *context, const char *path, bool is_watched);

bool watch_has_changed(const struct watch *watch);
void watch_finish(struct watch *watch);
