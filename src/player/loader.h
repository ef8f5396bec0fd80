/*
 * Loads and frees playbacks on a worker thread, one job after another, while frames go on. A job
 * shares no memory with the scene that is playing.
 */
#pragma once

#include "player/playback.h"

struct loader;

/* A blocking loader has no thread: it does each job in the call that submits it. */
struct loader *loader_create(bool blocking, struct error *error);

/* Cancels the loads, and waits for the thread. Takes NULL. */
void loader_destroy(struct loader *loader);

/* Readable while loader_collect() has a result. */
int loader_fd(const struct loader *loader);

/* Queues a load, with copies of the request's path and text. False if memory ran out. */
bool loader_submit(struct loader *loader, uint64_t id, const struct playback_config *config);

/* Makes every submitted load stop soon. Each still has a result. */
void loader_cancel(struct loader *loader);

/* Queues the destruction of a playback. Takes NULL. */
void loader_free(struct loader *loader, struct playback *playback);

struct load_result {
    uint64_t id;
    struct playback *playback; /* now the caller's; NULL if the load failed */
    struct error error;
};

/* Takes the result of the oldest finished load. False if there is none. */
bool loader_collect(struct loader *loader, struct load_result *result);
