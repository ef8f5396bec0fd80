/* What world.c shares with world_values.c and world_wall_time.c. */
#pragma once

#include "engine/collider.h"
#include "engine/event_queue.h"
#include "engine/event_source.h"
#include "engine/world.h"

struct world_values {
    struct provider **providers;           /* as in the plan */
    struct text_buffer operands[2];        /* for conditions */
    struct text_buffer resolved, expanded; /* for world_resolve_action() and world_expand() */
    bool *resolver_has_warned;
    int64_t max_change_steps; /* for one call of world_handle_changes() */
    int open_lists;           /* of actions */
    bool has_started, reports_events;
    struct {
        bool loop, long_emit;
    } warned;
};

struct world {
    const struct plan *plan;
    struct layer_context context;
    struct event_source *sources; /* by their order in the file, which is their id in the queues */
    struct event_queue by_scene_time, by_clock_time;
    struct collider collider;
    flicks steady_until; /* a scene time; -1 once the picture last drawn is out of date */
    int64_t work;
    struct layer *touched; /* the layer that took the touch in progress */

    bool reports_timers;
    bool runs_schedules; /* during world_fire_schedules() */
    struct world_values values;
};

/* Call this before a change that may move, show or hide a layer. */
void world_wake(struct world *world);

/* Cancels the touch in progress if a modal container now covers its layer. */
void world_check_touch(struct world *world);

/*
 * Handles the events of all schedules that are due, as one list of actions: first those of the
 * schedules that end, then those of the ones that start.
 */
void world_fire_schedules(struct world *world);

/* Call the first before the layers are created, and the second when all else is. */
bool world_create_providers(struct world *world);
void world_link_values(struct world *world);

void world_finish_values(struct world *world);

/* Call this after the event sources have been copied. */
void world_copy_values(struct world *world, const struct world *old);
