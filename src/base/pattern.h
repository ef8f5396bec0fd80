/*
 * Paths of numbered files. %d or %0Nd stands for the number, and in a path that has one of those,
 * %% stands for %. A file or folder that exists is taken as it is written.
 */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pattern {
    char text[PATH_MAX]; /* the path without its %d; with none, the path of the one file */
    int number_count;    /* how many %d the path has; callers refuse more than one */
    int number_at;       /* where in `text` the number goes */
    int number_width;    /* the N of %0Nd, or 0 */
};

/* False if the path is too long. */
bool pattern_parse(struct pattern *pattern, const char *path);

/*
 * For files to read. The first `folder_length` bytes are never special. If the path leads to files
 * numbered from 0 or 1 when only its %d is special, it means those files.
 */
bool pattern_parse_existing(struct pattern *pattern, const char *path, size_t folder_length);

/* The path of the file with this number. False if that is too long. */
bool pattern_expand(const struct pattern *pattern, int64_t number, char path[PATH_MAX]);
