/* A slide or a frame of a video, scaled onto a rectangle of its layer. */
#pragma once

#include "engine/list_builder.h"

struct placed_picture {
    struct picture *const *picture; /* NULL draws nothing */
    struct transform transform;
    struct rect clip;
    bool is_opaque;  /* everywhere in the clip */
    bool needs_clip; /* it may be larger than its own rectangle */
};

/*
 * Maps a picture of this size onto `place`, enlarged by `zoom` about its centre, and cut to `place`
 * and to `area`. The pointer must last until the draw list has been drawn.
 */
struct placed_picture place_picture(struct picture *const *picture, struct size size,
                                    struct rect place, struct rect area, fixed zoom,
                                    enum filter filter);

/* Draws the part within `clip`. False if memory ran out. */
bool placed_picture_draw(struct list_builder *builder, const struct placed_picture *placed,
                         struct rect clip, uint8_t opacity);
