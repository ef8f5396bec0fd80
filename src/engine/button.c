#include "engine/button.h"

/* Darkens a pressed button that has only one background. */
#define PRESSED_TINT 0x999999

struct button {
    struct layer layer;
    bool pressed;
};

static const struct button_plan *plan_of(const struct layer *layer)
{
    return layer->plan->data;
}

static struct rect box_of(const struct layer *layer)
{
    struct size size = plan_of(layer)->size;
    return (struct rect){fixed_round(layer_position(layer, 0, size.width)),
                         fixed_round(layer_position(layer, 1, size.height)), size.width,
                         size.height};
}

static struct point centred(struct rect box, struct size size)
{
    return (struct point){box.x + floor_div(box.width - size.width, 2),
                          box.y + floor_div(box.height - size.height, 2)};
}

static struct draw_item item_at(const struct layer *layer, int x, int y, uint32_t picture)
{
    return (struct draw_item){clamp64(x, INT16_MIN, INT16_MAX), clamp64(y, INT16_MIN, INT16_MAX),
                              picture, layer_opacity(layer, FIXED_ONE)};
}

static bool draw_background(const struct button *button, struct draw_list *list)
{
    const struct layer *layer = &button->layer;
    const struct button_plan *plan = plan_of(layer);
    struct draw_batch batch = layer_batch(layer, plan->backgrounds, plan->background_count);
    if (button->pressed && plan->background_count == 1)
        batch.tint = color_multiply(batch.tint, PRESSED_TINT);
    struct draw_item *item = draw_list_begin_batch(list, batch, 1);
    if (!item)
        return false;
    struct point at = centred(box_of(layer), plan->background_size);
    *item = item_at(layer, at.x, at.y, button->pressed && plan->background_count > 1);
    draw_list_end_batch(list, 1);
    return true;
}

static bool draw_label(const struct layer *layer, const struct rendered_text *label,
                       struct draw_list *list)
{
    size_t count = label->pictures.count;
    struct draw_batch batch = layer_batch(layer, label->pictures.items, count);
    batch.clip = rect_intersect(batch.clip, box_of(layer));
    struct draw_item *items = draw_list_begin_batch(list, batch, count);
    if (!items)
        return false;
    struct point at = centred(box_of(layer), label->size);
    for (size_t i = 0; i < count; i++)
        items[i] =
            item_at(layer, at.x + label->places.items[i].x, at.y + label->places.items[i].y, i);
    draw_list_end_batch(list, count);
    return true;
}

static bool draw(struct layer *layer, struct draw_list *list, flicks *steady_until)
{
    (void)steady_until;
    const struct rendered_text *label = plan_of(layer)->label;
    return draw_background((struct button *)layer, list) &&
           (!label || draw_label(layer, label, list));
}

static bool touch(struct layer *layer, enum touch_phase phase, struct point at,
                  struct action_list *actions)
{
    bool inside = phase != TOUCH_CANCEL && rect_contains(box_of(layer), at);
    ((struct button *)layer)->pressed = inside && phase != TOUCH_UP;
    if (inside && phase == TOUCH_UP)
        *actions = plan_of(layer)->actions;
    return inside;
}

const struct layer_ops button_ops = {
    .struct_size = sizeof(struct button),
    .draw = draw,
    .touch = touch,
};
