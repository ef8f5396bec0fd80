#include "image/budget.h"

#include <inttypes.h>
#include <stdlib.h>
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

bool budget_reserve(struct budget *budget, uint64_t bytes, struct error *error)
{
    if (bytes > budget->limit_bytes || budget->used_bytes > budget->limit_bytes - bytes)
        return fail_input(error,
                          "the pictures need at least %.1f MiB of memory, over the limit of %.1f "
                          "MiB; use smaller ones, or raise --max-memory",
                          ((double)budget->used_bytes + bytes) / (1 << 20),
                          (double)budget->limit_bytes / (1 << 20));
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
        budget->observer.note(budget->observer.context, path);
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
    bool done = file_read(path, bytes, file, error);
    budget_release(budget, bytes - file->size);
    return done;
}

void budget_release_file(struct budget *budget, struct bytes *file)
{
    budget_release(budget, file->size);
    bytes_free(file);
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
    budget_release(budget, (uint64_t)bitmap->width * bitmap->height * sizeof(color));
    free(bitmap->pixels);
    *bitmap = (struct bitmap){0};
}
