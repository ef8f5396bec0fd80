/*
 * All the sound of a player. It follows the voices of the playing scene, turns their changes into
 * spans, and passes those to the target. A NULL soundtrack is that of a player with no sound, and
 * every function here but the first accepts it.
 */
#pragma once

#include "player/sound_target.h"
#include "player/switcher.h"

struct soundtrack;

/* The switcher is borrowed. */
struct soundtrack *soundtrack_create(const struct sound_config *config,
                                     const struct switcher *switcher, struct cancel cancel,
                                     struct log log, struct error *error);
void soundtrack_destroy(struct soundtrack *soundtrack);

/*
 * Takes up a change of the voices or of the scene. Call it before the scene's time moves, and
 * before the scene is replaced.
 */
void soundtrack_follow(struct soundtrack *soundtrack);

/* A sound that starts before this clock time is never delayed, so its past is not heard. */
void soundtrack_skip_to(struct soundtrack *soundtrack, flicks clock_time);

/* Sets the volume of the whole mix, from the time that the scene has reached. */
void soundtrack_set_volume(struct soundtrack *soundtrack, fixed volume);

/*
 * The same for a sound and a layer of the playing scene, as a share of their own volume. Each is an
 * index, or -1. False if memory ran out.
 */
bool soundtrack_set_volume_of(struct soundtrack *soundtrack, int32_t sound, int32_t layer,
                              fixed volume);

/* Gives a sink the mix up to a clock time. Nothing before that time may change afterwards. */
void soundtrack_write(struct soundtrack *soundtrack, flicks until);

/*
 * Call this at the end of each turn. It hands the turn's changes to the sink or the device.
 * Returns the monotonic time at which it must be called again, or NEVER.
 */
int64_t soundtrack_dispatch(struct soundtrack *soundtrack, const struct output *output,
                            bool is_away);

/* Whether a device is playing, so that the scene's events should run a little before their time. */
bool soundtrack_is_live(const struct soundtrack *soundtrack);

/* Call this when the display has changed. */
void soundtrack_follow_display(struct soundtrack *soundtrack, const struct display *display);
