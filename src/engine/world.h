/*
 * A scene in play. Its picture depends on the clock's reading and on the actions so far, never on
 * the steps by which the clock got there. It does no I/O and has no floating point.
 */
#pragma once

#include "base/draw_list.h"
#include "engine/plan.h"

/* Does the actions that reach outside the world, at the moment they happen. */
struct world_host {
    /* False ends world_advance() at this moment. May be NULL. */
    bool (*perform)(void *context, const struct action *action);
    void *context;
    void (*note_timer)(void *context, const char *name); /* after its actions; may be NULL */
};

struct world;

/* The clock starts at 0. `period_s` is one refresh. NULL if memory ran out. */
struct world *world_create(const struct plan *plan, struct ratio period_s, struct world_host host);
void world_destroy(struct world *world);

/* Speeds in px/frame go on from where they stand. */
void world_set_period(struct world *world, struct ratio period_s);

/*
 * Moves the clock forward, and makes everything on the way happen at its own time. To keep its
 * caller responsive it gives up after some tens of milliseconds' worth of events, and returns
 * false; call it again to go on.
 */
bool world_advance(struct world *world, flicks clock_time);

/* Acts at the present reading. False if memory ran out. */
bool world_act(struct world *world, const struct action *action);

/* A finger at a point of the scene. It goes to the topmost layer there that answers to taps. */
void world_touch(struct world *world, enum touch_phase phase, struct point at);

/* Somebody touched the controls: idle timers start again. */
void world_note_input(struct world *world);

/* Replaces the list's contents with the present picture. False if memory ran out. */
bool world_draw(struct world *world, struct draw_list *list);

/* The reading until which nothing happens and the picture last drawn holds; maybe NEVER. */
flicks world_steady_until(const struct world *world);

/* The reading at which something happens next, whether or not it shows; maybe NEVER. */
flicks world_next_event(const struct world *world);

/*
 * Gives a new world the state of an old one, whose plan differs only in the scene's size and what
 * follows from that. The old one is then fit only to be destroyed.
 */
void world_copy_state(struct world *world, struct world *old);

struct world_stats {
    flicks clock_time, time;
    int64_t sprites;
    bool paused;
};

struct world_stats world_stats(const struct world *world);
