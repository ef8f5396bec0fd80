/* The plane buffers that hold pictures of pieces. Equal pictures share one, by their hash. */
#pragma once

#include "player/planes/piece.h"

/* The display's other plane buffers are for a scaled scene. */
#define MAX_CACHED_PICTURES (MAX_PLANE_BUFFERS - MAX_SURFACES)

struct cached_picture {
    plane_buffer_id buffer; /* 0 if the entry is free */
    struct size size;       /* of the buffer */
    enum plane_format format;
    uint64_t hash;
    int64_t bytes, last_frame;
    bool is_painted; /* the caller sets it */
};

/* All zeros is empty. */
struct picture_cache {
    struct cached_picture items[MAX_CACHED_PICTURES];
    int64_t bytes; /* of all but the frames of videos */
};

/* Returns the entry for a piece, which stays for at least this frame. NULL if there is no room. */
struct cached_picture *picture_cache_get(struct picture_cache *cache, struct display *display,
                                         const struct plane_screen *screen,
                                         const struct piece *piece, int64_t frame);

/* Releases the pictures that were last used before this frame. */
void picture_cache_release_before(struct picture_cache *cache, struct display *display,
                                  int64_t frame);
