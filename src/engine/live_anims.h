/* The animations and pictures of a group or an emitter, as its live images are now. */
#pragma once

#include "engine/live_image.h"

/* All zeros is the state of a layer that has no live image. */
struct live_anims {
    const struct sprite_anim *planned;
    struct picture *const *planned_pictures;
    size_t count, planned_picture_count;

    struct sprite_anim *anims, *previous; /* `count` each, after and before the last change */
    ARRAY(struct picture *) pictures;
    bool has_pictures; /* they are those of `anims` */
};

/* Leaves `anims` NULL if none of the plan's animations is live. False if memory ran out. */
bool live_anims_init(struct live_anims *live, const struct sprite_anim *planned, size_t count,
                     struct picture *const *pictures, size_t picture_count);
void live_anims_finish(struct live_anims *live);

/* image_use_request() for each image. */
void live_anims_request(const struct live_anims *live, struct layer_context *context, bool now);

/* For the layer's `image_changed`. It allocates nothing. False if the image is not one of its own.
 */
bool live_anims_update(struct live_anims *live, const struct live_image *image,
                       const struct layer_context *context);

/* For the layer's `draw`: fills `pictures`, if any image is live. False if memory ran out. */
bool live_anims_list_pictures(struct live_anims *live, const struct layer_context *context,
                              struct picture *const **pictures, size_t *count);
