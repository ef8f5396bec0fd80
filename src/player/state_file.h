/*
 * The file of --state, which holds the kept variables:
 *
 *     {"version": 1, "variables": {"ticket": "007"}}
 *
 * Values are passed as a JSON object of strings. Its keys are in lower case, since the names of
 * variables match in any letter case.
 */
#pragma once

#include <jansson.h>
#include <limits.h>

#include "base/log.h"

#define STATE_FORMAT_VERSION 1

struct state_file {
    char path[PATH_MAX]; /* absolute, and not a symbolic link */
    char folder[PATH_MAX];
    int lock_fd;
    bool is_damaged; /* and still in its place, so it must be renamed before a write */
};

/* Takes a lock that keeps other players away. The folder must exist; the file need not. */
bool state_file_open(struct state_file *file, const char *path, struct error *error);
void state_file_close(struct state_file *file);

/*
 * A missing or empty file has no values. Nor has a damaged one, which is logged and renamed to
 * FILE.damaged. NULL for a file of a later version, or one that cannot be read.
 */
json_t *state_file_read(struct state_file *file, const struct log *log, struct error *error);

/* Replaces the file atomically, and waits until that is on disk. */
bool state_file_write(struct state_file *file, json_t *values, struct error *error);

/* The name may have any letter case. *text is NULL for no value. False if memory ran out. */
bool state_values_get(const json_t *values, const char *name, const char **text);
bool state_values_set(json_t *values, const char *name, const char *text);
