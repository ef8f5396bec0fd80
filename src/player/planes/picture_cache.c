#include "player/planes/picture_cache.h"

/* The cache may take as much as this many screens: enough to replace the largest picture. */
#define MAX_SCREENS 3

static void release(struct picture_cache *cache, struct display *display,
                    struct cached_picture *picture)
{
    display->plane_ops->release_buffer(display, picture->buffer);
    cache->bytes -= picture->bytes;
    *picture = (struct cached_picture){0};
}

/* Releases the picture that was used longest ago. False if all are in use. */
static bool release_oldest(struct picture_cache *cache, struct display *display, int64_t frame)
{
    struct cached_picture *oldest = NULL;
    for (int i = 0; i < MAX_CACHED_PICTURES; i++) {
        struct cached_picture *picture = &cache->items[i];
        if (picture->buffer && picture->last_frame < (oldest ? oldest->last_frame : frame) &&
            !display->plane_ops->is_busy(display, picture->buffer))
            oldest = picture;
    }
    if (oldest)
        release(cache, display, oldest);
    return oldest;
}

static struct cached_picture *find(struct picture_cache *cache, uint64_t hash)
{
    for (int i = 0; i < MAX_CACHED_PICTURES; i++)
        if (cache->items[i].buffer && cache->items[i].hash == hash)
            return &cache->items[i];
    return NULL;
}

static struct cached_picture *add(struct picture_cache *cache, struct display *display,
                                  const struct plane_screen *screen, const struct piece *piece)
{
    const struct size least = display->info.planes.min_size;
    struct size size = size_rotated(rect_size(piece->area), screen->rendering.rotation);
    size = (struct size){max64(size.width, least.width), max64(size.height, least.height)};
    int64_t bytes = size_area(size) * plane_pixel_bytes(piece->format);
    if (cache->bytes + bytes > MAX_SCREENS * (int64_t)bitmap_bytes(screen->size))
        return NULL;
    for (int i = 0; i < MAX_CACHED_PICTURES; i++) {
        if (cache->items[i].buffer)
            continue;
        plane_buffer_id buffer = display->plane_ops->create_buffer(display, size, piece->format);
        if (!buffer)
            return NULL;
        cache->items[i] = (struct cached_picture){buffer, piece->hash, .bytes = bytes};
        cache->bytes += bytes;
        return &cache->items[i];
    }
    return NULL;
}

struct cached_picture *picture_cache_get(struct picture_cache *cache, struct display *display,
                                         const struct plane_screen *screen,
                                         const struct piece *piece, int64_t frame)
{
    struct cached_picture *picture = find(cache, piece->hash);
    while (!picture) {
        picture = add(cache, display, screen, piece);
        if (!picture && !release_oldest(cache, display, frame))
            return NULL;
    }
    picture->last_frame = frame;
    return picture;
}

void picture_cache_release_before(struct picture_cache *cache, struct display *display,
                                  int64_t frame)
{
    for (int i = 0; i < MAX_CACHED_PICTURES; i++)
        if (cache->items[i].buffer && cache->items[i].last_frame < frame)
            release(cache, display, &cache->items[i]);
}
