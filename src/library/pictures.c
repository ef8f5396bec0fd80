/* The caller's own pictures. */
#include <stdlib.h>

#include "library/library.h"

static struct kmsprite_picture *keep_first_frame(struct kmsprite *library,
                                                 struct frame_set *frame_set)
{
    struct kmsprite_picture *handle = arena_alloc(&library->handles, 1, sizeof *handle);
    if (!handle || !array_push(&library->pictures, frame_set->pictures.items[0])) {
        (void)fail_memory(&library->error);
        return NULL;
    }
    frame_set->pictures.items[0] = NULL;
    *handle = (struct kmsprite_picture){library, library->pictures.count - 1, frame_set->size};
    return handle;
}

static struct kmsprite_picture *load(struct kmsprite *library, struct frame_set_request request)
{
    struct frame_set frame_set;
    struct budget before = library->budget;
    struct kmsprite_picture *handle = NULL;
    if (frame_set_load(&frame_set, &request, &library->budget, &library->error))
        handle = keep_first_frame(library, &frame_set);
    library->budget.used_bytes = before.used_bytes + (handle ? picture_bytes(frame_set.size) : 0);
    frame_set_finish(&frame_set);
    return handle;
}

struct kmsprite_picture *kmsprite_picture_load(struct kmsprite *player, const char *path)
{
    return library_need_text(player, path, "picture's path")
               ? load(player, (struct frame_set_request){.name = path})
               : NULL;
}

struct kmsprite_picture *kmsprite_picture_load_memory(struct kmsprite *player, const void *data,
                                                      size_t size)
{
    if (!player)
        return NULL;
    if (!data) {
        (void)fail_input(&player->error, "the picture's data is NULL");
        return NULL;
    }
    struct bytes contents = {data, size};
    return load(player, (struct frame_set_request){.name = "the picture", .contents = contents});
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
