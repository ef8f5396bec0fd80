#include "engine/live_anims.h"

#include <stdlib.h>

bool live_anims_init(struct live_anims *live, const struct sprite_anim *planned, size_t count,
                     struct picture *const *pictures, size_t picture_count)
{
    bool is_live = false;
    for (size_t i = 0; i < count; i++)
        is_live |= planned[i].live != NULL;
    if (!is_live)
        return true;
    struct sprite_anim *anims = calloc(2 * count, sizeof *anims);
    if (!anims)
        return false;
    memcpy(anims, planned, count * sizeof *anims);
    *live = (struct live_anims){planned,       pictures, count,
                                picture_count, anims,    .previous = anims + count};
    return true;
}

void live_anims_finish(struct live_anims *live)
{
    free(live->anims);
    free(live->pictures.items);
}

void live_anims_request(const struct live_anims *live, struct layer_context *context, bool now)
{
    for (size_t i = 0; i < live->count; i++)
        image_use_request(live->planned[i].live, context, now);
}

/*
 * The frames of one animation, whose pictures start at `first_picture`. A live image keeps its
 * planned frames, which are empty, until it has others for which a batch has room.
 */
static struct image_frames frames_of(const struct live_anims *live, size_t index,
                                     size_t first_picture, const struct layer_context *context)
{
    const struct sprite_anim *anim = &live->planned[index];
    size_t end = index + 1 < live->count ? anim[1].first_picture : live->planned_picture_count;
    size_t room = MAX_BATCH_PICTURES - first_picture - (live->planned_picture_count - end);
    const struct image_frames *frames = image_use_frames(anim->live, context);
    if (frames && frames->picture_count <= room)
        return *frames;
    return (struct image_frames){live->planned_pictures + anim->first_picture,
                                 end - anim->first_picture, anim->size, anim->animation};
}

static bool uses_image(const struct live_anims *live, const struct live_image *image)
{
    for (size_t i = 0; i < live->count; i++)
        if (live->planned[i].live && live->planned[i].live->image == image->plan)
            return true;
    return false;
}

bool live_anims_update(struct live_anims *live, const struct live_image *image,
                       const struct layer_context *context)
{
    if (!uses_image(live, image))
        return false;
    for (size_t i = 0, first_picture = 0; i < live->count; i++) {
        struct image_frames frames = frames_of(live, i, first_picture, context);
        live->previous[i] = live->anims[i];
        live->anims[i] = (struct sprite_anim){
            .animation = frames.animation, .first_picture = first_picture, .size = frames.size};
        first_picture += frames.picture_count;
    }
    live->has_pictures = false;
    return true;
}

bool live_anims_list_pictures(struct live_anims *live, const struct layer_context *context,
                              struct picture *const **pictures, size_t *count)
{
    if (!live->anims)
        return true;
    for (size_t i = 0; !live->has_pictures && i < live->count; i++) {
        size_t first = live->anims[i].first_picture;
        struct image_frames frames = frames_of(live, i, first, context);
        if (!array_reserve(&live->pictures, first + frames.picture_count))
            return false;
        memcpy(live->pictures.items + first, frames.pictures,
               frames.picture_count * sizeof *frames.pictures);
        live->pictures.count = first + frames.picture_count;
    }
    live->has_pictures = true;
    *pictures = live->pictures.items;
    *count = live->pictures.count;
    return true;
}
