/*
 * Where the mix goes: to a sink, which gets every sample in the calls that are made here, or to a
 * sound device, whose thread does the mixing. For a device, no call but the last waits.
 */
#pragma once

#include "audio/spans.h"
#include "base/cancel.h"
#include "base/log.h"

struct sound_sink {
    void (*write)(void *context, const struct stereo_sample *samples, size_t count);
    void *context;
    int64_t from, until; /* the positions that it wants */
};

struct sound_config {
    struct sound_sink sink; /* if it has no `write`, the device is used */
    const char *device;     /* an ALSA name, or NULL for the default */
};

struct sound_target;

/* It opens no device and starts no thread until it is first active. */
struct sound_target *sound_target_create(const struct sound_config *config, struct cancel cancel,
                                         struct log log, struct error *error);
void sound_target_destroy(struct sound_target *target);

/* Call this before a sound is put in a span. It is then kept for as long as it may be mixed. */
bool sound_target_keep(struct sound_target *target, struct sound *sound);

/* Replaces the spans that are mixed. False if the device's thread is using them: try again soon. */
bool sound_target_set_spans(struct sound_target *target, const struct spans *spans);

/* Gives a sink the samples up to this position. */
void sound_target_write(struct sound_target *target, int64_t until);

/* For a device, as the functions of audio/sound_output.h. */
void sound_target_set_active(struct sound_target *target, bool is_active);
void sound_target_set_clock(struct sound_target *target, flicks lead);
void sound_target_set_connector(struct sound_target *target, const char *name);
