/*
 * The run-time state of a scene. Its picture depends on the clock time and on the actions so far,
 * never on the steps by which the clock got there. It does no I/O and has no floating point.
 */
#pragma once

#include "base/draw_list.h"
#include "engine/provider.h"

struct video;
struct world;

/* The clock starts at 0. `period_s` is one refresh. NULL if memory ran out. */
struct world *world_create(const struct plan *plan, struct ratio period_s);
void world_destroy(struct world *world);

/* Changes the refresh period. Sprites with a speed in px/frame keep their positions. */
void world_set_period(struct world *world, struct ratio period_s);

/*
 * Gives the wall time, for clocks and schedules; first before the world starts, and then whenever
 * it may have changed. True if that may have changed the world's events or picture.
 */
bool world_set_wall_time(struct world *world, struct wall_setting setting);
bool world_has_wall_time(const struct world *world);

/*
 * Moves the clock forward, and runs each event on the way at its own time. Returns false if it
 * stopped early: after an event that queued an effect or made an urgent request for content or
 * changed the voices, or after WORK_LIMIT units of work. Take the effects, and call it again.
 */
bool world_advance(struct world *world, flicks clock_time);

/* Runs an action at the present time, or queues it if it is an effect. False if memory ran out. */
bool world_run_action(struct world *world, const struct action *action);

/*
 * Tests an action's `if`, and gives its `{…}` their values. The result is valid until the next
 * action. False if it is not to run; a value that does not suit it has then queued a warning.
 */
bool world_resolve_action(struct world *world, const struct action *action,
                          struct action *resolved);

/* The actions between these two are one list: `on-change` and `when` wait until its end. */
void world_begin_actions(struct world *world);
void world_end_actions(struct world *world);

/*
 * Runs `on-change` and `when` for the values that were changed from outside the world. Until its
 * first advance or action a world is loading: no `on-change` fires, and `when` has no fades.
 */
void world_handle_changes(struct world *world);

/* Passes a touch at a point of the scene to the topmost layer there that takes touches. It counts
 * as input unless it is TOUCH_CANCEL. */
void world_touch(struct world *world, enum touch_phase phase, struct point at);

/* Restarts the idle timers, and runs the `on-wake` of those that have fired. */
void world_note_input(struct world *world);

/* Takes the oldest queued effect, which is valid until the next call. False if there is none. */
bool world_next_effect(struct world *world, struct effect *effect);

/* From now on, each timer that fires queues an effect. */
void world_report_timers(struct world *world);

/* Has the layers request the content for the present picture. */
void world_update(struct world *world);

/* Then has them ask for the frames of their videos, and returns the list of those. */
struct video *world_request_videos(struct world *world);

struct content_slots *world_content_slots(struct world *world);

const struct voices *world_voices(const struct world *world);

size_t world_live_image_count(const struct world *world);
struct live_image *world_live_image(const struct world *world, size_t index);

/* Tells the layer of a slot that content_slot_answer() has given it an answer. */
void world_content_arrived(struct world *world, struct content_slot *slot);

/* Whether each `emit` and each change of a variable queues an effect. At first they do not. */
void world_report_events(struct world *world, bool reports);

/* Replaces the list's contents with the present picture. False if memory ran out. */
bool world_draw(struct world *world, struct draw_list *list);

/* The clock time until which there is no event and the picture last drawn holds. May be NEVER. */
flicks world_steady_until(const struct world *world);

/* The clock time of the next event, whether or not it changes the picture. May be NEVER. */
flicks world_next_event(const struct world *world);

/*
 * After a resize, copies run-time state from the old world, whose plan differs only in the scene's
 * size and what follows from that. The old world can then only be destroyed.
 */
void world_copy_state(struct world *world, struct world *old);

struct world_stats {
    flicks clock_time, time;
    int64_t sprites;
    bool paused;
    int64_t work; /* since the last world_advance() began; see work.h */
};

struct world_stats world_stats(const struct world *world);

/* The plan's index of the layer whose batches have this draw_batch_owner(), or -1. */
int64_t world_layer_of_owner(const struct world *world, uint32_t owner);

/* The rest is for the `run` of action types. Indexes are those of the plan. */

struct layer *world_layer(const struct world *world, size_t index);

struct provider *world_provider(const struct world *world, size_t index);

/* Call this after a change that may move the provider's next event. */
void world_schedule_provider(struct world *world, const struct provider *provider);

/* The template with the present values, until the next call. NULL if memory ran out. */
const char *world_expand(struct world *world, const struct text_template *template);

/* False if memory ran out. */
bool world_emit(struct world *world, const char *text);

/* Call this after a change that may move the next event of the layer or of its descendants. */
void world_schedule_layer(struct world *world, const struct layer *layer);

/* Starts the timer or tween with this `order` afresh, or stops it. */
void world_set_running(struct world *world, uint32_t order, bool running);

/* Starts another voice of the sound with this index, or stops all of them. */
void world_set_sounding(struct world *world, uint32_t index, bool sounding);

void world_set_paused(struct world *world, bool paused);

/*
 * Finds where the tap, hit or end that caused the running action happened, in the coordinates of
 * this layer's parent. False for other causes.
 */
bool world_event_position(const struct world *world, const struct layer *layer, struct point *at);

/* Counts work towards WORK_LIMIT: as much as it takes to add this many sprites. */
void world_add_work(struct world *world, int64_t sprites);
