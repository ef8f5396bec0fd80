/* A progress line on standard error. It is shown only if that is a terminal. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct progress {
    bool wanted, shown;
    int64_t next_ns;
};

void progress_init(struct progress *progress);

/* May be called at any rate. It prints nothing for the first 300 ms, then at most every 100 ms. */
void progress_show(struct progress *progress, const char *format, ...) PRINTF_LIKE(2);

/* Erases the line. */
void progress_finish(struct progress *progress);
