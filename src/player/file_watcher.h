/*
 * Tells, through inotify, when the file at a path should be read again: it was closed after
 * writing, or it, a folder or a symbolic link on the way to it was replaced, made or removed.
 */
#pragma once

#include "base/log.h"

struct file_watcher;
struct file_watch;

/*
 * Makes the poll set readable while file_watcher_dispatch() has events. The log gets one line for
 * each path that the kernel refuses to watch.
 */
struct file_watcher *file_watcher_create(int poll_fd, struct log log, struct error *error);

/* Its watches must have been destroyed. Takes NULL. */
void file_watcher_destroy(struct file_watcher *watcher);

/* Passes the waiting events to the watches. */
void file_watcher_dispatch(struct file_watcher *watcher);

/*
 * The path need not exist. A new watch has a change, since the file may have changed after its
 * owner last read it. NULL if memory ran out.
 */
struct file_watch *file_watch_create(struct file_watcher *watcher, const char *path);

/* Takes NULL. */
void file_watch_destroy(struct file_watch *watch);

/* Follows the path again, and makes a change. inotify hears nothing of a mount, or from a network.
 */
void file_watch_renew(struct file_watch *watch);

/* True once for the changes so far, but not while a program is writing the file. */
bool file_watch_take_change(struct file_watch *watch);

/*
 * Whether a program has written to the file since the last change was taken. What was read since
 * then may be incomplete, and another change will follow. It reads the waiting events first.
 */
bool file_watch_was_written(struct file_watch *watch);
