/*
 * Plays a mix on an ALSA device, from a thread of its own, so that no call here waits for a device.
 *
 * The display is the clock: sample N of the mix is heard when the player's clock is at
 * N * FLICKS_PER_SAMPLE. A sound card runs a little fast or slow, and the output makes up for that.
 * A device that is missing, unplugged or broken is logged once, and tried again until it works.
 */
#pragma once

#include "base/log.h"
#include "base/media_info.h"

struct sound_output_config {
    const char *device; /* an ALSA name, or NULL for the HDMI port in use and else ALSA's default */
    /* Called on the output's thread. Each call goes on where the last ended, unless it has to jump.
     */
    void (*mix)(void *context, int64_t position, struct stereo_sample *samples, size_t count);
    void *context;
    struct log log; /* also written on that thread */
};

struct sound_output;

/* A missing device is no failure here, but a build without alsa-lib is. */
struct sound_output *sound_output_open(const struct sound_output_config *config,
                                       struct error *error);
void sound_output_close(struct sound_output *output);

/* How far the player's clock is ahead of the monotonic clock. Nothing plays before the first call.
 */
void sound_output_set_clock(struct sound_output *output, flicks lead);

/* Call this after each modeset and hot-plug, with a connector's name such as "HDMI-A-1", or NULL.
 */
void sound_output_set_connector(struct sound_output *output, const char *name);

/*
 * While it is not active, the device is closed and the thread sleeps. An output starts so. Keep it
 * active between sounds, since a television is silent for the first moments of a new stream.
 */
void sound_output_set_active(struct sound_output *output, bool is_active);
