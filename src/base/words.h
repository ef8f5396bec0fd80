/* A text that has been drawn, as pictures at places. It never changes, and its users share it. */
#pragma once

#include "base/array.h"
#include "base/picture.h"

/* A ticker may be far longer than any picture. */
#define MAX_WORDS_SIDE (1 << 22)

struct words {
    struct size size; /* the longest line, by the height of all lines; ink may reach outside */
    ARRAY(struct picture *) pictures;
    ARRAY(struct point) places; /* of each picture, from the top left */

    size_t holders;
    uint64_t bytes, *account; /* the last holder takes `bytes` off *account */
};

/* Both take NULL. */
struct words *words_hold(struct words *words);
void words_release(struct words *words);

/* Moves them to another account, so that they may outlive their first. */
void words_recharge(struct words *words, uint64_t *account);
