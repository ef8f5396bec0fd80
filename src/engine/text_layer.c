/* Positions here are Q16 in 64 bits, since a ticker may be longer than the range of a `fixed`. */
#include "engine/text_layer.h"

#include "base/random.h"

/* At this distance even the longest text is off every screen. */
#define MAX_DISTANCE ((int64_t)4 * MAX_TEXT_SIDE * FIXED_ONE)

struct text_layer {
    struct layer layer;
    struct rendered_text *rendered;
    struct instant set_at; /* the layer's age when the text was set */
    bool replaced;
    struct random random;
    uint64_t random_values[2]; /* for a random position */
};

/* The motion of a text along one axis. */
struct axis_motion {
    int64_t from, length, extent; /* the area's start and length, and the text's length */
    int32_t speed;
    struct speed_unit unit;
    int64_t elapsed; /* the motion time since the text was set */
};

static const struct text_plan *plan_of(const struct layer *layer)
{
    return layer->plan->data;
}

static int64_t start_position(const struct text_layer *text, const struct axis_motion *motion,
                              int axis)
{
    const struct placement *placement = &text->layer.plan->placement;
    if (placement->random) {
        uint64_t choices = max64(motion->length - motion->extent, 0) + 1;
        return (motion->from + (int64_t)(text->random_values[axis] % choices)) * FIXED_ONE;
    }
    int64_t slack = size_along(text->layer.context->size, axis) - motion->extent;
    return slack * placement->anchor[axis] * (FIXED_ONE / 2) + placement->offset[axis];
}

/* A bouncing text that is longer than its area pans from one end to the other. */
static struct cycle text_cycle(const struct axis_motion *motion, enum edge edge)
{
    int excess = motion->extent - motion->length;
    if (edge == EDGE_BOUNCE && excess > 0)
        return cycle_of(edge, motion->from - excess, motion->length + 2 * excess, motion->extent);
    return cycle_of(edge, motion->from, motion->length, motion->extent);
}

static int64_t current_position(const struct text_layer *text, const struct axis_motion *motion,
                                int axis)
{
    enum edge edge = plan_of(&text->layer)->edge;
    int64_t origin = start_position(text, motion, axis);
    if (motion->speed == 0)
        return origin;
    if (text->replaced && edge != EDGE_BOUNCE) /* a new text enters from outside the area */
        origin =
            (motion->from + (motion->speed > 0 ? -motion->extent : motion->length)) * FIXED_ONE;
    if (edge == EDGE_BOUNCE || edge == EDGE_WRAP) {
        struct cycle cycle = text_cycle(motion, edge);
        return cycle_position_after(&cycle, origin, motion->speed, motion->unit, motion->elapsed);
    }
    int64_t distance = motion_distance(motion->speed, motion->unit, motion->elapsed);
    return origin + clamp64(distance, -MAX_DISTANCE, MAX_DISTANCE);
}

static struct axis_motion motion_along(const struct text_layer *text, int axis)
{
    const struct text_plan *plan = plan_of(&text->layer);
    struct rect area = layer_area(&text->layer, plan->area);
    struct speed_unit unit = plan->velocity.unit;
    return (struct axis_motion){
        .from = rect_from(area, axis),
        .length = rect_along(area, axis),
        .extent = size_along(text->rendered->size, axis),
        .speed = plan->velocity.along[axis],
        .elapsed = motion_time(unit, layer_age(&text->layer)) - motion_time(unit, text->set_at),
        .unit = unit,
    };
}

/* Whether the text has left and will not return: its area with EDGE_REMOVE, else the scene. */
static bool has_left(const struct text_layer *text, const struct axis_motion *motion, int axis,
                     int position)
{
    enum edge edge = plan_of(&text->layer)->edge;
    if (edge == EDGE_BOUNCE || edge == EDGE_WRAP || motion->speed == 0)
        return false;
    int64_t from = edge == EDGE_REMOVE ? motion->from : 0;
    int64_t length =
        edge == EDGE_REMOVE ? motion->length : size_along(text->layer.context->size, axis);
    return motion->speed > 0 ? position >= from + length : position + motion->extent <= from;
}

static bool draw_at(const struct text_layer *text, const int at[2], struct draw_list *list)
{
    const struct layer *layer = &text->layer;
    const struct text_plan *plan = plan_of(layer);
    const struct rendered_text *rendered = text->rendered;
    struct draw_batch batch =
        layer_batch(layer, rendered->pictures.items, rendered->pictures.count);
    bool moves[2] = {plan->velocity.along[0] != 0, plan->velocity.along[1] != 0};
    if (plan->edge != EDGE_NONE)
        batch.clip = layer_clip(layer, layer_area(layer, plan->area), moves);
    struct draw_item *items = draw_list_begin_batch(list, batch, rendered->pictures.count);
    if (!items)
        return false;

    size_t count = 0;
    uint8_t opacity = layer_opacity(layer, FIXED_ONE);
    for (size_t i = 0; i < rendered->pictures.count; i++) {
        struct point position = {at[0] + rendered->places.items[i].x,
                                 at[1] + rendered->places.items[i].y};
        struct rect box = rendered->pictures.items[i]->box;
        box.x += position.x;
        box.y += position.y;
        if (!rect_is_empty(rect_intersect(box, batch.clip)))
            items[count++] = (struct draw_item){position.x, position.y, i, opacity};
    }
    draw_list_end_batch(list, count);
    return true;
}

static bool draw(struct layer *layer, struct draw_list *list, flicks *steady_until)
{
    const struct text_layer *text = (struct text_layer *)layer;
    if (text->rendered->pictures.count == 0)
        return true;
    int at[2];
    bool moves = false;
    for (int axis = 0; axis < 2; axis++) {
        struct axis_motion motion = motion_along(text, axis);
        at[axis] = floor_div(current_position(text, &motion, axis) + FIXED_ONE / 2, FIXED_ONE);
        if (has_left(text, &motion, axis, at[axis]))
            return true;
        moves |= motion.speed != 0;
    }
    if (moves)
        *steady_until = 0;
    return draw_at(text, at, list);
}

void text_layer_set(struct layer *layer, struct rendered_text *rendered)
{
    struct text_layer *text = (struct text_layer *)layer;
    struct rendered_text *old = text->rendered;
    text->rendered = rendered_text_ref(rendered);
    text->replaced = old != NULL;
    text->set_at = layer_age(layer);
    for (int axis = 0; axis < 2; axis++)
        text->random_values[axis] = random_next(&text->random);
    rendered_text_unref(old);
}

static bool init(struct layer *layer)
{
    struct text_layer *text = (struct text_layer *)layer;
    text->random.state = layer_seed(layer);
    text_layer_set(layer, plan_of(layer)->rendered);
    return true;
}

static void finish(struct layer *layer)
{
    rendered_text_unref(((struct text_layer *)layer)->rendered);
}

/* The text moves to the new layer, and is counted against the new scene's budget from now on. */
static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct text_layer *text = (struct text_layer *)layer, *old = (struct text_layer *)old_layer;
    struct text_layer copy = *old;
    copy.layer = *layer;
    old->rendered = NULL;
    rendered_text_move_account(copy.rendered, text->rendered->account);
    rendered_text_unref(text->rendered);
    *text = copy;
}

const struct layer_ops text_layer_ops = {
    .struct_size = sizeof(struct text_layer),
    .init = init,
    .finish = finish,
    .draw = draw,
    .copy_state = copy_state,
};
