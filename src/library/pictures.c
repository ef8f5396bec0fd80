/* The caller's own pictures. */
#include <stdlib.h>

#include "library/library.h"

/* Takes the pictures out of the frame set. */
static struct kmsprite_picture *keep_frames(struct kmsprite *library, struct frame_set *frame_set)
{
    size_t first = library->pictures.count, count = frame_set->pictures.count;
    if (first + count > MAX_BATCH_PICTURES) {
        (void)fail_input(&library->error,
                         "the pictures are over the limit of %d frames; load fewer",
                         MAX_BATCH_PICTURES);
        return NULL;
    }
    struct kmsprite_picture *handle = arena_alloc(&library->handles, 1, sizeof *handle);
    if (!handle || !array_reserve(&library->pictures, first + count)) {
        (void)fail_memory(&library->error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        library->pictures.items[library->pictures.count++] = frame_set->pictures.items[i];
    frame_set->pictures.count = 0;
    *handle = (struct kmsprite_picture){library, first, count, frame_set->size};
    return handle;
}

static struct kmsprite_picture *load(struct kmsprite *library, struct frame_set_request request)
{
    struct frame_set frame_set;
    uint64_t used_before = library->budget.used_bytes;
    struct kmsprite_picture *handle = NULL;
    if (frame_set_load(&frame_set, &request, &library->budget, &library->error))
        handle = keep_frames(library, &frame_set);
    if (!handle)
        library->budget.used_bytes = used_before;
    frame_set_finish(&frame_set);
    return handle;
}

static struct kmsprite_picture *load_file(struct kmsprite *library, const char *path,
                                          struct size frame)
{
    return library_need_text(library, path, "picture's path")
               ? load(library, (struct frame_set_request){.name = path, .grid.frame = frame})
               : NULL;
}

static struct kmsprite_picture *load_bytes(struct kmsprite *library, struct bytes contents,
                                           struct size frame)
{
    if (!library || !(contents.data || fail_input(&library->error, "the picture's data is NULL")))
        return NULL;
    return load(library, (struct frame_set_request){
                             .name = "the picture", .contents = contents, .grid.frame = frame});
}

static bool is_frame_size(struct kmsprite *library, struct size frame)
{
    return library &&
           ((min64(frame.width, frame.height) >= 1 &&
             max64(frame.width, frame.height) <= MAX_SIDE) ||
            fail_input(&library->error, "a frame cannot be %dx%d; give sides from 1 to %d",
                       frame.width, frame.height, MAX_SIDE));
}

struct kmsprite_picture *kmsprite_picture_load(struct kmsprite *player, const char *path)
{
    return load_file(player, path, (struct size){0});
}

struct kmsprite_picture *kmsprite_picture_load_memory(struct kmsprite *player, const void *data,
                                                      size_t size)
{
    return load_bytes(player, (struct bytes){data, size}, (struct size){0});
}

struct kmsprite_picture *kmsprite_picture_load_grid(struct kmsprite *player, const char *path,
                                                    int frame_width, int frame_height)
{
    struct size frame = {frame_width, frame_height};
    return is_frame_size(player, frame) ? load_file(player, path, frame) : NULL;
}

struct kmsprite_picture *kmsprite_picture_load_grid_memory(struct kmsprite *player,
                                                           const void *data, size_t size,
                                                           int frame_width, int frame_height)
{
    struct size frame = {frame_width, frame_height};
    return is_frame_size(player, frame) ? load_bytes(player, (struct bytes){data, size}, frame)
                                        : NULL;
}

int kmsprite_picture_frame_count(const struct kmsprite_picture *picture)
{
    return picture ? picture->frame_count : 0;
}

void kmsprite_picture_size(const struct kmsprite_picture *picture, int *width, int *height)
{
    library_store_size(picture ? picture->size : (struct size){0}, width, height);
}

void pictures_finish(struct kmsprite *library)
{
    for (size_t i = 0; i < library->pictures.count; i++)
        picture_destroy(library->pictures.items[i]);
    free(library->pictures.items);
}
