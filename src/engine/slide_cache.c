#include "engine/slide_cache.h"

#include <string.h>

struct slide_request slide_request_of(const struct slide_file *file)
{
    struct slide_request request = {0};
    if (file) {
        request.version = file->version;
        request.duration = file->duration;
        memcpy(request.name, file->name, strnlen(file->name, sizeof request.name - 1));
    }
    return request;
}

bool slide_requests_equal(const struct slide_request *a, const struct slide_request *b)
{
    return a->version == b->version && strcmp(a->name, b->name) == 0;
}

/* The index of the request among CACHED_SLIDES others, or -1. */
static int index_of(const struct slide_request *requests, const struct slide_request *request)
{
    for (int i = 0; i < CACHED_SLIDES; i++)
        if (slide_requests_equal(&requests[i], request))
            return i;
    return -1;
}

void slide_cache_init(struct slide_cache *cache, struct layer *layer,
                      const struct content_maker *maker)
{
    for (int i = 0; i < CACHED_SLIDES; i++)
        content_slot_init(&cache->slots[i], layer, maker);
}

void slide_cache_finish(struct slide_cache *cache)
{
    for (int i = 0; i < CACHED_SLIDES; i++)
        content_slot_finish(&cache->slots[i]);
}

struct slide_request slide_cache_drop(struct slide_cache *cache, struct content_slot *slot)
{
    struct slide_request *kept = &cache->requests[slot - cache->slots], request = *kept;
    content_slot_clear(slot);
    *kept = slide_request_of(NULL);
    return request;
}

/* The slide has a slot, or one is free. */
static bool request_slide(struct slide_cache *cache, const struct slide_request *request)
{
    int index = index_of(cache->requests, request);
    if (index < 0)
        index = index_of(cache->requests, &(struct slide_request){0});
    cache->requests[index] = *request;
    return content_slot_request(&cache->slots[index],
                                (struct bytes){(const uint8_t *)request, sizeof *request});
}

bool slide_cache_keep(struct slide_cache *cache, const struct slide_request wanted[CACHED_SLIDES])
{
    for (int i = 0; i < CACHED_SLIDES; i++)
        if (*cache->requests[i].name && index_of(wanted, &cache->requests[i]) < 0)
            slide_cache_drop(cache, &cache->slots[i]);
    for (int i = 0; i < CACHED_SLIDES; i++)
        if (*wanted[i].name && !request_slide(cache, &wanted[i]))
            return false;
    return true;
}

const struct slide *slide_cache_find(const struct slide_cache *cache,
                                     const struct slide_request *request)
{
    int index = *request->name ? index_of(cache->requests, request) : -1;
    return index < 0 ? NULL : (const struct slide *)cache->slots[index].content;
}

void slide_cache_take(struct slide_cache *cache, struct slide_cache *old)
{
    for (int i = 0; i < CACHED_SLIDES; i++) {
        content_slot_move(&cache->slots[i], &old->slots[i]);
        cache->requests[i] = old->requests[i];
        if (cache->requests[i].duration == 0)
            content_slot_refresh(&cache->slots[i]);
    }
}
