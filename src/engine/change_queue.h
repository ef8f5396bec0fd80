/* The values that have changed, and the layers that have yet to be told. It allocates nothing. */
#pragma once

#include "engine/live_value.h"

struct layer;

/* All zeros is empty. */
struct change_queue {
    struct live_value *first_value, *last_value;
    struct layer *first_layer, *last_layer;
};

/* These do nothing if the value or the layer is in the queue. */
void change_queue_add_value(struct change_queue *queue, struct live_value *value);
void change_queue_add_layer(struct change_queue *queue, struct layer *layer);

/* These take the oldest, or return NULL. */
struct live_value *change_queue_take_value(struct change_queue *queue);
struct layer *change_queue_take_layer(struct change_queue *queue);

static inline bool change_queue_is_empty(const struct change_queue *queue)
{
    return !queue->first_value && !queue->first_layer;
}
