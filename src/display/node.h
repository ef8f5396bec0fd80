/* A card as a device file: the few calls on it that do not go through libdrm. */
#pragma once

#include <glob.h>
#include <stdbool.h>
#include <stdint.h>

/* The paths of all cards. False if memory ran out; globfree() the list either way. */
bool node_list(glob_t *paths);

/* A descriptor that never blocks, or -1 with errno. */
int node_open(const char *path);

/* Whether the path still leads to the file that was opened. */
bool node_is_at(int fd, const char *path);

/* NULL with errno on failure. Release it with munmap(). */
void *node_map(int fd, uint64_t offset, size_t bytes);

/* Names another process that has the card open. False if none is visible to this user. */
bool node_find_user(const char *path, char *description, size_t size);
