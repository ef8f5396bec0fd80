/* The files of a slideshow, as one look at its folder found them. */
#pragma once

#include "base/arena.h"
#include "base/flicks.h"

#include <stdint.h>

#define MAX_SLIDES 100000

struct slide_file {
    const char *name;       /* in the folder */
    const char *shown_name; /* the same as valid UTF-8 */
    const char *caption;    /* valid UTF-8; may be "" */
    uint64_t name_hash;
    uint64_t version; /* differs when the file has been written or replaced */
    flicks duration;  /* of a video; 0 for a picture */
};

/* All zeros is an empty list. */
struct slide_list {
    ARRAY(struct slide_file) files; /* in natural order */
    uint64_t *sorted_hashes;        /* of the names */
    struct arena arena;
};

/* Appends a file, and copies its texts. These two return false if memory ran out. */
bool slide_list_add(struct slide_list *list, const char *name, uint64_t version, flicks duration,
                    const char *caption);

/* Call this after the last file is added. */
bool slide_list_close(struct slide_list *list);

bool slide_list_has(const struct slide_list *list, uint64_t name_hash);

void slide_list_finish(struct slide_list *list);
