/* A scene that is loaded before the moment at which it starts, so that it can start on time. */
#pragma once

#include "player/loader.h"

/* How long before its start such a scene is loaded. */
#define PRELOAD_TIME (10 * FLICKS_PER_SECOND)

/* All zeros is none. */
struct preload {
    char *path;
    uint64_t job_id;           /* of its load, while that runs; or 0 */
    struct playback *playback; /* NULL while it loads, and if that failed */
};

/* Starts the load, in place of any other. If memory runs out there is none. */
void preload_start(struct preload *preload, struct loader *loader, uint64_t job_id,
                   const struct playback_config *config);

/* Whether it is of this file, which is empty for the demo. */
bool preload_is_of(const struct preload *preload, const char *path);

/* Takes over the result if it is that of its load. */
bool preload_collect(struct preload *preload, const struct load_result *result);

/* Frees the playback, and forgets a load that is running. */
void preload_clear(struct preload *preload, struct loader *loader);
