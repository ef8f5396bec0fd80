/* The calls on a card's device node that do not go through libdrm. Unit tests replace them. */
#pragma once

#include <glob.h>
#include <stdbool.h>
#include <stdint.h>

/* Lists the paths of all cards. Returns false if memory ran out. Always call globfree(). */
bool node_list(glob_t *paths);

/* Returns a non-blocking descriptor, or -1 and sets errno. */
int node_open(const char *path);

/* Whether `path` still names the file that `fd` has open. */
bool node_is_at(int fd, const char *path);

/* Returns NULL and sets errno on failure. Release the memory with munmap(). */
void *node_map(int fd, uint64_t offset, size_t bytes);

/* Describes another process that has the card open. Returns false if this user can see none. */
bool node_find_user(const char *path, char *description, size_t size);
