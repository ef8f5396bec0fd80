/* Reads files and resolves paths that users give. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cancel.h"

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* Opens a regular file for reading, with the same errors as file_read(). Returns -1 if it fails. */
int file_open(const char *path, struct error *error);

/*
 * Reads up to `max_bytes` of a regular file, and appends a NUL that `size` does not count. Errors
 * name the file, and suggest one whose name differs only in letter case.
 */
bool file_read_start(const char *path, size_t max_bytes, struct bytes *contents,
                     struct error *error);

/* Reads a whole file. One of more than `max_bytes` is refused without being read. */
bool file_read(const char *path, uint64_t max_bytes, struct bytes *contents, struct error *error);

/* As file_read(), but it stops early if it is cancelled. */
bool file_read_cancellable(const char *path, uint64_t max_bytes, struct cancel cancel,
                           struct bytes *contents, struct error *error);

void bytes_free(struct bytes *bytes);

/*
 * Resolves `name` against the folder of the file `relative_to`, or against the working directory if
 * that is NULL. Backslashes in `name` become slashes, and path_match_accents() is applied.
 */
bool path_resolve(const char *relative_to, const char *name, char path[PATH_MAX],
                  struct error *error);

/* How many bytes of `relative_to` path_resolve() puts before `name`. */
size_t path_folder_length(const char *relative_to, const char *name);

/*
 * If there is no such file, but there is one whose accents are composed differently, changes the
 * path to that one's. macOS stores é as e and a combining accent, and keyboards type one character.
 */
void path_match_accents(char path[PATH_MAX]);

/* Whether both paths refer to the same existing file. */
bool paths_are_same_file(const char *first, const char *second);

/* Removes each "." and "..", so that a path that is resolved repeatedly does not grow. */
void path_normalize(const char *path, char normal[PATH_MAX]);

/* Whether the path ends in this extension, such as ".png", in any letter case. */
bool path_has_extension(const char *path, const char *extension);

/*
 * Whether there is a file whose path differs from this one at most in the case of A to Z and in how
 * accents are composed; if so, `real` gets its path.
 */
bool path_find_any_case(const char *path, char real[PATH_MAX]);

/*
 * Follows symbolic links to a name, which need not exist. False at a link in /proc, which stands
 * for an open descriptor and not for a name.
 */
bool path_follow_links(const char *path, char target[PATH_MAX]);
