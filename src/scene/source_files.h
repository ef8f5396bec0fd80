/*
 * The files of a scene: those that it includes, and then its own. Their lines are numbered in one
 * sequence, so a line number also tells the file. With no includes it is the file's own number.
 */
#pragma once

#include "base/array.h"

struct source_file {
    const char *path;
    int lines_before; /* in the files before it */
};

typedef ARRAY(struct source_file) source_files;

/* The file that holds a line. There must be at least one file. */
static inline const struct source_file *source_file_at(const source_files *files, int line)
{
    size_t index = files->count - 1;
    while (index > 0 && line > 0 && files->items[index].lines_before >= line)
        index--;
    return &files->items[index];
}
