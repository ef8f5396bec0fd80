#include "image/reel.h"

#include <stdlib.h>

#include "image/png.h"

bool reel_recognise(struct bytes start)
{
    return png_recognise(start);
}

static bool add_frame(struct reel *reel, const struct bitmap *bitmap, struct budget *budget,
                      struct error *error)
{
    reel->size = (struct size){bitmap->width, bitmap->height};
    if (!budget_take(budget, picture_bytes(reel->size), error))
        return false;
    if (!array_push(&reel->all.frames, 0) || !array_reserve(&reel->pictures, 1))
        return fail_memory(error);
    reel->pictures.items[0] = picture_create(bitmap, rect_of_size(reel->size), (struct point){0});
    reel->pictures.count = 1;
    return reel->pictures.items[0] || fail_memory(error);
}

static bool decode(struct reel *reel, struct bytes file, const char *path, struct budget *budget,
                   struct error *error)
{
    struct bitmap bitmap = {0};
    bool done = (png_recognise(file) || fail_input(error, "not a PNG picture; save it as one")) &&
                png_decode(file, &bitmap, budget, error) && add_frame(reel, &bitmap, budget, error);
    bitmap_finish(&bitmap, budget);
    if (!done)
        error_locate(error, "%s", path);
    return done;
}

bool reel_load(struct reel *reel, const struct reel_request *request, struct budget *budget,
               struct error *error)
{
    *reel = (struct reel){0};
    if (request->contents.data)
        return decode(reel, request->contents, request->name, budget, error);

    char path[PATH_MAX];
    struct bytes file;
    if (!path_beside(request->holder, request->name, path, error) ||
        !file_read(path, budget->limit_bytes, &file, error))
        return false;
    bool done = decode(reel, file, path, budget, error);
    bytes_free(&file);
    return done;
}

void reel_finish(struct reel *reel)
{
    for (size_t i = 0; i < reel->pictures.count; i++)
        picture_destroy(reel->pictures.items[i]);
    free(reel->pictures.items);
    free(reel->all.frames.items);
    free(reel->all.starts.items);
}
