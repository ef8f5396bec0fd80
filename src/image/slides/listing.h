/* The names in a folder that matter to a slideshow: pictures, videos and captions. No file is
 * opened. */
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/cancel.h"
#include "base/media_info.h"

enum listed_kind {
    LISTED_PICTURE,
    LISTED_VIDEO,
    LISTED_CAPTION,
    LISTED_UNREAD_PICTURE, /* such as HEIC */
    LISTED_OTHER,          /* never in a listing */
};

struct listed_file {
    const char *name;
    enum listed_kind kind;
    uint64_t version; /* a hash of its size and its times */

    /* These start as zeros, and are for the listing's owner. */
    bool is_checked, is_broken, is_reported;
    int64_t recheck_ns; /* the monotonic time at which `is_broken` ends */
    struct media_info video;
};

static inline bool listed_file_is_slide(const struct listed_file *file)
{
    return file->kind == LISTED_PICTURE || file->kind == LISTED_VIDEO;
}

/* All zeros is an empty listing. */
struct listing {
    const char *folder;              /* with a slash at its end, or "" */
    ARRAY(struct listed_file) files; /* in natural order */
    struct arena arena;
};

/*
 * `path` is a folder, or else its last part is a pattern for the slides' names, in any letter
 * case. Dot files and folders are left out. Call listing_finish() even on failure.
 */
bool listing_read(struct listing *listing, const char *path, struct cancel cancel,
                  struct error *error);
void listing_finish(struct listing *listing);

/* NULL if there is no such file. */
struct listed_file *listing_find(const struct listing *listing, const char *name);
