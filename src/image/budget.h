/* Limits the memory of a scene's pictures. Loaders reserve memory here before they allocate it. */
#pragma once

#include "base/bitmap.h"
#include "base/cancel.h"
#include "base/file.h"

/* A callback for each file that is about to be read, or that is found to be missing. */
struct file_observer {
    /* Or NULL. `is_watched` says that the player takes up changes of the file by itself. */
    void (*note)(void *context, const char *path, bool is_watched);
    void *context;
};

struct budget {
    uint64_t limit_bytes;
    /* Atomic, since the playing world may free a text while a worker thread renders the next. */
    _Atomic uint64_t used_bytes;
    uint64_t peak_bytes; /* the lowest limit under which all reservations so far would succeed */
    struct file_observer observer;
    struct cancel cancel;
    size_t unpolled_work; /* for budget_poll() */
};

/* Half of the machine's memory, or half of the address-space limit if that is lower. */
uint64_t budget_default_limit(void);

/* Adds to `used_bytes`. Fails with a message for the user if that would exceed the limit. */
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

/* Reports a file that was looked for to the observer. */
void budget_notify_file(const struct budget *budget, const char *path);
void budget_notify_watched_file(const struct budget *budget, const char *path);

/*
 * Reads a whole file, which counts against the budget until it is released. Errors name the file.
 */
bool budget_read_file(struct budget *budget, const char *path, struct bytes *file,
                      struct error *error);
void budget_release_file(struct budget *budget, struct bytes *file);

/* Allocates `size` bytes, more than 0, for budget_release_file() to free. NULL on failure. */
uint8_t *budget_allocate(struct budget *budget, size_t size, struct bytes *bytes,
                         struct error *error);

/* Makes such an allocation with a copy of `from`, unless that is empty. */
bool budget_copy(struct budget *budget, struct bytes from, struct bytes *copy, struct error *error);

/* Fails unless each side is from 1 to MAX_SIDE. */
bool check_picture_size(int64_t width, int64_t height, struct error *error);

/*
 * Limits the pixels decoded from one file. The memory limit does not bound the loading time when
 * frames are scaled down.
 */
bool check_pixel_count(uint64_t count, struct error *error);

/* Allocates a clear bitmap. Fails if the size is not allowed, or is over the budget. */
bool bitmap_init(struct bitmap *bitmap, int64_t width, int64_t height, struct budget *budget,
                 struct error *error);
void bitmap_finish(struct bitmap *bitmap, struct budget *budget);

/* Makes a new bitmap of `part`, which must not be empty. On failure there is nothing to finish. */
bool bitmap_copy(const struct bitmap *from, struct rect part, struct bitmap *copy,
                 struct budget *budget, struct error *error);
