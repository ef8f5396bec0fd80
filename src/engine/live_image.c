#include "engine/live_image.h"

#include <stdlib.h>

bool live_images_create(struct layer_context *context, const struct plan *plan)
{
    if (!plan->live_images)
        return true;
    context->images = calloc(plan->live_image_count, sizeof *context->images);
    if (!context->images)
        return false;
    context->image_count = plan->live_image_count;
    for (const struct live_image_plan *image = plan->live_images; image; image = image->next) {
        context->images[image->index].plan = image;
        content_slot_init_shared(&context->images[image->index].slot, &context->slots,
                                 &image->maker);
    }
    return true;
}

void live_images_destroy(struct layer_context *context)
{
    for (size_t i = 0; i < context->image_count; i++) {
        content_slot_finish(&context->images[i].slot);
        text_buffer_finish(&context->images[i].request);
    }
    free(context->images);
}

void live_images_copy_state(struct layer_context *context, struct layer_context *old)
{
    for (size_t i = 0; i < context->image_count; i++) {
        content_slot_move(&context->images[i].slot, &old->images[i].slot);
        content_slot_refresh(&context->images[i].slot);
    }
}

static bool write_request(struct live_image *image, const struct layer_context *context)
{
    struct text_buffer *request = &image->request;
    struct error error;
    return template_expand_path(image->plan->file, (struct scope){.context = context}, request,
                                &error) ||
           (text_buffer_set(request, "") && text_buffer_append(request, "", 1) &&
            text_buffer_append(request, error.message, strlen(error.message)));
}

/* If memory runs out, the next frame tries again. */
void image_use_request(const struct image_use *use, struct layer_context *context, bool now)
{
    struct live_image *image = use ? &context->images[use->image->index] : NULL;
    if (!image || !write_request(image, context))
        return;
    struct bytes request = {(const uint8_t *)text_buffer_text(&image->request),
                            image->request.length};
    (void)(now ? content_slot_request_now : content_slot_request)(&image->slot, request);
}

const struct image_frames *image_use_frames(const struct image_use *use,
                                            const struct layer_context *context)
{
    const struct content *content = use ? context->images[use->image->index].slot.content : NULL;
    return content ? &((const struct image_content *)content)->uses[use->index] : NULL;
}
