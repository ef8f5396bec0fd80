/* A text that has been drawn, as pictures at places. It never changes, and its users share it. */
#pragma once

#include "base/array.h"
#include "base/picture.h"

/* A ticker may be far longer than any picture. */
#define MAX_TEXT_SIDE (1 << 22)

struct rendered_text {
    struct size size; /* the longest line, by the height of all lines; ink may reach outside */
    ARRAY(struct picture *) pictures;
    ARRAY(struct point) places; /* of each picture, from the top left */

    size_t refcount;
    uint64_t bytes, *account; /* the last holder takes `bytes` off *account */
};

/* Both take NULL. */
struct rendered_text *rendered_text_ref(struct rendered_text *rendered);
void rendered_text_unref(struct rendered_text *rendered);

/* Moves them to another account, so that they may outlive their first. */
void rendered_text_move_account(struct rendered_text *rendered, uint64_t *account);
