/* The file of --events. Each line is written as its event happens. */
#pragma once

#include <stdio.h>

#include "base/log.h"

/* All zeros is no file. */
struct event_file {
    const char *path;
    FILE *stream;
    int failure; /* the errno of the first write that failed, or 0 */
};

/* The path "-" is standard output. With NULL, `lines` stays as it is. */
bool event_file_open(struct event_file *file, const char *path, struct log *lines,
                     struct error *error);

/* Fails if any line could not be written. */
bool event_file_close(struct event_file *file, struct error *error);
