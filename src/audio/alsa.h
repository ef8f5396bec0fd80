/*
 * All that uses alsa-lib: a stream to a device, and the list of devices. None of alsa-lib's own
 * messages is printed. In a build without it, no stream opens and the list is empty.
 */
#pragma once

#include <stddef.h>

#include "base/array.h"
#include "base/error.h"
#include "base/media_info.h"

/* Fails in a build without alsa-lib. */
bool alsa_check_built(struct error *error);

struct alsa_stream;

/*
 * Opens the first of the devices that can play, for 32 ms of sound at a time. It does not pass over
 * a busy one. `names` ends with NULL, and *name becomes the last that was tried.
 */
struct alsa_stream *alsa_open(const char *const *names, const char **name, struct error *error);
void alsa_close(struct alsa_stream *stream);

enum alsa_result {
    ALSA_DONE,
    ALSA_UNDERRUN, /* the stream has run empty, and starts again with the next write */
    ALSA_FAILED,   /* the error is set, and the stream must be closed */
};

/* Waits for room for `count` samples, and gives the number that will be heard before them. */
enum alsa_result alsa_await_room(struct alsa_stream *stream, size_t count, int64_t *delay,
                                 struct error *error);
enum alsa_result alsa_write(struct alsa_stream *stream, const struct stereo_sample *samples,
                            size_t count, struct error *error);

struct sound_device {
    char name[64];         /* for --audio */
    char description[192]; /* may hold any bytes */
    struct error obstacle; /* why the card cannot be used; `name` is then its node */
};

typedef ARRAY(struct sound_device) sound_device_list;

/* Appends each card's devices that can play. Free `items` afterwards. */
bool alsa_list_devices(sound_device_list *devices, struct error *error);
