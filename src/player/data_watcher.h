/*
 * Keeps the playing scene's [data] sections up to date. Files are read on a worker thread. A file's
 * last good content is kept for as long as one scene after another names it.
 */
#pragma once

#include "player/playback.h"

struct data_watcher;

/*
 * Makes the poll set readable while data_watcher_dispatch() has work. A blocking one has no thread:
 * it reads files in that call.
 */
struct data_watcher *data_watcher_create(bool blocking, int poll_fd, struct log log,
                                         struct error *error);

/* Takes NULL. */
void data_watcher_destroy(struct data_watcher *watcher);

/*
 * Watches this playback's files from now on. Where the playback before it showed the same file,
 * this one starts with that content, and its `on-change` does not fire.
 */
void data_watcher_follow(struct data_watcher *watcher, struct playback *playback);

/* Starts reads, and passes on what has been read. True if the playback has new content. */
bool data_watcher_dispatch(struct data_watcher *watcher);

bool data_watcher_is_reading(const struct data_watcher *watcher);
