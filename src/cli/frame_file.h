/* Writes the frames of `render`, and screenshots, as PNG or PPM. */
#pragma once

#include "base/error.h"
#include "base/pattern.h"
#include "base/surface.h"
#include "cli/progress.h"

struct frame_file {
    struct pattern paths;
    bool to_stdout;
    bool writes_every_frame; /* to a stream or numbered files; otherwise only the last one */
    int64_t count, expected;
    struct progress progress;
    const struct surface *last;
};

/* Refuses the extension of another format, and a path that cannot be written. */
bool frame_check_name(const char *path, struct error *error);

/* Writes a PPM if the path ends in .ppm, and otherwise a PNG. */
bool frame_write(const char *path, const struct surface *frame, struct error *error);

/* `name` is the value of -o. Fails if frames could not be written to it. */
bool frame_file_init(struct frame_file *file, const char *name, int64_t expected,
                     struct error *error);

/* The callback of a struct frame_sink. Its context is the frame_file. */
bool frame_file_add(void *context, const struct surface *frame, struct error *error);

/* Writes the last frame, unless every frame was written. Call it before the display is destroyed.
 */
bool frame_file_complete(struct frame_file *file, struct error *error);
