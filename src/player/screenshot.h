/* Pixels in shared memory, so that they can be passed to another process. */
#pragma once

#include "base/error.h"
#include "base/surface.h"

/* All zeros is none. */
struct screenshot {
    struct surface surface;
    int fd;
};

bool screenshot_init(struct screenshot *screenshot, struct size size, struct error *error);
void screenshot_finish(struct screenshot *screenshot);
