/* A colour that is made clear when a picture loads. It is the value that the file stores. */
#pragma once

#include "image/budget.h"

struct color_key {
    enum {
        KEY_IS_NONE,
        KEY_IS_COLOR,
        KEY_IS_CORNER, /* the colour of the top left pixel */
    } kind;
    color color;
};

/*
 * Replaces KEY_IS_CORNER by this colour, so that later frames use the same one. A clear corner
 * means no key.
 */
void color_key_set_corner(struct color_key *key, color corner);

/* Alpha plays no part. */
static inline bool color_key_matches(struct color_key key, color pixel)
{
    return key.kind == KEY_IS_COLOR && ((pixel ^ key.color) & 0xffffff) == 0;
}

/* Sets the corner from the bitmap, and clears the pixels that match. Fails only if cancelled. */
bool color_key_apply(struct color_key *key, struct bitmap *bitmap, struct budget *budget,
                     struct error *error);
