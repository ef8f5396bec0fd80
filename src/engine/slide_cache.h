/* The decoded slides of a slideshow: the outgoing one, the present one and the next. */
#pragma once

#include "engine/slideshow.h"

#define CACHED_SLIDES 3

struct slide_cache {
    struct content_slot slots[CACHED_SLIDES];
    struct slide_request requests[CACHED_SLIDES]; /* with no name if the slot is free */
};

/* For NULL, a request with no name, which stands for no slide. */
struct slide_request slide_request_of(const struct slide_file *file);
bool slide_requests_equal(const struct slide_request *a, const struct slide_request *b);

void slide_cache_init(struct slide_cache *cache, struct layer *layer,
                      const struct content_maker *maker);
void slide_cache_finish(struct slide_cache *cache);

/* Drops all other slides, and requests these in this order. False if memory ran out. */
bool slide_cache_keep(struct slide_cache *cache, const struct slide_request wanted[CACHED_SLIDES]);

/* NULL until the slide has been decoded, and if that failed. */
const struct slide *slide_cache_find(const struct slide_cache *cache,
                                     const struct slide_request *request);

/* Frees one of the cache's slots, and returns its request. */
struct slide_request slide_cache_drop(struct slide_cache *cache, struct content_slot *slot);

/* After a resize, takes the old world's slides. Pictures stay until they are decoded at the new
 * size, and videos play on.
 */
void slide_cache_take(struct slide_cache *cache, struct slide_cache *old);
