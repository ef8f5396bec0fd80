/* Where `render` puts its frames. */
#pragma once

#include "base/error.h"
#include "base/pattern.h"
#include "base/surface.h"
#include "cli/progress.h"

struct frame_file {
    struct pattern paths;
    bool to_stdout;
    bool each; /* a stream or numbered files; otherwise only the last frame is written */
    int64_t count, expected;
    struct progress progress;
    const struct surface *last;
};

/* One frame in one file: a PPM if the name says so, and otherwise a PNG. */
bool frame_check_name(const char *path, struct error *error);
bool frame_write(const char *path, const struct surface *frame, struct error *error);

/* Refuses a name that cannot work, before anything is drawn. */
bool frame_file_init(struct frame_file *file, const char *name, int64_t expected,
                     struct error *error);

/* As a struct frame_sink, whose context is the frame file. */
bool frame_file_take(void *context, const struct surface *frame, struct error *error);

/* Call it while the last frame still exists. */
bool frame_file_complete(struct frame_file *file, struct error *error);
