/* The WAV file of `render --audio`. */
#pragma once

#include "cli/options.h"
#include "player/sound_target.h"

/* All zeros is no file. */
struct mix_file {
    const char *path;
    FILE *stream;
    int64_t length, expected_length; /* in samples */
    int failure;                     /* the errno of the first write that failed */
};

/* Refuses a wrong name and too many frames. It changes no file. */
bool mix_file_check(const struct options *options, struct error *error);

/* Creates the file if the options name one, and makes `sink` write to it. */
bool mix_file_open(struct mix_file *file, const struct options *options, struct sound_sink *sink,
                   struct error *error);

/* The clock time at which so many frames end. */
flicks mix_file_end_time(const struct options *options, int64_t frames);

/* Fails if a write has failed. */
bool mix_file_close(struct mix_file *file, struct error *error);
