/* The files that a scene was made from, and whether any has been saved since. */
#pragma once

#include <sys/stat.h>

#include "base/arena.h"

struct watched {
    const char *path;
    struct stat status; /* zeros if it was missing */
};

/* All zeros watches nothing, as does a finished one. */
struct watch {
    ARRAY(struct watched) files;
    struct arena arena;
};

/* As a struct file_observer, whose context is the watch. */
void watch_note(void *context, const char *path);

bool watch_has_changed(const struct watch *watch);
void watch_finish(struct watch *watch);
