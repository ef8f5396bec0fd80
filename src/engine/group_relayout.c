/* Repositions a group's sprites after the scene is resized. */
#include "engine/group_internal.h"

/* A random position scales with the area. Any other keeps its distance from the anchor. */
static fixed relayout_position(const struct group *group, const struct group *old,
                               class_index index, int axis, fixed position)
{
    int extent = size_along(group->classes[index].anim->size, axis);
    int old_extent = size_along(old->classes[index].anim->size, axis);
    if (!group->layer.plan->placement.random)
        return (int64_t)position - layer_position(&old->layer, axis, old_extent) +
               layer_position(&group->layer, axis, extent);

    struct rect area = layer_area(&group->layer, group->plan->area);
    struct rect old_area = layer_area(&old->layer, old->plan->area);
    int64_t along = mul_div_round(fixed_round(position) - rect_from(old_area, axis),
                                  max64(rect_along(area, axis) - extent, 0),
                                  max64(rect_along(old_area, axis) - old_extent, 1));
    return fixed_from_int(rect_from(area, axis) + along);
}

void group_relayout(struct group *group, struct group *old)
{
    for (size_t i = 0; i < group->sprites.count; i++) {
        class_index index = group->class_of.items[i];
        struct sprite *sprite = &group->sprites.items[i];
        for (int axis = 0; index != CLASS_ENDED && axis < 2; axis++) {
            if (!group_is_cyclic(group)) {
                fixed *origin = &sprite->straight.origin[axis];
                *origin = relayout_position(group, old, index, axis, *origin);
            } else if (sprite->speed[axis] == 0) {
                sprite->phase[axis] =
                    relayout_position(group, old, index, axis, (fixed)sprite->phase[axis]);
            } else {
                /* A moving sprite continues from the same angle of its cycle. */
                uint64_t shift = group_class(old, index)->cycles[axis].unit_angle -
                                 group_class(group, index)->cycles[axis].unit_angle;
                sprite->phase[axis] += (uint64_t)(int64_t)sprite->speed[axis] * shift;
            }
        }
    }
}
