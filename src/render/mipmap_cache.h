/*
 * Keeps mipmaps from frame to frame, by the hash of their picture. They lie one after the other in
 * a single allocation, so a new one allocates nothing, and the only way to free room is to drop
 * all.
 */
#pragma once

#include "render/mipmap.h"

struct cached_mipmap;

/* All zeros is a cache with no memory. */
struct mipmap_cache {
    struct cached_mipmap **buckets; /* at the start of the allocation */
    size_t capacity_bytes, used_bytes;
    uint32_t frame;     /* counts the calls of mipmap_cache_begin_frame() */
    size_t frame_bytes; /* of the mipmaps that this frame has asked for */
    bool overflowed;    /* a mipmap of this frame found no room */
};

/* Allocates, unless the cache has its memory. False if memory ran out. */
bool mipmap_cache_reserve(struct mipmap_cache *cache, size_t capacity_bytes);
void mipmap_cache_finish(struct mipmap_cache *cache);

void mipmap_cache_begin_frame(struct mipmap_cache *cache);

/*
 * Finds or builds the mipmap_outer_rect() of the picture's box. The texture has only its size if
 * there is no room for it.
 */
struct texture mipmap_cache_get(struct mipmap_cache *cache, const struct picture *picture,
                                struct mipmap_level level);

/*
 * Empties the cache if this frame lacked room and the mipmaps of earlier frames take much of it.
 * Then it returns true, and every texture must be asked for again.
 */
bool mipmap_cache_make_room(struct mipmap_cache *cache);
