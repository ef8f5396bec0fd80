#include "player/preload.h"

#include <stdlib.h>
#include <string.h>

void preload_start(struct preload *preload, struct loader *loader, uint64_t job_id,
                   const struct playback_config *config)
{
    preload_clear(preload, loader);
    preload->path = strdup(config->request.path ? config->request.path : "");
    preload->job_id = job_id;
    if (!preload->path || !loader_submit(loader, job_id, config))
        preload_clear(preload, loader);
}

bool preload_is_of(const struct preload *preload, const char *path)
{
    return preload->path && strcmp(preload->path, path) == 0;
}

bool preload_collect(struct preload *preload, const struct load_result *result)
{
    if (!preload->job_id || result->id != preload->job_id)
        return false;
    preload->job_id = 0;
    preload->playback = result->playback;
    return true;
}

void preload_clear(struct preload *preload, struct loader *loader)
{
    loader_free(loader, preload->playback);
    free(preload->path);
    *preload = (struct preload){0};
}
