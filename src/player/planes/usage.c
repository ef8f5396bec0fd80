#include "player/planes/usage.h"

/* The batches of a layer follow one another, so only the last entry can be of the same layer. */
static void add_on_planes(struct plane_usage *usage, const struct draw_batch *batch)
{
    const uint32_t owner = draw_batch_owner(batch);
    if (usage->on_planes_count == 0 || usage->on_planes[usage->on_planes_count - 1] != owner)
        usage->on_planes[usage->on_planes_count++] = owner;
}

static void add_in_software(struct plane_usage *usage, const struct draw_batch *batch,
                            enum plane_obstacle obstacle)
{
    const uint32_t owner = draw_batch_owner(batch);
    const int count = usage->in_software_count;
    if (batch->count > 0 && count < MAX_SOFTWARE_LAYERS &&
        (count == 0 || usage->in_software[count - 1].owner != owner))
        usage->in_software[usage->in_software_count++] = (struct software_layer){owner, obstacle};
}

void plane_usage_set_unplanned(struct plane_usage *usage, const struct draw_list *list,
                               enum plane_obstacle obstacle)
{
    usage->on_planes_count = usage->in_software_count = 0;
    for (size_t i = list->batches.count; i-- > 0;)
        if (!batch_is_still(list, &list->batches.items[i]))
            add_in_software(usage, &list->batches.items[i], obstacle);
}

void plane_usage_set_planned(struct plane_usage *usage, const struct planner *planner,
                             const struct plane_plan *plan)
{
    const struct draw_list *list = planner->list;
    usage->on_planes_count = usage->in_software_count = 0;
    for (int i = plan->count; i-- > 0;)
        for (size_t part = plan->pieces[i].batch_count; part-- > 0;)
            add_on_planes(usage, &list->batches.items[plan->pieces[i].first_batch + part]);
    for (size_t i = list->batches.count; i-- > 0;)
        if (!batch_is_still(list, &list->batches.items[i]) && !planner_has_batch(planner, i))
            add_in_software(usage, &list->batches.items[i], planner_obstacle(planner, i));
}
