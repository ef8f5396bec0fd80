/* One scene being played: its world, its file, and the clock time at which it started. */
#pragma once

#include "player/content_loader.h"

struct playback_config {
    struct scene_request request;
    struct ratio period_s;                 /* of one refresh */
    const struct confinement *confinement; /* or NULL */
    bool reports_timers;
    bool is_relayout; /* it will take the state of another, so its own first content is of no use */
    struct content_loader_config content;
};

struct playback;

/* Loads the request's scene, and makes its first content. It may be called on any thread. */
struct playback *playback_load(const struct playback_config *config, struct error *error);

/* Takes over a scene that is already loaded, also if it fails. */
struct playback *playback_create(struct scene *scene, const struct playback_config *config,
                                 struct error *error);
void playback_destroy(struct playback *playback);

struct scene *playback_scene(const struct playback *playback);
struct world *playback_world(const struct playback *playback);
struct content_loader *playback_content(const struct playback *playback);

/* Empty for the demo, and for a scene from memory. */
const char *playback_path(const struct playback *playback);

/* Times below are those of the player's clock, which goes on from one playback to the next. */

/* Sets the time at which the world's own clock is 0. Until then, time does not pass for it. */
void playback_start(struct playback *playback, flicks start_time);
bool playback_has_started(const struct playback *playback);

/* The start time, and the time that the world has reached. Both are NEVER until it has started. */
flicks playback_start_time(const struct playback *playback);
flicks playback_clock_time(const struct playback *playback);

/* The start time for a scene that takes over now. NEVER if this one has not started. */
flicks playback_end_time(const struct playback *playback);

/*
 * As content_loader_prepare_frame(), and then gives the videos their frames. Returns how many video
 * frames have been dropped since the last call.
 */
int64_t playback_prepare_frame(struct playback *playback, int64_t deadline_ns);

/* After a jump in time, waits until the content and the video frames of the present are there. */
void playback_wait_for_content(struct playback *playback);

/* Whether the last frame lacked a slide that is still being read. */
bool playback_awaits_slide(const struct playback *playback);

/* As the functions of the world with the same names. */
bool playback_advance(struct playback *playback, flicks clock_time);
bool playback_set_wall_time(struct playback *playback, struct wall_setting setting);
flicks playback_steady_until(const struct playback *playback);
flicks playback_next_event(const struct playback *playback);

/*
 * After a resize, continues where `old`, a playback of the same scene, stands. `old` can then only
 * be destroyed, and shares no memory with this one, so another thread may do that.
 */
void playback_copy_state(struct playback *playback, struct playback *old);
