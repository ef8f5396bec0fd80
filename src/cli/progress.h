/* A line on a terminal that says how far a long job has come. Elsewhere it stays silent. */
#pragma once

#include <stdint.h>

#include "base/error.h"

struct progress {
    bool wanted, shown;
    int64_t next_ns;
};

void progress_init(struct progress *progress);

/* Call it as often as you like: a short job shows nothing, and a long one ten lines a second. */
void progress_show(struct progress *progress, const char *format, ...) PRINTF_LIKE(2);

/* Wipes the line. */
void progress_finish(struct progress *progress);
