/* A group: a layer of sprites that all move, animate and end by one plan. */
#pragma once

#include "engine/layer.h"
#include "engine/tile_path.h"

struct group_plan {
    struct picture *const *pictures;
    size_t picture_count;
    const struct sprite_anim *anims; /* new sprites take them in turn */
    size_t anim_count;

    int32_t count; /* sprites at the start */
    int32_t extra; /* further ones from --sprites, created as `add` creates them */
    int32_t min, max;

    /* Of these two, one that was not given has a unit whose divisor is 0. */
    struct velocity velocity;
    struct speed_range speed;
    enum edge edge;
    struct rect area; /* empty for the whole scene */
    struct tile_path path;
    struct action_list on_end, on_hit;
    /* Bit N of the mask is set if it collides with the group whose collision_index is N. */
    uint64_t collision_mask;
    uint8_t collision_index;
};

extern const struct layer_ops group_ops;

/* NULL if the layer is not a group. */
static inline const struct group_plan *group_plan_of(const struct layer_plan *layer)
{
    return layer->ops == &group_ops ? layer->data : NULL;
}

int64_t group_count(const struct layer *layer);

/* Adds sprites, or removes the newest, within the plan's bounds. False if memory ran out. */
bool group_set_count(struct layer *layer, int64_t wanted);
