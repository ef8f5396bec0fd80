/* Where the items of a draw list draw, in the list's own pixels. Items count from 0 in a batch. */
#pragma once

#include "base/draw_list.h"

/* The items of a larger batch are not looked at one by one. */
#define MAX_BOUNDED_ITEMS 256

enum item_kind {
    ITEM_COPIED,    /* pixel for pixel, though perhaps flipped or turned by quarters */
    ITEM_STRETCHED, /* upright, and scaled smoothly */
    ITEM_SAMPLED,   /* in any other way */
};

enum item_kind item_kind(const struct draw_list *list, const struct draw_batch *batch, size_t item);

const struct picture *item_picture(const struct draw_list *list, const struct draw_batch *batch,
                                   size_t item);

/* The rectangle around its picture, to the nearest pixel and unclipped. Empty if it is invisible.
 */
struct rect item_bounds(const struct draw_list *list, const struct draw_batch *batch, size_t item);

/* A rectangle around every pixel that the batch may change, soft edges included. */
struct rect batch_bounds(const struct draw_list *list, const struct draw_batch *batch);
