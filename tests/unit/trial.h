/* A world with a plan that is written by hand, for testing the engine alone. */
#pragma once

#include "base/random.h"
#include "engine/emitter.h"
#include "engine/group.h"
#include "engine/map_layer.h"
#include "engine/text_layer.h"
#include "engine/world.h"

#define TRIAL_MOST 4
#define TRIAL_FRAMES 5
#define MS FLICKS_PER_MS
#define SECOND FLICKS_PER_SECOND
#define DAY (86400 * SECOND)

/* It points into itself, so it is never copied. */
struct trial {
    struct plan plan;
    struct layer_plan layers[TRIAL_MOST];
    struct group_plan groups[TRIAL_MOST]; /* by layer index */
    struct emitter_plan emitter;          /* for a test that makes one layer another kind */
    struct text_plan text;
    struct map_plan map;
    struct sprite_anim anims[TRIAL_MOST];
    struct timer_plan timers[TRIAL_MOST];
    struct action actions[3 * TRIAL_MOST];
    size_t action_count;
    struct world *world;
    struct draw_list list;
};

const struct action_type *action_named(const char *name);

/* An empty scene of 200x100. */
void trial_init(struct trial *trial);
void trial_finish(struct trial *trial);

/* A group of one still sprite of 10x10 at the top left. Its look is trial->looks[its index]. */
struct layer_plan *trial_group(struct trial *trial);
struct group_plan *group_of(struct layer_plan *layer);
void trial_timer(struct trial *trial, enum timer_kind kind, struct ratio interval,
                 struct action action);
struct action_list trial_action(struct trial *trial, struct action action);

/* Groups and timers of every sort. */
void trial_randomise(struct trial *trial, uint64_t seed);

void trial_start(struct trial *trial, struct ratio refresh_hz);

/* Advances and draws. Returns the first item. */
const struct draw_item *trial_at(struct trial *trial, flicks clock_time);
void trial_act(struct trial *trial, const char *name, uint32_t target, int64_t amount);
void assert_same_picture(const struct trial *a, const struct trial *b);
