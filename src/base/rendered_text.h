/*
 * A text that has been drawn, as pictures with positions. Its pixels never change. It is reference
 * counted, and all references must belong to one thread at a time.
 */
#pragma once

#include "base/array.h"
#include "base/picture.h"

/* A ticker may be far longer than any picture. */
#define MAX_TEXT_SIDE (1 << 22)

struct rendered_text {
    struct size size; /* of its box, or the longest line by all lines; glyphs may reach outside */
    bool is_clipped;  /* its lines are larger than its box */
    ARRAY(struct picture *) pictures;
    ARRAY(struct point) places; /* of each picture, from the top left */

    size_t refcount;
    uint64_t bytes;
    _Atomic uint64_t *account; /* freeing it subtracts `bytes` from *account */
};

/* Both take NULL. */
struct rendered_text *rendered_text_ref(struct rendered_text *rendered);
void rendered_text_unref(struct rendered_text *rendered);

/* Counts its bytes in another account, so that it may outlive the first. */
void rendered_text_move_account(struct rendered_text *rendered, _Atomic uint64_t *account);
