#include "render/mipmap_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

#define BUCKETS 4096
#define BUCKET_BYTES (BUCKETS * sizeof(struct cached_mipmap *))

/* The cache is emptied only to win back at least 1/4 of it. */
#define MIN_GAIN_DIVISOR 4

struct cached_mipmap {
    struct cached_mipmap *next; /* in its bucket */
    uint64_t key;
    uint32_t frame; /* the last that asked for it */
    struct texture texture;
    uint32_t memory[];
};

static void empty(struct mipmap_cache *cache)
{
    memset((void *)cache->buckets, 0, BUCKET_BYTES);
    cache->used_bytes = 0;
}

bool mipmap_cache_reserve(struct mipmap_cache *cache, size_t capacity_bytes)
{
    if (cache->buckets)
        return true;
    cache->buckets = (struct cached_mipmap **)malloc(BUCKET_BYTES + capacity_bytes);
    if (!cache->buckets)
        return false;
    cache->capacity_bytes = capacity_bytes;
    empty(cache);
    return true;
}

void mipmap_cache_finish(struct mipmap_cache *cache)
{
    free((void *)cache->buckets);
}

void mipmap_cache_begin_frame(struct mipmap_cache *cache)
{
    cache->frame++;
    cache->frame_bytes = 0;
    cache->overflowed = false;
}

static size_t entry_bytes(struct size size)
{
    size_t bytes =
        sizeof(struct cached_mipmap) + MIPMAP_PIXELS(size.width, size.height) * sizeof(uint32_t);
    return (bytes + _Alignof(struct cached_mipmap) - 1) & -_Alignof(struct cached_mipmap);
}

/* Returns an entry with its texture set, or NULL if there is no room. */
static struct cached_mipmap *build(struct mipmap_cache *cache, const struct picture *picture,
                                   struct mipmap_level level)
{
    struct rect whole = mipmap_outer_rect(level, picture->box);
    size_t bytes = entry_bytes(rect_size(whole));
    if (bytes > cache->capacity_bytes - cache->used_bytes) {
        cache->overflowed |= bytes <= cache->capacity_bytes;
        return NULL;
    }
    struct cached_mipmap *entry =
        (void *)((uint8_t *)cache->buckets + BUCKET_BYTES + cache->used_bytes);
    cache->used_bytes += bytes;
    entry->texture = mipmap_build(picture, level, whole, entry->memory);
    return entry;
}

struct texture mipmap_cache_get(struct mipmap_cache *cache, const struct picture *picture,
                                struct mipmap_level level)
{
    uint64_t level_bits;
    _Static_assert(sizeof level_bits == sizeof level, "a level is one word");
    memcpy(&level_bits, &level, sizeof level_bits);
    uint64_t key = hash_add(picture->hash, mix_bits(level_bits));

    struct cached_mipmap **bucket = &cache->buckets[key % BUCKETS], *entry = *bucket;
    while (entry && entry->key != key)
        entry = entry->next;
    if (!entry) {
        entry = build(cache, picture, level);
        if (!entry)
            return (struct texture){.size = rect_size(mipmap_outer_rect(level, picture->box))};
        entry->next = *bucket;
        entry->key = key;
        *bucket = entry;
    } else if (entry->frame == cache->frame) {
        return entry->texture;
    }
    entry->frame = cache->frame;
    cache->frame_bytes += entry_bytes(entry->texture.size);
    return entry->texture;
}

bool mipmap_cache_make_room(struct mipmap_cache *cache)
{
    if (!cache->overflowed ||
        cache->used_bytes - cache->frame_bytes < cache->capacity_bytes / MIN_GAIN_DIVISOR)
        return false;
    empty(cache);
    mipmap_cache_begin_frame(cache);
    return true;
}
