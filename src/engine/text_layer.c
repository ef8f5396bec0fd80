/* Positions here are Q16 in 64 bits, since a ticker may be longer than the range of a `fixed`. */
#include "engine/text_layer.h"

#include <stdlib.h>

#include "base/random.h"
#include "engine/text_content.h"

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
    return layer_fine_position(&text->layer, axis, motion->extent);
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

static inline struct axis_motion motion_along(const struct text_layer *text, int axis)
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

/* Whether the text has left and will not return: its area with EDGE_REMOVE, else the view. */
static bool has_left(const struct text_layer *text, const struct axis_motion *motion, int axis,
                     int64_t position, const struct list_builder *builder)
{
    enum edge edge = plan_of(&text->layer)->edge;
    if (edge == EDGE_BOUNCE || edge == EDGE_WRAP || motion->speed == 0)
        return false;
    int64_t from = motion->from, to = from + motion->length;
    if (edge == EDGE_NONE) {
        struct rect visible = builder_visible(builder);
        int64_t reach = layer_instance_reach(&text->layer, text->rendered->size);
        from = rect_from(visible, axis) - reach;
        to = from + rect_along(visible, axis) + 2 * reach;
    }
    return motion->speed > 0 ? position >= to : position + motion->extent <= from;
}

/* Below 0 while the text moves left. */
static int direction_of(const struct text_layer *text)
{
    struct axis_motion motion = motion_along(text, 0);
    if (motion.speed == 0 || plan_of(&text->layer)->edge != EDGE_BOUNCE)
        return motion.speed;
    int64_t position = current_position(text, &motion, 0);
    motion.elapsed += max64(time_per_pixel(motion.unit) / 256 / llabs(motion.speed), 1);
    return current_position(text, &motion, 0) - position;
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    const struct text_layer *text = (struct text_layer *)layer;
    const struct text_plan *plan = plan_of(layer);
    if (text->rendered->pictures.count == 0)
        return true;
    int64_t at[2];
    bool moves[2];
    for (int axis = 0; axis < 2; axis++) {
        struct axis_motion motion = motion_along(text, axis);
        at[axis] = current_position(text, &motion, axis);
        if (has_left(text, &motion, axis, fine_round(at[axis]), builder))
            return true;
        moves[axis] = motion.speed != 0;
    }
    if (moves[0] || moves[1])
        *steady_until = 0;

    struct instance instance =
        layer_instance(layer, (struct fine_point){at[0], at[1]}, text->rendered->size);
    if (layer->plan->flip == FLIP_AUTO)
        instance.direction = direction_of(text);
    return (plan->edge == EDGE_NONE ||
            builder_clip_axes(builder, layer_area(layer, plan->area), moves)) &&
           builder_enter_instance(builder, &instance) &&
           builder_add_text(builder, text->rendered, (struct point){0, 0});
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

/*
 * A text from an action moves to the new layer, and is counted against the new scene's budget from
 * now on. The text from the file has just been drawn for the new size.
 */
static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct text_layer *text = (struct text_layer *)layer, *old = (struct text_layer *)old_layer;
    if (!old->replaced)
        return;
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
