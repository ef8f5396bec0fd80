/*
 * Keeps turned copies of pictures from frame to frame, by the hash of their picture. They lie one
 * after the other in a single allocation, so a new one allocates nothing, and the only way to free
 * room is to drop all. A frame turns a limited number of pixels, so a large copy takes many frames.
 */
#pragma once

#include "base/picture.h"

#define MAX_TURNED_COPIES 4096
#define TURNED_PIXELS_PER_FRAME 65536

struct turned_cache {
    int degrees;
    size_t capacity_bytes, used_bytes;
    int pixels_left;     /* that this frame may still turn */
    bool has_unfinished; /* this frame asked for a copy that cannot be drawn yet */

    /* Copies are numbered from 1, and 0 ends a bucket. */
    int count;
    uint16_t buckets[MAX_TURNED_COPIES];
    struct turned_entry {
        uint64_t hash;
        uint16_t next; /* in its bucket */
        struct picture_turn turn;
    } entries[1 + MAX_TURNED_COPIES];
    struct picture *copies[1 + MAX_TURNED_COPIES];
    uint64_t memory[];
};

/* Returns NULL if memory ran out. free() releases it. */
struct turned_cache *turned_cache_create(int degrees, size_t capacity_bytes);

void turned_cache_begin_frame(struct turned_cache *cache);

/*
 * Returns the number of the picture's copy, after working on it if it is not done. If there is no
 * room for it, drops all copies and returns 0.
 */
int turned_cache_get(struct turned_cache *cache, const struct picture *picture);
