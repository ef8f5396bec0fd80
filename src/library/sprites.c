/* The caller's own sprites. */
#include <stdlib.h>

#include "library/library.h"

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
}
