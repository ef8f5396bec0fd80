/* Several descriptors behind one. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/*
 * Returns an epoll descriptor that is readable while any of `fds` is, or -1 on failure. Negative
 * entries are skipped.
 */
int poll_set_create(const int *fds, size_t count, struct error *error);
