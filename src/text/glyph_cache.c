#include "text/glyph_cache.h"

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"

static struct glyph_entry **bucket_of(struct glyph_cache *cache, const struct glyph_key *key)
{
    uint64_t words[sizeof *key / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = hash_add(hash, words[i]);
    return &cache->buckets[hash % GLYPH_CACHE_BUCKETS];
}

static void remove_from_order(struct glyph_cache *cache, const struct glyph_entry *entry)
{
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
}

static void append_to_order(struct glyph_cache *cache, struct glyph_entry *entry)
{
    entry->older = cache->newest;
    entry->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

static void shrink_to(struct glyph_cache *cache, int64_t bytes)
{
    struct glyph_entry *entry = cache->oldest;
    while (entry && (int64_t)cache->bytes > bytes) {
        struct glyph_entry *next = entry->newer;
        struct glyph_entry **link = bucket_of(cache, &entry->key);
        while (*link != entry)
            link = &(*link)->next_in_bucket;
        *link = entry->next_in_bucket;
        remove_from_order(cache, entry);
        cache->bytes -= entry->bytes;
        free(entry);
        entry = next;
    }
}

void glyph_cache_finish(struct glyph_cache *cache)
{
    shrink_to(cache, 0);
}

struct glyph_entry *glyph_cache_find(struct glyph_cache *cache, const struct glyph_key *key)
{
    struct glyph_entry *entry = *bucket_of(cache, key);
    while (entry && memcmp(&entry->key, key, sizeof *key) != 0)
        entry = entry->next_in_bucket;
    if (entry) {
        remove_from_order(cache, entry);
        append_to_order(cache, entry);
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
    struct glyph_entry **bucket = bucket_of(cache, &entry->key);
    entry->next_in_bucket = *bucket;
    *bucket = entry;
    append_to_order(cache, entry);
    cache->bytes += entry->bytes;
}
