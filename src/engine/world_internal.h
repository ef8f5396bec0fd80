/* The inside of a world, for the files that make it up. */
#pragma once

#include "engine/collider.h"
#include "engine/event_queue.h"
#include "engine/timer.h"
#include "engine/world.h"

/* Events, and sprites added or removed, in one call of world_advance(). */
#define WORK_LIMIT 500000

/* A layer or a timer, which the queues know by its order in the file. */
struct event_source {
    struct layer *layer; /* NULL for a timer */
    struct timer timer;
};

struct world {
    const struct plan *plan;
    struct world_host host;
    struct layer_context context;
    struct event_source *sources;
    struct event_queue by_scene_time, by_clock_time;
    struct collider collider;
    flicks next_tick;    /* or a little before */
    flicks steady_until; /* a scene time; -1 once the picture last drawn is out of date */
    int64_t work;
    struct layer *touched; /* it has the finger that is down */
};

static inline struct layer *layer_at(const struct world *world, size_t index)
{
    return world->context.layers[index];
}

static inline struct timer *timer_at(const struct world *world, size_t index)
{
    return &world->sources[world->plan->timers[index].order].timer;
}

/* Whoever changes one of these puts its next event on the queue. */
void world_schedule_layer(struct world *world, const struct layer *layer);
void world_schedule_collider(struct world *world);
void world_run_timer(struct world *world, struct timer *timer, bool running);
