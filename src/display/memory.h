/* A display made of plain memory, whose buffers rotate as a real one's do. */
#pragma once

#include "display/display.h"

/* Gets each presented frame, and may read it. It stays whole until the next one has been given. */
struct frame_sink {
    bool (*take)(void *context, const struct surface *frame, struct error *error); /* or NULL */
    void *context;
};

struct display *memory_display_create(struct size size, struct ratio period_s,
                                      struct frame_sink sink, struct error *error);

/* A sink that only notes each frame in *last. */
struct frame_sink frame_sink_keeping(const struct surface **last);
