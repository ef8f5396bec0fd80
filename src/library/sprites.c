/* The caller's own pictures and sprites. */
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

struct kmsprite_sprite *kmsprite_sprite_add(struct kmsprite *player,
                                            const struct kmsprite_picture *picture, int x, int y)
{
    if (!player || !picture) /* the error of the call that failed is kept */
        return NULL;
    if (picture->owner != player) {
        (void)fail_input(&player->error, "the picture is another player's; load it for this one");
        return NULL;
    }
    struct kmsprite_sprite *sprite = malloc(sizeof *sprite);
    if (!sprite) {
        (void)fail_memory(&player->error);
        return NULL;
    }
    *sprite = (struct kmsprite_sprite){
        player, player->newest, NULL, {.picture = picture->index, .opacity = 255}};
    *(player->newest ? &player->newest->newer : &player->oldest) = sprite;
    player->newest = sprite;
    player->sprite_count++;
    kmsprite_sprite_move(sprite, x, y);
    return sprite;
}

void kmsprite_sprite_move(struct kmsprite_sprite *sprite, int x, int y)
{
    if (!sprite)
        return;
    sprite->item.x = clamp64(x, INT16_MIN, INT16_MAX);
    sprite->item.y = clamp64(y, INT16_MIN, INT16_MAX);
    library_request_frame(sprite->owner);
}

void kmsprite_sprite_remove(struct kmsprite_sprite *sprite)
{
    if (!sprite)
        return;
    struct kmsprite *library = sprite->owner;
    *(sprite->older ? &sprite->older->newer : &library->oldest) = sprite->newer;
    *(sprite->newer ? &sprite->newer->older : &library->newest) = sprite->older;
    library->sprite_count--;
    free(sprite);
    library_request_frame(library);
}

bool sprites_draw(void *context, struct size scene, struct draw_list *list)
{
    const struct kmsprite *library = context;
    struct draw_batch batch = {.id = draw_batch_id(DRAW_OWNER_LIBRARY, 0),
                               .pictures = library->pictures.items,
                               .picture_count = library->pictures.count,
                               .clip = rect_of_size(scene),
                               .tint = 0xffffff};
    struct draw_item *items = draw_list_begin_batch(list, batch, library->sprite_count);
    if (!items)
        return false;
    for (const struct kmsprite_sprite *sprite = library->oldest; sprite; sprite = sprite->newer)
        *items++ = sprite->item;
    draw_list_end_batch(list, library->sprite_count);
    return true;
}

void sprites_finish(struct kmsprite *library)
{
    for (struct kmsprite_sprite *sprite = library->oldest, *newer; sprite; sprite = newer) {
        newer = sprite->newer;
        free(sprite);
    }
    for (size_t i = 0; i < library->pictures.count; i++)
        picture_destroy(library->pictures.items[i]);
    free(library->pictures.items);
    arena_finish(&library->handles);
}
