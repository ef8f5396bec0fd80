#include "render/turned_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

static void empty(struct turned_cache *cache)
{
    memset(cache->buckets, 0, sizeof cache->buckets);
    cache->count = 0;
    cache->used_bytes = 0;
}

struct turned_cache *turned_cache_create(int degrees, size_t capacity_bytes)
{
    struct turned_cache *cache = malloc(sizeof *cache + capacity_bytes);
    if (!cache)
        return NULL;
    cache->degrees = degrees;
    cache->capacity_bytes = capacity_bytes;
    empty(cache);
    return cache;
}

void turned_cache_begin_frame(struct turned_cache *cache)
{
    cache->pixels_left = TURNED_PIXELS_PER_FRAME;
    cache->has_unfinished = false;
}

/* Begins a copy, and returns its number, or 0 if there is no room. */
static int add(struct turned_cache *cache, const struct picture *picture, uint16_t *bucket)
{
    uint64_t bytes = picture_allocated_bytes(size_rotated(rect_size(picture->box), cache->degrees));
    bytes = (bytes + sizeof *cache->memory - 1) / sizeof *cache->memory * sizeof *cache->memory;
    if (cache->count == MAX_TURNED_COPIES || bytes > cache->capacity_bytes - cache->used_bytes)
        return 0;
    struct picture_turn turn =
        picture_turn_begin((uint8_t *)cache->memory + cache->used_bytes, picture, cache->degrees);
    cache->used_bytes += bytes;
    int number = ++cache->count;
    cache->entries[number] = (struct turned_entry){picture->hash, *bucket, turn};
    cache->copies[number] = turn.copy;
    *bucket = number;
    return number;
}

int turned_cache_get(struct turned_cache *cache, const struct picture *picture)
{
    uint16_t *bucket = &cache->buckets[mix_bits(picture->hash) % MAX_TURNED_COPIES];
    int number = *bucket;
    while (number && cache->entries[number].hash != picture->hash)
        number = cache->entries[number].next;
    if (!number)
        number = add(cache, picture, bucket);
    if (!number) {
        empty(cache);
        return 0;
    }
    struct picture_turn *turn = &cache->entries[number].turn;
    if (!picture_turn_is_done(turn)) {
        picture_turn_continue(turn, picture, &cache->pixels_left);
        cache->has_unfinished |= !picture_turn_is_done(turn);
    }
    return number;
}
