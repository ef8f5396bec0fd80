/* The memory that a scene's pictures may take. It is asked before memory is spent. */
#pragma once

#include "base/bitmap.h"
#include "base/cancel.h"
#include "base/file.h"

/* Is told of each file just before it is read, or found missing. */
struct file_observer {
    void (*note)(void *context, const char *path); /* or NULL */
    void *context;
};

struct budget {
    uint64_t limit_bytes, used_bytes;
    struct file_observer observer;
    struct cancel cancel;
};

/* Half of the machine's memory, or of the process's if that is capped. */
uint64_t budget_default_limit(void);

/* Fails, with the cure, if the limit would be passed. */
bool budget_reserve(struct budget *budget, uint64_t bytes, struct error *error);
void budget_release(struct budget *budget, uint64_t bytes);

/* Tells the observer of a file that was looked for. */
void budget_notify_file(const struct budget *budget, const char *path);

/* Reads a whole file, which counts against the budget until it is released. Errors name it. */
bool budget_read_file(struct budget *budget, const char *path, struct bytes *file,
                      struct error *error);
void budget_release_file(struct budget *budget, struct bytes *file);

/* Whether a picture may have this size. */
bool check_picture_size(int64_t width, int64_t height, struct error *error);

/* Bounds the time that one file takes, which memory does not when its frames are shrunk. */
bool check_pixel_count(uint64_t count, struct error *error);

/* A clear bitmap, if the size is one that a picture may have and the budget has room. */
bool bitmap_init(struct bitmap *bitmap, int64_t width, int64_t height, struct budget *budget,
                 struct error *error);
void bitmap_finish(struct bitmap *bitmap, struct budget *budget);
