#include "render/packed_cache.h"

#include <stdlib.h>

/* Leaves `memory` untouched, so that it takes pages only as it is used. */
static void empty(struct packed_cache *cache)
{
    memset(cache, 0, offsetof(struct packed_cache, memory));
}

struct packed_cache *packed_cache_create(void)
{
    struct packed_cache *cache = aligned_alloc(_Alignof(struct packed_cache), sizeof *cache);
    if (cache)
        empty(cache);
    return cache;
}

void packed_cache_begin_frame(struct packed_cache *cache)
{
    if ((cache->is_full && cache->frame >= PACKED_MIN_LIFETIME_FRAMES) ||
        cache->frame == UINT32_MAX)
        empty(cache);
    cache->frame++;
    cache->frame_bytes = 0;
    memset((void *)cache->cells, 0, sizeof cache->cells);
}

static size_t copy_bytes(const struct picture *picture)
{
    size_t lines = strips_in(picture->box.width) * picture->box.height;
    return lines * (packs_plain(picture) ? PACKED_LINE_BYTES : sizeof(struct masked_line));
}

static void pack_plain(uint16_t *to, const struct picture *picture)
{
    for (ptrdiff_t y = 0; y < picture->box.height; y++)
        for (int x = 0; x < picture->box.width; x++)
            *to++ = to_rgb565(picture->pixels[y * picture->stride + x]);
}

static void pack_masked(struct masked_line *line, const struct picture *picture)
{
    for (int left = 0; left < picture->box.width; left += LINE_WIDTH) {
        for (ptrdiff_t y = 0; y < picture->box.height; y++, line++) {
            const uint32_t *from = picture->pixels + y * picture->stride + left;
            for (int x = 0; x < LINE_WIDTH; x++) {
                line->pixels[x] = to_rgb565(from[x]);
                line->clear[x] = from[x] ? 0 : UINT16_MAX;
            }
        }
    }
}

/* Returns NULL if the cache or the frame has no room for the copy. */
static const uint8_t *pack(struct packed_cache *cache, const struct picture *picture)
{
    size_t bytes = copy_bytes(picture);
    if (cache->used_bytes + bytes > PACKED_CAPACITY_BYTES) {
        cache->is_full = true;
        return NULL;
    }
    if (cache->frame_bytes + bytes > PACKED_FRAME_BYTES)
        return NULL;
    void *copy = cache->memory + LINE_BYTES + cache->used_bytes;
    cache->used_bytes += bytes;
    cache->frame_bytes += bytes;
    if (packs_plain(picture))
        pack_plain(copy, picture);
    else
        pack_masked(copy, picture);
    return copy;
}

const uint8_t *packed_cache_search(struct packed_cache *cache, const struct picture *picture)
{
    if (copy_bytes(picture) > PACKED_MAX_BYTES)
        return NULL;
    size_t index = picture->hash % PACKED_SLOTS;
    while (cache->slots[index].frame && cache->slots[index].hash != picture->hash)
        index = (index + 1) % PACKED_SLOTS;
    struct packed_slot *slot = &cache->slots[index];

    if (slot->frame) {
        if (!slot->copy && slot->frame != cache->frame)
            slot->copy = pack(cache, picture);
    } else if (cache->used_slots < PACKED_SLOTS / 2) {
        *slot = (struct packed_slot){.hash = picture->hash, .frame = cache->frame};
        cache->used_slots++;
    } else {
        cache->is_full = true;
    }
    return slot->copy;
}
