/* The private types of a group, shared by group.c and the group_*.c files. */
#pragma once

#include "base/random.h"
#include "engine/event_queue.h"
#include "engine/group.h"
#include "engine/live_anims.h"
#include "engine/prefix_sums.h"

/* A sprite's state at launch. Its current position is computed from this, and never stored. */
struct sprite {
    union {
        /* With EDGE_BOUNCE or EDGE_WRAP: its phase on each cycle, or at speed 0 its position. */
        uint64_t phase[2];
        struct {
            fixed origin[2];
            int64_t launch_time;
        } straight;
    };
    int32_t speed[2];
    flicks born;
};

/* Twice the index of a sprite's animation, plus 1 if its velocity is random. */
typedef uint16_t class_index;
#define CLASS_ENDED UINT16_MAX

/* The state shared by all sprites with the same animation and speed unit. */
struct sprite_class {
    const struct sprite_anim *anim;
    struct speed_unit unit;
    int32_t refinement; /* times finer than the plan's unit, for speeds after a collision */
    struct cycle cycles[2];
    flicks cycles_age; /* the age at which the cycles were computed */
};

struct group {
    struct layer layer;
    const struct group_plan *plan;
    struct random random;
    struct sprite_class *classes; /* with live images, followed by room for a copy */
    struct live_anims live;

    /* Oldest first. Ended sprites stay as gaps until they outnumber the live ones. */
    ARRAY(struct sprite) sprites;
    ARRAY(class_index) class_of;
    /* Only if `angle` or `spin` is a range: how many sprites were created before each. */
    ARRAY(uint32_t) serials;
    uint32_t next_serial;
    int64_t live_count;
    size_t tick_end; /* the sprites before this index existed when the last collision tick began */
    size_t next_anim;
    bool changed;            /* a sprite was added, ended or bounced */
    struct event_queue ends; /* by sprite; unused if none can end */

    /* To find a sprite's place in the line. Used only on a path, and if sprites can end. */
    struct prefix_sums gaps; /* by sprite: 1 if it has ended */
    flicks last_end;         /* the age at which a sprite last ended by itself */
    int64_t last_end_count;  /* how many ended at that age */
};

/* Returns a class, with its cycles updated to the current age. */
const struct sprite_class *group_class(struct group *group, class_index index);

static inline bool group_has_serials(const struct group *group)
{
    const struct layer_plan *plan = group->layer.plan;
    return plan->angle_spread != 0 || plan->spin.low != plan->spin.high;
}

/* Whether the sprites bounce or wrap. */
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

/* A sprite's present speed along an axis. A bounce changes its sign. */
static inline int32_t sprite_speed(const struct group *group,
                                   const struct sprite_class *sprite_class,
                                   const struct sprite *sprite, int axis)
{
    int32_t speed = sprite->speed[axis];
    return group_is_cyclic(group) &&
                   cycle_is_returning(&sprite_class->cycles[axis], sprite->phase[axis], speed)
               ? -speed
               : speed;
}

/* Restarts a sprite's motion now, from this position and with this speed. */
void group_launch(struct group *group, size_t index, const fixed position[2],
                  const int32_t speed[2]);

/* Moves the sprites copied from `old` to their positions for the new size of scene or image. */
void group_relayout(struct group *group, struct group *old);

/* The top left of the sprite that is `behind` places behind the first on the path. */
struct point group_path_position(const struct group *group, int64_t behind);

bool group_draw(struct layer *layer, struct list_builder *builder, flicks *steady_until);
