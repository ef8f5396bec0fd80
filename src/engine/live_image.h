/*
 * An image whose file is named by a template, or is watched. The layers that use it share one slot,
 * so each file is read once. They have no picture until its first answer.
 */
#pragma once

#include "engine/layer.h"
#include "engine/template.h"

struct live_image_plan {
    struct content_maker maker;
    uint32_t index; /* among the plan's live images */
    const struct text_template *file;
    const char *relative_to; /* the scene file that names it */
    bool is_watched;
    const struct live_image_plan *next;
};

/* One layer's use of a live image, with its own size and choice of frames. */
struct image_use {
    const struct live_image_plan *image;
    uint32_t index; /* among the uses of that image */
};

struct image_frames {
    struct picture *const *pictures;
    size_t picture_count;
    struct size size;
    struct animation animation;
};

/*
 * What the maker returns. The request is the file's name. If a value is not allowed in that, it is
 * a NUL and the message to log.
 */
struct image_content {
    struct content content;
    const struct image_frames *uses;
};

struct live_image {
    struct content_slot slot; /* first, so that the image can be found from it */
    const struct live_image_plan *plan;
    struct text_buffer request;
};

/* These set up and free `images` of a context, one for each of the plan's. */
bool live_images_create(struct layer_context *context, const struct plan *plan);
void live_images_destroy(struct layer_context *context);

/* After a resize, takes the old world's pictures, and has their files read for the new size. */
void live_images_copy_state(struct layer_context *context, struct layer_context *old);

/* Requests the present file. `now` is as for content_slot_request_now(). `use` may be NULL. */
void image_use_request(const struct image_use *use, struct layer_context *context, bool now);

/* NULL if `use` is, or if no file has been read yet. Valid until the layer's `image_changed`. */
const struct image_frames *image_use_frames(const struct image_use *use,
                                            const struct layer_context *context);
