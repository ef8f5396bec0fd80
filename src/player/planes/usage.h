/* Which layers of a frame are on overlay planes, and why the other moving ones are not. */
#pragma once

#include "player/planes/planner.h"

#define MAX_SOFTWARE_LAYERS 32

/* Layers are owner numbers, as in draw_batch_id(), from the front. All zeros is empty. */
struct plane_usage {
    uint32_t on_planes[MAX_PLANNED_BATCHES];
    int on_planes_count;
    struct software_layer {
        uint32_t owner;
        enum plane_obstacle obstacle;
    } in_software[MAX_SOFTWARE_LAYERS];
    int in_software_count;
};

/* For a frame with no plan, in which one obstacle holds for every batch. */
void plane_usage_set_unplanned(struct plane_usage *usage, const struct draw_list *list,
                               enum plane_obstacle obstacle);

/* For a frame that has the planner's last plan. */
void plane_usage_set_planned(struct plane_usage *usage, const struct planner *planner,
                             const struct plane_plan *plan);
