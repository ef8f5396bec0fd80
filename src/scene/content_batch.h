/* Requests that are taken from a world's slots, made on any thread, and delivered together. */
#pragma once

#include "engine/world.h"
#include "scene/scene.h"

struct batch_item;

/* All zeros is empty. It keeps its memory from one use to the next. */
struct content_batch {
    enum content_queue queue;
    ARRAY(struct batch_item) items;
    ARRAY(uint8_t) requests; /* one after another, each with its NUL */
    struct content *retired; /* a list, which is freed before the requests are made */
};

/* Which pending requests to make. */
enum content_choice {
    CONTENT_URGENT,
    CONTENT_ALL,
};

/*
 * Fills an empty batch with the chosen requests of its queue. False if memory ran out.
 */
bool content_batch_take(struct content_batch *batch, struct world *world,
                        enum content_choice choice);

/* Touches no world. For QUEUE_TEXT, no other thread may use the scene's fonts or its budget. */
void content_batch_make(struct content_batch *batch, struct scene *scene, struct cancel cancel);

/* Gives the answers to their slots, and empties the batch. */
void content_batch_deliver(struct content_batch *batch, struct world *world);

void content_batch_finish(struct content_batch *batch);

/*
 * Makes the chosen requests on this thread, and those that follow from their answers. CONTENT_ALL
 * first updates the layers, as for a frame. It returns early once it is cancelled. False if memory
 * ran out.
 */
bool content_make_pending(struct scene *scene, struct world *world, enum content_choice choice,
                          struct cancel cancel);
