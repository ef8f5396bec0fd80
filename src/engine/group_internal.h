/* The inside of a group, for the files that make one up. */
#pragma once

#include "base/random.h"
#include "engine/event_queue.h"
#include "engine/group.h"

/* What a sprite was born with. Where it is now is worked out from this, and never stored. */
struct sprite {
    union {
        /* With an edge that turns it: its phase on each cycle, or at speed 0 its position. */
        uint64_t phase[2];
        struct {
            fixed origin[2];
            int64_t launch_time;
        } straight;
    };
    int32_t speed[2];
    flicks born;
};

/* A sprite's sprite_class is its look times two, plus one if its speed came from the plan's range.
 */
typedef uint16_t class_index;
#define CLASS_ENDED UINT16_MAX

/* What the sprites of one sprite_class have in common at an instant. */
struct sprite_class {
    const struct sprite_anim *anim;
    struct speed_unit unit;
    int32_t refinement; /* how much finer that is than the plan's, to take what bounces give */
    struct cycle cycles[2];
    flicks cycles_age; /* when those were worked out */
};

struct group {
    struct layer layer;
    const struct group_plan *plan;
    struct random random;
    struct sprite_class *classes;

    /* Oldest first. Those that have ended stay as gaps until they outnumber the living. */
    ARRAY(struct sprite) sprites;
    ARRAY(class_index) class_of;
    int64_t living;
    size_t tick_end; /* the sprites before this index existed when the last collision tick began */
    size_t next_anim;
    bool touched;            /* a sprite has come or gone since the start */
    struct event_queue ends; /* by sprite; unused if none can end */
};

/* The sprite_class, with its cycles brought up to date. */
const struct sprite_class *group_class(struct group *group, class_index index);

/* Whether the edge is one that turns sprites back into their area. */
static inline bool group_is_cyclic(const struct group *group)
{
    return group->plan->edge == EDGE_BOUNCE || group->plan->edge == EDGE_WRAP;
}

static inline fixed cyclic_position(const struct cycle *cycle, const struct sprite *sprite,
                                    int axis)
{
    if (sprite->speed[axis] == 0)
        return (fixed)sprite->phase[axis];
    return cycle_position(cycle, sprite->phase[axis], sprite->speed[axis]);
}

fixed sprite_position(const struct group *group, const struct sprite_class *sprite_class,
                      const struct sprite *sprite, int axis);

/* Sends a sprite off from a place, now. */
void group_launch(struct group *group, size_t index, const fixed position[2],
                  const int32_t speed[2]);

bool group_touch(struct layer *layer, enum touch_phase phase, struct point at,
                 struct action_list *actions);

/* Moves sprites that were born into the old group's scene to their like places in this one's. */
void group_relayout(struct group *group, struct group *old);

bool group_draw(struct layer *layer, struct draw_list *list, flicks *steady_until);
