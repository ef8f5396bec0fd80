/*
 * The clients of `ctl watch`. Each gets the reply {"status": 0}, then a line for each event, and
 * the same reply again when the player ends. Nothing here waits for a watcher while the player
 * runs.
 */
#pragma once

#include <stddef.h>

#include "base/log.h"

#define WATCH_STATUS_LINE "{\"status\": 0}"
#define MAX_WATCHERS 64

/* A watcher is dropped when this much waits for it beyond what its socket holds. */
#define MAX_WATCHER_BACKLOG_BYTES (1 << 20)

struct watchers;

struct watchers *watchers_create(struct log log, struct error *error);
void watchers_destroy(struct watchers *watchers);

/* Takes over a connected socket, unless it fails. */
bool watchers_add(struct watchers *watchers, int fd, struct error *error);

/* These two take NULL, which has no watchers. */
size_t watchers_count(const struct watchers *watchers);

/* Sends what the sockets will take of the queued lines, and forgets the watchers that have gone. */
void watchers_dispatch(struct watchers *watchers);

/* Readable when a watcher has gone, or can take more. */
int watchers_fd(const struct watchers *watchers);

/* Queues a line, which has no line end, for every watcher. */
void watchers_write(struct watchers *watchers, const char *line);
