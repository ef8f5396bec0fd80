/* Has the live images of a world that say `watch = on` read again when their files change. */
#pragma once

#include "engine/world.h"
#include "player/file_watcher.h"

struct watched_image;

/* The owner sets the pointers, and zeros the rest. With no `files`, nothing is watched. */
struct image_watcher {
    struct file_watcher *files;
    struct world *world;
    struct watched_image *images; /* one for each live image; NULL until one is watched */
};

void image_watcher_finish(struct image_watcher *watcher);

/* Watches the file that each image has last requested. Call it before the requests are taken. */
void image_watcher_follow_requests(struct image_watcher *watcher);

/* Repeats the request of each image whose file has changed. */
void image_watcher_take_changes(struct image_watcher *watcher);

/* Before answers are delivered, drops those whose file was written to while it was read. */
void image_watcher_drop_partial_reads(struct image_watcher *watcher);
