#include "image/budget.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_MEGAPIXELS 2000

uint64_t budget_default_limit(void)
{
    uint64_t memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    struct rlimit cap;
    if (getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur < memory)
        memory = cap.rlim_cur;
    return min64(memory / 2, PTRDIFF_MAX);
}

struct byte_text {
    char text[32];
};

/* Writes an amount in bytes, KiB or MiB. `to_whole` rounds it to tenths of the last two. */
static struct byte_text format_bytes(double bytes, double (*to_whole)(double))
{
    struct byte_text result;
    bool large = bytes >= 1 << 20;
    if (bytes < 1 << 10)
        snprintf(result.text, sizeof result.text, "%.0f byte%s", bytes, bytes == 1 ? "" : "s");
    else
        snprintf(result.text, sizeof result.text, "%.1f %s",
                 to_whole(bytes * 10 / (large ? 1 << 20 : 1 << 10)) / 10, large ? "MiB" : "KiB");
    return result;
}

bool budget_check(struct budget *budget, uint64_t bytes, struct error *error)
{
    if (bytes > budget->limit_bytes || budget->used_bytes > budget->limit_bytes - bytes)
        return fail_input(
            error,
            "the pictures and sounds need at least %s of memory, over the limit of %s; use "
            "smaller ones, or raise --max-memory",
            format_bytes((double)budget->used_bytes + bytes, ceil).text,
            format_bytes(budget->limit_bytes, round).text);
    if (budget->used_bytes + bytes > budget->peak_bytes)
        budget->peak_bytes = budget->used_bytes + bytes;
    return true;
}

bool budget_reserve(struct budget *budget, uint64_t bytes, struct error *error)
{
    if (!budget_check(budget, bytes, error))
        return false;
    budget->used_bytes += bytes;
    return true;
}

void budget_release(struct budget *budget, uint64_t bytes)
{
    budget->used_bytes -= bytes;
}

void budget_notify_file(const struct budget *budget, const char *path)
{
    if (budget->observer.note)
        budget->observer.note(budget->observer.context, path, false);
}

void budget_notify_watched_file(const struct budget *budget, const char *path)
{
    if (budget->observer.note)
        budget->observer.note(budget->observer.context, path, true);
}

bool budget_read_file(struct budget *budget, const char *path, struct bytes *file,
                      struct error *error)
{
    *file = (struct bytes){0};
    if (!cancel_check(budget->cancel, error))
        return false;
    budget_notify_file(budget, path);
    struct stat status;
    uint64_t bytes = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    if (!budget_reserve(budget, bytes, error)) {
        error_locate(error, "%s", path);
        return false;
    }
    bool done = file_read_cancellable(path, bytes, budget->cancel, file, error);
    budget_release(budget, bytes - file->size);
    return done;
}

void budget_release_file(struct budget *budget, struct bytes *file)
{
    budget_release(budget, file->size);
    bytes_free(file);
}

uint8_t *budget_allocate(struct budget *budget, size_t size, struct bytes *bytes,
                         struct error *error)
{
    *bytes = (struct bytes){0};
    if (!budget_reserve(budget, size, error))
        return NULL;
    uint8_t *data = malloc(size);
    *bytes = (struct bytes){data, size};
    if (!data) {
        budget_release_file(budget, bytes);
        (void)fail_memory(error);
    }
    return data;
}

bool budget_copy(struct budget *budget, struct bytes from, struct bytes *copy, struct error *error)
{
    *copy = (struct bytes){0};
    if (from.size == 0)
        return true;
    uint8_t *data = budget_allocate(budget, from.size, copy, error);
    if (data)
        memcpy(data, from.data, from.size);
    return data != NULL;
}

bool check_picture_size(int64_t width, int64_t height, struct error *error)
{
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
        return fail_input(
            error, "the picture is %" PRId64 "x%" PRId64 "; the limit is 1 to %d pixels a side",
            width, height, MAX_SIDE);
    return true;
}

bool check_pixel_count(uint64_t count, struct error *error)
{
    return count <= MAX_MEGAPIXELS * UINT64_C(1000000) ||
           fail_input(error, "its frames have over %d million pixels; use fewer or smaller ones",
                      MAX_MEGAPIXELS);
}

bool bitmap_init(struct bitmap *bitmap, int64_t width, int64_t height, struct budget *budget,
                 struct error *error)
{
    *bitmap = (struct bitmap){0};
    if (!check_picture_size(width, height, error) ||
        !budget_reserve(budget, width * height * sizeof(color), error))
        return false;
    *bitmap = (struct bitmap){width, height, calloc(width * height, sizeof(color))};
    if (bitmap->pixels)
        return true;
    bitmap_finish(bitmap, budget);
    return fail_memory(error);
}

void bitmap_finish(struct bitmap *bitmap, struct budget *budget)
{
    budget_release(budget, bitmap_bytes(bitmap_size(bitmap)));
    free(bitmap->pixels);
    *bitmap = (struct bitmap){0};
}

bool bitmap_copy(const struct bitmap *from, struct rect part, struct bitmap *copy,
                 struct budget *budget, struct error *error)
{
    if (!bitmap_init(copy, part.width, part.height, budget, error))
        return false;
    for (int y = 0; y < part.height; y++) {
        if (!budget_poll(budget, part.width, error)) {
            bitmap_finish(copy, budget);
            return false;
        }
        memcpy(bitmap_row(copy, y), bitmap_row(from, part.y + y) + part.x,
               part.width * sizeof(color));
    }
    return true;
}
