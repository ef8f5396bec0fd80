#include "text/glyph_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

static struct glyph_bucket *bucket_of(struct glyph_cache *cache, const struct glyph_key *key)
{
    uint64_t words[sizeof *key / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = hash_add(hash, words[i]);
    return &cache->buckets[hash % GLYPH_CACHE_BUCKETS];
}

static void shrink_to(struct glyph_cache *cache, int64_t bytes)
{
    struct glyph_entry *entry = TAILQ_FIRST(&cache->by_use);
    while (entry && (int64_t)cache->bytes > bytes) {
        struct glyph_entry *next = TAILQ_NEXT(entry, by_use);
        TAILQ_REMOVE(&cache->by_use, entry, by_use);
        LIST_REMOVE(entry, in_bucket);
        cache->bytes -= entry->bytes;
        free(entry);
        entry = next;
    }
}

void glyph_cache_init(struct glyph_cache *cache)
{
    TAILQ_INIT(&cache->by_use);
}

void glyph_cache_finish(struct glyph_cache *cache)
{
    shrink_to(cache, 0);
}

struct glyph_entry *glyph_cache_find(struct glyph_cache *cache, const struct glyph_key *key)
{
    struct glyph_entry *entry = LIST_FIRST(bucket_of(cache, key));
    while (entry && memcmp(&entry->key, key, sizeof *key) != 0)
        entry = LIST_NEXT(entry, in_bucket);
    if (entry) {
        TAILQ_REMOVE(&cache->by_use, entry, by_use);
        TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    }
    return entry;
}

struct glyph_entry *glyph_entry_create(const struct glyph_key *key, size_t data_bytes)
{
    struct glyph_entry *entry = calloc(1, sizeof *entry + data_bytes);
    if (entry) {
        entry->key = *key;
        entry->bytes = sizeof *entry + data_bytes;
    }
    return entry;
}

void glyph_cache_add(struct glyph_cache *cache, struct glyph_entry *entry)
{
    shrink_to(cache, GLYPH_CACHE_BYTES - (int64_t)entry->bytes);
    struct glyph_bucket *bucket = bucket_of(cache, &entry->key);
    LIST_INSERT_HEAD(bucket, entry, in_bucket);
    TAILQ_INSERT_TAIL(&cache->by_use, entry, by_use);
    cache->bytes += entry->bytes;
}
