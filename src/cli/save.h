/* Writes a file so that a failure leaves no cut-off file, and keeps the earlier one. */
#pragma once

#include <stdio.h>

#include "base/error.h"

struct file_contents {
    /* False, with errno set, on failure. It may be called twice. */
    bool (*write)(const void *data, FILE *stream);
    const void *data;
};

/* Fails where save_file() would for a missing folder or permission. It changes no file. */
bool save_check_path(const char *path, struct error *error);

/*
 * Writes a temporary file beside the path, or beside the target of a symbolic link, and renames it.
 * What a rename would damage or cannot replace is written in place: a device, a FIFO, an open
 * descriptor such as /dev/stdout, and a file with hard links, another owner or a read-only folder.
 *
 * In these functions, a write that gave up after SIGINT or SIGTERM (signals.h) is no failure.
 */
bool save_file(const char *path, struct file_contents contents, struct error *error);
bool save_to_stdout(struct file_contents contents, struct error *error);
bool flush_stdout(struct error *error);
