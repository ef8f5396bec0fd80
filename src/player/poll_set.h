/* Several descriptors behind one. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/*
 * Returns an epoll descriptor that is readable while any of `fds` is, or -1 on failure. Negative
 * entries are skipped.
 */
int poll_set_create(const int *fds, size_t count, struct error *error);

bool poll_set_add(int set_fd, int fd, struct error *error);
void poll_set_remove(int set_fd, int fd);
