/* A display in plain memory, with the same swapchain as a KMS display. */
#pragma once

#include "display/display.h"

/* Receives each presented frame. The frame stays valid until the next one is presented. */
struct frame_sink {
    bool (*take)(void *context, const struct surface *frame, struct error *error); /* or NULL */
    void *context;
};

struct display *memory_display_create(struct size size, struct ratio period_s,
                                      struct frame_sink sink, struct error *error);

/* A sink that stores a pointer to each frame in *last. */
struct frame_sink frame_sink_keeping(const struct surface **last);
