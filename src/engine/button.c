#include "engine/button.h"

#include "engine/live_image.h"

/* Darkens a pressed button that has only one background. */
#define PRESSED_TINT 0x999999

struct button {
    struct layer layer;
    struct button_plan plan; /* a copy, with the present frames of a live image */
    bool pressed;
    struct live_text live;
};

static const struct button_plan *plan_of(const struct layer *layer)
{
    return &((const struct button *)layer)->plan;
}

static struct point centred(struct size box, struct size size)
{
    return (struct point){floor_div(box.width - size.width, 2),
                          floor_div(box.height - size.height, 2)};
}

static bool draw_background(const struct button *button, struct list_builder *builder)
{
    const struct button_plan *plan = plan_of(&button->layer);
    if (plan->background_count == 0)
        return true;
    if (!builder_begin(builder, plan->backgrounds, plan->background_count, 1))
        return false;
    builder_add(builder, button->pressed && plan->background_count > 1,
                centred(plan->size, plan->background_size), builder->opacity);
    struct draw_batch *batch = builder_end(builder);
    if (button->pressed && plan->background_count == 1)
        batch->tint = color_multiply(batch->tint, PRESSED_TINT);
    return true;
}

static bool draw_label(struct button *button, struct list_builder *builder)
{
    const struct button_plan *plan = plan_of(&button->layer);
    const struct rendered_text *label =
        plan->source ? content_slot_text(&button->live.slot) : plan->label;
    if (!label || !live_text_can_show(&button->live))
        return true;
    size_t count = label->pictures.count;
    if (!builder_begin(builder, label->pictures.items, count, count))
        return false;
    struct point corner = centred(plan->size, label->size);
    struct rect box = rect_of_size(plan->size), reach = box;
    for (size_t i = 0; i < count; i++) {
        struct point at = {corner.x + label->places.items[i].x,
                           corner.y + label->places.items[i].y};
        reach = rect_union(reach, rect_moved(label->pictures.items[i]->box, at.x, at.y));
        builder_add(builder, i, at, builder->opacity);
    }
    /* A transformed clip costs a mask, which a label that fits does not need. */
    bool fits = size_equal(rect_size(reach), plan->size);
    if (!(fits && builder->transforms) && !builder_clip(builder, box))
        return false;
    builder_end(builder);
    return true;
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    (void)steady_until;
    const struct button_plan *plan = plan_of(layer);
    struct instance instance =
        layer_instance(layer, layer_instance_position(layer, plan->size), plan->size);
    return builder_enter_instance(builder, &instance) &&
           draw_background((struct button *)layer, builder) &&
           draw_label((struct button *)layer, builder);
}

static struct action_list touch(struct layer *layer, enum touch_phase phase, bool inside)
{
    ((struct button *)layer)->pressed = inside && phase != TOUCH_UP;
    return inside && phase == TOUCH_UP ? plan_of(layer)->actions : (struct action_list){0};
}

static void update(struct layer *layer)
{
    struct button *button = (struct button *)layer;
    image_use_request(button->plan.image, layer->context, false);
    if (button->live.source)
        live_text_request(&button->live);
}

static void content_arrived(struct layer *layer, struct content_slot *slot)
{
    (void)slot;
    live_text_arrived(&((struct button *)layer)->live);
}

static void image_changed(struct layer *layer, const struct live_image *image)
{
    (void)image;
    struct button_plan *plan = &((struct button *)layer)->plan;
    *plan = *(const struct button_plan *)layer->plan->data;
    const struct image_frames *frames = image_use_frames(plan->image, layer->context);
    if (!frames)
        return;
    plan->backgrounds = frames->pictures;
    plan->background_count = min64(frames->picture_count, 2);
    plan->background_size = frames->size;
    if (plan->has_image_size)
        plan->size = frames->size;
}

static bool init(struct layer *layer)
{
    ((struct button *)layer)->plan = *(const struct button_plan *)layer->plan->data;
    const struct button_plan *plan = plan_of(layer);
    live_text_init(&((struct button *)layer)->live, layer, plan->maker, plan->source);
    return true;
}

static void finish(struct layer *layer)
{
    live_text_finish(&((struct button *)layer)->live);
}

const struct layer_ops button_ops = {
    .struct_size = sizeof(struct button),
    .parts_overlap = true,
    .init = init,
    .finish = finish,
    .draw = draw,
    .update = update,
    .image_changed = image_changed,
    .content_arrived = content_arrived,
    .touch = touch,
};
