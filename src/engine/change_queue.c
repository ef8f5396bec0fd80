#include "engine/change_queue.h"

#include "engine/layer.h"

void change_queue_add_value(struct change_queue *queue, struct live_value *value)
{
    if (value->is_queued)
        return;
    value->is_queued = true;
    value->next_queued = NULL;
    *(queue->first_value ? &queue->last_value->next_queued : &queue->first_value) = value;
    queue->last_value = value;
}

void change_queue_add_layer(struct change_queue *queue, struct layer *layer)
{
    if (layer->is_queued)
        return;
    layer->is_queued = true;
    layer->next_queued = NULL;
    *(queue->first_layer ? &queue->last_layer->next_queued : &queue->first_layer) = layer;
    queue->last_layer = layer;
}

struct live_value *change_queue_take_value(struct change_queue *queue)
{
    struct live_value *value = queue->first_value;
    if (value) {
        queue->first_value = value->next_queued;
        value->is_queued = false;
    }
    return value;
}

struct layer *change_queue_take_layer(struct change_queue *queue)
{
    struct layer *layer = queue->first_layer;
    if (layer) {
        queue->first_layer = layer->next_queued;
        layer->is_queued = false;
    }
    return layer;
}
