/* A world with a plan that is written by hand, for testing the engine alone. */
#pragma once

#include "base/random.h"
#include "engine/emitter.h"
#include "engine/group.h"
#include "engine/map_layer.h"
#include "engine/text_layer.h"
#include "engine/world.h"

#define FIXTURE_MAX_LAYERS 4
#define FIXTURE_FRAMES 5
#define MS FLICKS_PER_MS
#define SECOND FLICKS_PER_SECOND
#define DAY (86400 * SECOND)

/* It points into itself, so it is never copied. */
struct world_fixture {
    struct plan plan;
    struct layer_plan layers[FIXTURE_MAX_LAYERS];
    struct group_plan groups[FIXTURE_MAX_LAYERS]; /* by layer index */
    struct emitter_plan emitter;                  /* for a test that makes one layer another kind */
    struct text_plan text;
    struct map_plan map;
    struct sprite_anim anims[FIXTURE_MAX_LAYERS];
    struct timer_plan timers[FIXTURE_MAX_LAYERS];
    struct action actions[3 * FIXTURE_MAX_LAYERS];
    size_t action_count;
    struct world *world;
    struct draw_list list;
};

const struct action_type *action_named(const char *name);

/* An empty scene of 200x100. */
void world_fixture_init(struct world_fixture *fixture);
void world_fixture_finish(struct world_fixture *fixture);

/* Adds a group of one still 10x10 sprite at the top left. Its animation is anims[its index]. */
struct layer_plan *world_fixture_add_group(struct world_fixture *fixture);
struct group_plan *group_of(struct layer_plan *layer);
void world_fixture_add_timer(struct world_fixture *fixture, enum timer_kind kind,
                             struct ratio interval, struct action action);
struct action_list world_fixture_add_action(struct world_fixture *fixture, struct action action);

/* Fills the fixture with random groups and timers. */
void world_fixture_randomise(struct world_fixture *fixture, uint64_t seed);

void world_fixture_start(struct world_fixture *fixture, struct ratio refresh_hz);

/* Advances and draws. Returns the first item. */
const struct draw_item *world_fixture_draw_at(struct world_fixture *fixture, flicks clock_time);
void world_fixture_run_action(struct world_fixture *fixture, const char *name, uint32_t target,
                              int64_t amount);
void assert_same_picture(const struct world_fixture *a, const struct world_fixture *b);
