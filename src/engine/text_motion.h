/*
 * Where a text layer's text is at any age. Positions are Q16 in 64 bits, since a ticker may be
 * longer than the range of a `fixed`.
 */
#pragma once

#include "base/random.h"
#include "engine/text_layer.h"

struct text_motion {
    struct size size;      /* of the text */
    struct instant set_at; /* the layer's age from which the motion counts */
    bool enters;           /* it starts outside its area, unless it bounces */
    struct random random;
    uint64_t random_values[2]; /* for a random position */

    /* A live text that bounces or has a random position goes on from here when its size changes. */
    bool has_origin;
    int64_t origin[2];
    bool is_reversed[2];
};

/* Starts the motion from the beginning, at a new position if that is random. */
void text_motion_restart(struct text_motion *motion, const struct layer *layer, bool enters);

/* Starts a ticker's next pass. */
void text_motion_begin_pass(struct text_motion *motion, const struct layer *layer);

/* Makes the present position the one from which the text goes on, at this size or another. */
void text_motion_keep_place(struct text_motion *motion, const struct layer *layer);

int64_t text_motion_position(const struct text_motion *motion, const struct layer *layer, int axis);

/* Below 0 while the text moves left or up. */
int text_motion_direction(const struct text_motion *motion, const struct layer *layer, int axis);

/* Whether the text has left and will not return: its area with EDGE_REMOVE, else the view. */
bool text_motion_has_left(const struct text_motion *motion, const struct layer *layer, int axis,
                          int64_t position, const struct list_builder *builder);

/* For a text that wraps: the age at which it next has wholly left its area. That may be now. */
flicks text_motion_pass_end(const struct text_motion *motion, const struct layer *layer);
