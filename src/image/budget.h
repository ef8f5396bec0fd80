/* The memory that a scene's pictures may take. It is asked before memory is spent. */
#pragma once

#include "base/file.h"
#include "base/picture.h"

/* Is told of each file just before it is read, or found missing. */
struct file_observer {
    void (*note)(void *context, const char *path); /* or NULL */
    void *context;
};

struct budget {
    uint64_t limit_bytes, used_bytes;
    uint64_t peak_bytes; /* the lowest limit under which all reservations so far would succeed */
    struct file_observer observer;
    struct cancel cancel;
    size_t unpolled_work; /* for budget_poll() */
};

/* Half of the machine's memory, or of the process's if that is capped. */
uint64_t budget_default_limit(void);

/* Fails, with the cure, if the limit would be passed. */
bool budget_reserve(struct budget *budget, uint64_t bytes, struct error *error);
void budget_release(struct budget *budget, uint64_t bytes);

/* Fails as budget_reserve() would, but reserves nothing. */
bool budget_check(struct budget *budget, uint64_t bytes, struct error *error);

/* Long loops call this with the pixels or bytes of each step. It fails once the load is cancelled.
 */
static inline bool budget_poll(struct budget *budget, size_t work, struct error *error)
{
    return cancel_poll(budget->cancel, &budget->unpolled_work, work, error);
}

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

/*
 * Makes a picture from part of a bitmap, as picture_create() does, and reserves picture_bytes() of
 * its box. Returns NULL on failure.
 */
struct picture *bitmap_copy_to_picture(const struct bitmap *bitmap, struct rect part,
                                       struct point offset, struct budget *budget,
                                       struct error *error);

/* The same, but it reuses the bitmap's memory. The bitmap is finished, even on failure. */
struct picture *bitmap_move_to_picture(struct bitmap *bitmap, struct rect part, struct point offset,
                                       struct budget *budget, struct error *error);
