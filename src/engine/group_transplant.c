/* A group's members, when the scene takes another size. */
#include "engine/members.h"

/* A random place keeps its share of the room, and any other its distance from the anchor. */
static fixed like_place(const struct group *group, const struct group *old, size_t breed, int axis,
                        fixed place)
{
    int extent = size_along(group->breeds[breed].look->size, axis);
    int old_extent = size_along(old->breeds[breed].look->size, axis);
    if (!group->layer.plan->placement.random)
        return (int64_t)place - layer_place(&old->layer, axis, old_extent) +
               layer_place(&group->layer, axis, extent);

    struct rect area = layer_area(&group->layer, group->plan->area);
    struct rect old_area = layer_area(&old->layer, old->plan->area);
    int64_t along = mul_div_round(fixed_round(place) - rect_from(old_area, axis),
                                  max64(rect_along(area, axis) - extent, 0),
                                  max64(rect_along(old_area, axis) - old_extent, 1));
    return fixed_from_int(rect_from(area, axis) + along);
}

void group_transplant(struct group *group, struct group *old)
{
    for (size_t i = 0; i < group->members.count; i++) {
        breed_index index = group->breed_of.items[i];
        struct member *member = &group->members.items[i];
        for (int axis = 0; index != BREED_ENDED && axis < 2; axis++) {
            if (!group_loops(group)) {
                fixed *origin = &member->straight.origin[axis];
                *origin = like_place(group, old, index, axis, *origin);
            } else if (member->speed[axis] == 0) {
                member->start[axis] =
                    like_place(group, old, index, axis, (fixed)member->start[axis]);
            } else {
                /* It goes on from the same share of its lap. */
                uint64_t turned = group_breed(old, index)->courses[axis].turn -
                                  group_breed(group, index)->courses[axis].turn;
                member->start[axis] += (uint64_t)(int64_t)member->speed[axis] * turned;
            }
        }
    }
}
