/* The ways in which one picture replaces another, and where each of the two is meanwhile. */
#pragma once

#include "base/fixed.h"
#include "base/rect.h"

/* A direction is the way that the movement goes. */
enum transition_kind {
    TRANSITION_FADE,
    TRANSITION_SLIDE_LEFT,
    TRANSITION_SLIDE_RIGHT,
    TRANSITION_SLIDE_UP,
    TRANSITION_SLIDE_DOWN,
    TRANSITION_WIPE_LEFT,
    TRANSITION_WIPE_RIGHT,
    TRANSITION_WIPE_UP,
    TRANSITION_WIPE_DOWN,
    TRANSITION_KIND_COUNT,
};

/* Where one of the two pictures shows. */
struct transition_part {
    struct rect area;    /* may be empty */
    struct point offset; /* how far the picture is moved; 0, 0 if the area is empty */
};

/* In a fade both areas are the whole. Otherwise they divide it between them. */
struct transition_layout {
    struct transition_part outgoing, incoming;
    uint8_t opacity; /* of the incoming picture; 255 unless the areas overlap */
};

/* Both pictures are as large as `whole`. `progress` is from 0 to FIXED_ONE. */
struct transition_layout transition_lay_out(enum transition_kind kind, fixed progress,
                                            struct rect whole);

/*
 * The areas of a layout for `whole` as they divide `view`, which may show any part of it. What lies
 * beyond `whole` goes to the nearest area. The offsets are 0.
 */
struct transition_layout transition_areas_in(struct transition_layout layout, struct rect whole,
                                             struct rect view);

/* Whether the pictures are away from their own places. */
static inline bool transition_is_sliding(const struct transition_layout *layout)
{
    return layout->incoming.offset.x != 0 || layout->incoming.offset.y != 0;
}
