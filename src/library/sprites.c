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
    *sprite = (struct kmsprite_sprite){.picture = picture,
                                       .older = player->newest,
                                       .item = {.picture = picture->first_frame, .opacity = 255}};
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
    library_request_frame(sprite->picture->owner);
}

void kmsprite_sprite_remove(struct kmsprite_sprite *sprite)
{
    if (!sprite)
        return;
    struct kmsprite *library = sprite->picture->owner;
    *(sprite->older ? &sprite->older->newer : &library->oldest) = sprite->newer;
    *(sprite->newer ? &sprite->newer->older : &library->newest) = sprite->older;
    library->sprite_count--;
    free(sprite->style);
    free(sprite);
    library_request_frame(library);
}

static uint32_t tint_of(const struct kmsprite_sprite *sprite)
{
    return sprite->style ? sprite->style->tint : 0xffffff;
}

static bool is_transformed(const struct kmsprite_sprite *sprite)
{
    return sprite->style && sprite->style->was_transformed;
}

static bool joins_batch(const struct kmsprite_sprite *sprite, const struct kmsprite_sprite *first)
{
    if (!sprite->style || !first->style)
        return sprite->style == first->style;
    sprite->style->starts_batch |=
        tint_of(sprite) != tint_of(first) || is_transformed(sprite) != is_transformed(first);
    return !sprite->style->starts_batch;
}

/* Gives the list's last batch the transforms of its sprites. */
static bool add_transforms(struct draw_list *list, const struct kmsprite_sprite *sprite,
                           size_t count, enum filter filter)
{
    struct transform *transforms = draw_list_add_transforms(list, list->batches.count - 1, count);
    for (size_t i = 0; transforms && i < count; i++, sprite = sprite->newer) {
        transforms[i] = sprite->style->transform;
        transforms[i].origin.x += (int64_t)sprite->item.x * FIXED_ONE;
        transforms[i].origin.y += (int64_t)sprite->item.y * FIXED_ONE;
        if (transform_can_copy(&transforms[i], filter))
            transform_round_origin(&transforms[i]);
    }
    return transforms;
}

/* A batch has one tint, so each run of sprites that are alike is a batch. */
bool sprites_draw(void *context, struct size scene, enum filter filter, struct draw_list *list)
{
    const struct kmsprite *library = context;
    struct draw_batch batch = {.pictures = library->pictures.items,
                               .picture_count = library->pictures.count,
                               .clip = rect_of_size(scene),
                               .filter = filter};
    size_t done = 0;
    for (const struct kmsprite_sprite *sprite = library->oldest; sprite;) {
        const struct kmsprite_sprite *first = sprite;
        batch.id = draw_batch_id(DRAW_OWNER_LIBRARY, done);
        batch.tint = tint_of(first);
        struct draw_item *items = draw_list_begin_batch(list, batch, library->sprite_count - done);
        if (!items)
            return false;
        size_t count = 0;
        do {
            items[count++] = sprite->item;
            sprite = sprite->newer;
        } while (sprite && joins_batch(sprite, first));
        draw_list_end_batch(list, count);
        if (is_transformed(first) && !add_transforms(list, first, count, filter))
            return false;
        done += count;
    }
    return true;
}

void sprites_finish(struct kmsprite *library)
{
    for (struct kmsprite_sprite *sprite = library->oldest, *newer; sprite; sprite = newer) {
        newer = sprite->newer;
        free(sprite->style);
        free(sprite);
    }
}
