/*
 * Keeps packed copies (packed.h) of small pictures from frame to frame, by their hash. Each thread
 * has its own cache, so there are no locks. A picture is packed only when a second frame asks for
 * it, so one that changes in every frame never is.
 */
#pragma once

#include "render/packed.h"

enum {
    PACKED_SLOTS = 2048,              /* at most half of them are used */
    PACKED_MAX_BYTES = 64 << 10,      /* of one copy */
    PACKED_FRAME_BYTES = 128 << 10,   /* the most that one frame packs, so that it is not late */
    PACKED_CAPACITY_BYTES = 1 << 20,  /* of all copies */
    PACKED_CELLS = 512,               /* the pictures of a grid that are found by their index */
    PACKED_MIN_LIFETIME_FRAMES = 256, /* a full cache is emptied, but no sooner than this */
};

struct packed_slot {
    uint64_t hash;
    const uint8_t *copy; /* NULL until the picture is packed */
    uint32_t frame;      /* the first that asked for it; 0 in an unused slot */
};

struct packed_cache {
    uint32_t frame; /* counted from 1 since the cache was emptied */
    size_t used_slots, used_bytes, frame_bytes;
    bool is_full;
    struct packed_slot slots[PACKED_SLOTS];
    const uint8_t *cells[PACKED_CELLS]; /* the copies that this frame's grid has used so far */
    /* A line can be read before and after each copy. */
    _Alignas(LINE_BYTES) uint8_t memory[LINE_BYTES + PACKED_CAPACITY_BYTES + LINE_BYTES];
};

/* Returns NULL if memory ran out. free() releases it. */
struct packed_cache *packed_cache_create(void);

/* Copies from earlier frames must be asked for again. */
void packed_cache_begin_frame(struct packed_cache *cache);

/* The slow part of packed_cache_get(). */
const uint8_t *packed_cache_search(struct packed_cache *cache, const struct picture *picture);

/* Returns the copy of a picture that is not empty or translucent, or NULL if it has none yet. */
static inline const uint8_t *packed_cache_get(struct packed_cache *cache,
                                              const struct picture *picture)
{
    const struct packed_slot *slot = &cache->slots[picture->hash % PACKED_SLOTS];
    return slot->hash == picture->hash && slot->copy ? slot->copy
                                                     : packed_cache_search(cache, picture);
}

/* A faster packed_cache_get() for a grid's cells. `pictures` must be the same throughout a frame.
 */
static inline const uint8_t *packed_cache_get_cell(struct packed_cache *cache,
                                                   struct picture *const *pictures, unsigned index)
{
    if (index >= PACKED_CELLS)
        return packed_cache_get(cache, pictures[index]);
    if (!cache->cells[index])
        cache->cells[index] = packed_cache_get(cache, pictures[index]);
    return cache->cells[index];
}
