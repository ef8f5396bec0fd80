/* Where two pictures meet, by their pixels that are at least half opaque. */
#pragma once

#include "base/picture.h"

struct contact {
    struct point normal; /* from the first to the second, of any length but 0 */
    struct point spot;   /* from where the first is drawn */
};

/*
 * Moves the second picture, a pixel at a time, from one offset to another. True if it runs into
 * the first, or starts inside it and is not at its very middle. `heading` is the way it moves, of
 * any length; the normal of a fresh contact always opposes that.
 */
bool contact_find(const struct picture *first, const struct picture *second, struct point from,
                  struct point to, const int64_t heading[2], struct contact *contact);
