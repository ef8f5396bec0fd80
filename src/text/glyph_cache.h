/* Keeps the glyphs that were used last, up to a number of bytes. */
#pragma once

#include "base/bitmap.h"

/* The cache holds no more than this, or one entry if that alone is larger. */
#define GLYPH_CACHE_BYTES (4 << 20)
#define GLYPH_CACHE_BUCKETS 8192

/* Keys are compared as bytes, so this has no padding. */
struct glyph_key {
    uint64_t font; /* its address */
    uint32_t glyph;
    int32_t outline;
    color foreground;
    uint16_t size;
    uint8_t phase_x, phase_y;
    uint32_t antialias;
    uint32_t is_shape; /* the entry is the glyph's shape, and not its pixels */
};

struct glyph_entry {
    struct glyph_key key;
    struct glyph_entry *next_in_bucket;
    struct glyph_entry *older, *newer; /* by last use */
    size_t bytes;                      /* of the whole entry */
    struct rect box;                   /* in pixels, or for a shape in 64ths */
    bool has_color;
    uint64_t data[];
};

/* All zeros is an empty cache. */
struct glyph_cache {
    struct glyph_entry *buckets[GLYPH_CACHE_BUCKETS];
    struct glyph_entry *oldest, *newest;
    size_t bytes;
};

void glyph_cache_finish(struct glyph_cache *cache);

/* The entry, or NULL. It is valid until the next glyph_cache_add(). */
struct glyph_entry *glyph_cache_find(struct glyph_cache *cache, const struct glyph_key *key);

/* Allocates an entry whose data is zeros, or returns NULL. Pass it to glyph_cache_add() or free().
 */
struct glyph_entry *glyph_entry_create(const struct glyph_key *key, size_t data_bytes);

/* Takes the entry, and frees the least recently used ones to make room. */
void glyph_cache_add(struct glyph_cache *cache, struct glyph_entry *entry);
