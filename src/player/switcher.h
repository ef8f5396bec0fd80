/*
 * Owns the playback on an output, and replaces it: with another scene, with the same scene read
 * again, or with the same scene laid out for a screen of another size. It keeps the old playback
 * for as long as a transition shows it.
 */
#pragma once

#include "player/data_watcher.h"
#include "player/event_budget.h"
#include "player/output.h"
#include "player/playback_stack.h"
#include "player/request_queue.h"
#include "player/variables.h"

struct switcher_config {
    struct scene_request request; /* of the first scene; later ones have their own path */
    struct output_config output;
    int hud; /* an enum hud_mode, or -1 for each scene's own */
    bool reports_timers;
    struct log log;
    struct variables *variables; /* borrowed */
    bool is_synced; /* a scene starts at the moment of its request, however long it loads */
};

/* With --sync, speeds in px/frame count this as a frame, on any display. */
#define SYNCED_FRAME_S ((struct ratio){1, 60})

struct switcher;

/* Takes over the first scene, also if it fails. The output must outlive the switcher. */
struct switcher *switcher_create(const struct switcher_config *config, struct output *output,
                                 struct scene *scene, struct error *error);
void switcher_destroy(struct switcher *switcher);

/* Valid until switcher_dispatch() or switcher_load() is called. */
struct playback *switcher_playback(const struct switcher *switcher);

/* How many times the scene has been replaced or reloaded. A relayout does not count. */
uint64_t switcher_scene_number(const struct switcher *switcher);

/* The present playback, and the outgoing ones. */
const struct playback_stack *switcher_stack(const struct switcher *switcher);

/* It follows the present playback. */
struct data_watcher *switcher_data_watcher(const struct switcher *switcher);

/* All its scenes share this. */
struct confinement *switcher_confinement(struct switcher *switcher);

/*
 * Brings the transitions to the time of the playing scene. Outgoing scenes matter only to the
 * picture, so a jump in time does not run those that it leaves behind. False if it stopped early.
 */
bool switcher_advance_transitions(struct switcher *switcher, struct event_budget *budget);

/*
 * Asks for a scene file, or with NULL for a reload. Returns an id, or 0 if memory ran out. If it is
 * synced, a reload from outside the scene repeats the last restart.
 */
uint64_t switcher_request(struct switcher *switcher, const char *path, enum request_origin origin);

/* Sets the start time of the first scene, which must not have run yet. */
void switcher_set_first_start(struct switcher *switcher, flicks start_time);

/* Asks for the first scene again, with a cut and with this start time. */
void switcher_restart(struct switcher *switcher, flicks start_time);

/*
 * These load a scene ahead of its request, so that it starts at once: a file for a client, or with
 * NULL none; the playing scene's only link; and the first scene. One of each kind is kept.
 */
void switcher_preload(struct switcher *switcher, const char *path);
void switcher_preload_link(struct switcher *switcher);
void switcher_preload_first(struct switcher *switcher);

/* Whether a request has not ended yet. */
bool switcher_has_request(const struct switcher *switcher);

/* Gives the worlds the refresh period of the display. */
void switcher_follow_display(struct switcher *switcher);

/* Readable when switcher_dispatch() has work, or a playback has content to collect. */
int switcher_fd(const struct switcher *switcher);

/* Whether switcher_dispatch() has a load to start. */
bool switcher_can_start_load(const struct switcher *switcher);

/* Whether a load is in progress or can start. */
bool switcher_is_loading(const struct switcher *switcher);

/*
 * Whether a schedule of the playing scene has asked for another scene before the first frame, and
 * that one is still to come. No frame should be drawn meanwhile.
 */
bool switcher_is_redirecting(const struct switcher *switcher);

/* Starts and delivers the content that waits for no frame. True if a picture may have changed. */
bool switcher_dispatch_content(struct switcher *switcher);

struct request_result {
    uint64_t id;
    struct error error; /* FAULT_NONE if the scene is now playing */
};

/*
 * Starts loads, and swaps in those that have finished. True if a request has ended; then call it
 * again. The world's effect queue must be empty, since effects point into their scene.
 */
bool switcher_dispatch(struct switcher *switcher, struct request_result *result);

/* Drops all requests, and loads a file or a text at once. If that fails the old scene stays. */
bool switcher_load(struct switcher *switcher, const char *path, struct bytes text,
                   struct error *error);
