#include "player/planes/picture_cache.h"

/* The cache may take as much as this many screens: two of the largest pictures, and small ones. */
#define MAX_SCREENS 3

/* Frames of videos do not count: each video has only as many as can be in use at once. */
static int64_t counted_bytes(const struct cached_picture *picture)
{
    return plane_format_is_yuv(picture->format) ? 0 : picture->bytes;
}

static void release(struct picture_cache *cache, struct display *display,
                    struct cached_picture *picture)
{
    display->plane_ops->release_buffer(display, picture->buffer);
    cache->bytes -= counted_bytes(picture);
    *picture = (struct cached_picture){0};
}

static bool is_idle(const struct cached_picture *picture, struct display *display, int64_t frame)
{
    return picture->buffer && picture->last_frame < frame &&
           !display->plane_ops->is_busy(display, picture->buffer);
}

/* The idle picture that was used longest ago, or NULL. With `like`, it has a buffer like that. */
static struct cached_picture *find_oldest(struct picture_cache *cache, struct display *display,
                                          int64_t frame, const struct cached_picture *like)
{
    struct cached_picture *oldest = NULL;
    for (int i = 0; i < MAX_CACHED_PICTURES; i++) {
        struct cached_picture *picture = &cache->items[i];
        if (is_idle(picture, display, oldest ? oldest->last_frame : frame) &&
            (!like || (size_equal(picture->size, like->size) && picture->format == like->format)))
            oldest = picture;
    }
    return oldest;
}

static struct cached_picture *find(struct picture_cache *cache, uint64_t hash)
{
    for (int i = 0; i < MAX_CACHED_PICTURES; i++)
        if (cache->items[i].buffer && cache->items[i].hash == hash)
            return &cache->items[i];
    return NULL;
}

/* The entry for a piece, without a buffer. */
static struct cached_picture describe(const struct display *display,
                                      const struct plane_screen *screen, const struct piece *piece)
{
    const struct size least = display->info.planes.min_size;
    struct size size = size_rotated(rect_size(piece->area), screen->rendering.rotation);
    size = (struct size){max64(size.width, least.width), max64(size.height, least.height)};
    return (struct cached_picture){.size = size,
                                   .format = piece->format,
                                   .hash = piece->hash,
                                   .bytes = plane_picture_bytes(size, piece->format)};
}

static struct cached_picture *add(struct picture_cache *cache, struct display *display,
                                  const struct plane_screen *screen, struct cached_picture wanted)
{
    if (cache->bytes + counted_bytes(&wanted) > MAX_SCREENS * (int64_t)bitmap_bytes(screen->size))
        return NULL;
    for (int i = 0; i < MAX_CACHED_PICTURES; i++) {
        if (cache->items[i].buffer)
            continue;
        wanted.buffer = display->plane_ops->create_buffer(display, wanted.size, wanted.format);
        if (!wanted.buffer)
            return NULL;
        cache->items[i] = wanted;
        cache->bytes += counted_bytes(&wanted);
        return &cache->items[i];
    }
    return NULL;
}

/* Gives the wanted picture the buffer of an idle one that is like it. NULL if there is none. */
static struct cached_picture *reuse(struct picture_cache *cache, struct display *display,
                                    struct cached_picture wanted, int64_t frame)
{
    struct cached_picture *picture = find_oldest(cache, display, frame, &wanted);
    if (picture) {
        wanted.buffer = picture->buffer;
        *picture = wanted;
    }
    return picture;
}

/*
 * A full cache uses an old buffer again if it can, because the kernel is slow to make one. A video
 * always does, since its old frames are not worth keeping.
 */
static struct cached_picture *make_room(struct picture_cache *cache, struct display *display,
                                        const struct plane_screen *screen,
                                        struct cached_picture wanted, int64_t frame)
{
    struct cached_picture *picture;
    if (plane_format_is_yuv(wanted.format) && (picture = reuse(cache, display, wanted, frame)))
        return picture;
    for (;;) {
        if ((picture = add(cache, display, screen, wanted)) ||
            (picture = reuse(cache, display, wanted, frame)))
            return picture;
        if (!(picture = find_oldest(cache, display, frame, NULL)))
            return NULL;
        release(cache, display, picture);
    }
}

struct cached_picture *picture_cache_get(struct picture_cache *cache, struct display *display,
                                         const struct plane_screen *screen,
                                         const struct piece *piece, int64_t frame)
{
    struct cached_picture *picture = find(cache, piece->hash);
    if (!picture)
        picture = make_room(cache, display, screen, describe(display, screen, piece), frame);
    if (picture)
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
