/*
 * Live words are normally requested just before a frame. Where the size of each text decides where
 * the next one goes, they are requested by an event instead, so that the picture does not depend on
 * when frames were drawn: for a ticker, a bouncing text, and the first text at a random position.
 * A clock has no such events, so that a jump in time costs nothing: it is placed as if it had
 * always had its present size.
 */
#include "engine/text_layer.h"

#include "engine/text_motion.h"

struct text_layer {
    struct layer layer;
    struct rendered_text *rendered; /* the text on screen */
    struct text_motion motion;
    bool is_replaced; /* by an action */

    struct live_text live;
    flicks due;       /* the age of the event that requests the words, or NEVER */
    bool is_first;    /* no words of the source are on screen yet */
    bool is_outdated; /* the words may have changed since the last event */
};

static const struct text_plan *plan_of(const struct layer *layer)
{
    return layer->plan->data;
}

static bool moves(const struct text_layer *text)
{
    const struct velocity *velocity = &plan_of(&text->layer)->velocity;
    return velocity->along[0] != 0 || velocity->along[1] != 0;
}

static bool is_ticker(const struct text_layer *text)
{
    return moves(text) && plan_of(&text->layer)->edge == EDGE_WRAP;
}

static bool bounces(const struct text_layer *text)
{
    return moves(text) && plan_of(&text->layer)->edge == EDGE_BOUNCE;
}

static bool requests_by_event(const struct text_layer *text)
{
    bool has_motion_state = moves(text) || text->layer.plan->placement.random;
    return text->live.source && !live_text_follows_wall_time(&text->live) &&
           (is_ticker(text) || bounces(text) || (text->is_first && has_motion_state));
}

static void show(struct text_layer *text, struct rendered_text *rendered)
{
    struct rendered_text *old = text->rendered;
    text->rendered = rendered_text_ref(rendered);
    text->motion.size = rendered->size;
    rendered_text_unref(old);
}

/* A ticker that is on its way keeps its words until the pass has ended. */
static void schedule_request(struct text_layer *text)
{
    flicks age = layer_age(&text->layer).time;
    text->due = NEVER;
    if (!requests_by_event(text) || text->live.slot.is_pending)
        return;
    flicks change = text->is_outdated ? age : NEVER;
    bool is_on_its_way =
        is_ticker(text) && !text->is_first && text->rendered->pictures.count > 0 && age > 0;
    text->due = text->is_outdated && is_on_its_way
                    ? text_motion_pass_end(&text->motion, &text->layer)
                    : change;
}

/* Puts the text of the slot on screen. */
static void take_answer(struct text_layer *text)
{
    struct layer *layer = &text->layer;
    struct rendered_text *rendered = content_slot_text(&text->live.slot);
    if (!rendered || (rendered == text->rendered && !text->is_first))
        return;
    if (live_text_follows_wall_time(&text->live)) {
        show(text, rendered);
        return;
    }
    if (text->is_first && text->is_replaced)
        text_motion_restart(&text->motion, layer, true);
    else if (is_ticker(text) && layer_age(layer).time > 0 && !text->is_first)
        text_motion_begin_pass(&text->motion, layer);
    else if (bounces(text) && !text->is_first)
        text_motion_keep_place(&text->motion, layer);
    show(text, rendered);
    if (text->is_first && layer->plan->placement.random)
        text_motion_keep_place(&text->motion, layer);
    text->is_first = false;
}

static flicks next_event(const struct layer *layer)
{
    return ((const struct text_layer *)layer)->due;
}

static struct action_list fire(struct layer *layer)
{
    struct text_layer *text = (struct text_layer *)layer;
    text->is_outdated = false;
    live_text_request_now(&text->live);
    if (!text->live.slot.is_pending)
        take_answer(text);
    schedule_request(text);
    return (struct action_list){0};
}

static void values_changed(struct layer *layer)
{
    struct text_layer *text = (struct text_layer *)layer;
    if (text->is_outdated)
        return;
    text->is_outdated = true;
    schedule_request(text);
}

static void update(struct layer *layer)
{
    struct text_layer *text = (struct text_layer *)layer;
    if (!text->live.source || requests_by_event(text))
        return;
    live_text_request(&text->live);
    if (!text->live.slot.is_pending)
        take_answer(text);
}

static void content_arrived(struct layer *layer, struct content_slot *slot)
{
    struct text_layer *text = (struct text_layer *)layer;
    live_text_arrived(&text->live);
    if (!slot->is_pending || !requests_by_event(text))
        take_answer(text);
    schedule_request(text);
}

/* Between two passes a ticker is outside its area, and it stays there until its text is ready. */
static bool can_show(struct text_layer *text)
{
    if (is_ticker(text) && text->live.slot.is_pending && !text->is_first)
        return false;
    return live_text_can_show(&text->live) && text->rendered->pictures.count > 0;
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    struct text_layer *text = (struct text_layer *)layer;
    const struct text_plan *plan = plan_of(layer);
    if (live_text_follows_wall_time(&text->live))
        layer->context->wall_steady_until =
            min64(layer->context->wall_steady_until, text->live.wall_change);
    if (!can_show(text))
        return true;
    int64_t at[2];
    bool moving_axes[2];
    for (int axis = 0; axis < 2; axis++) {
        at[axis] = text_motion_position(&text->motion, layer, axis);
        if (text_motion_has_left(&text->motion, layer, axis, fine_round(at[axis]), builder))
            return true;
        moving_axes[axis] = plan->velocity.along[axis] != 0;
    }
    if (moves(text))
        *steady_until = 0;

    struct instance instance =
        layer_instance(layer, (struct fine_point){at[0], at[1]}, text->rendered->size);
    if (layer->plan->flip == FLIP_AUTO)
        instance.direction = text_motion_direction(&text->motion, layer, 0);
    return (plan->edge == EDGE_NONE ||
            builder_clip_axes(builder, layer_area(layer, plan->area), moving_axes)) &&
           builder_enter_instance(builder, &instance) &&
           builder_add_text(builder, text->rendered, (struct point){0, 0});
}

static void start_source(struct text_layer *text, const struct text_source *source)
{
    live_text_set_source(&text->live, source);
    text->is_first = text->is_outdated = source != NULL;
    if (requests_by_event(text) && text->live.slot.is_pending)
        content_slot_clear(&text->live.slot); /* the answer would be for the source before */
    schedule_request(text);
}

void text_layer_set(struct layer *layer, struct rendered_text *rendered)
{
    struct text_layer *text = (struct text_layer *)layer;
    text->is_replaced = true;
    start_source(text, NULL);
    show(text, rendered);
    text_motion_restart(&text->motion, layer, true);
}

void text_layer_set_source(struct layer *layer, const struct text_source *source)
{
    struct text_layer *text = (struct text_layer *)layer;
    text->is_replaced = true;
    start_source(text, source);
}

static bool init(struct layer *layer)
{
    struct text_layer *text = (struct text_layer *)layer;
    const struct text_plan *plan = plan_of(layer);
    live_text_init(&text->live, layer, plan->maker, NULL);
    show(text, plan->rendered);
    text->motion.random.state = layer_seed(layer);
    text_motion_restart(&text->motion, layer, false);
    start_source(text, plan->starts_with_source ? plan->sources : NULL);
    return true;
}

static void finish(struct layer *layer)
{
    struct text_layer *text = (struct text_layer *)layer;
    live_text_finish(&text->live);
    rendered_text_unref(text->rendered);
}

static void period_changed(struct layer *layer)
{
    schedule_request((struct text_layer *)layer);
}

/* The source that has the same place in the list of the new plan. */
static const struct text_source *same_source(const struct text_layer *text,
                                             const struct text_layer *old)
{
    const struct text_source *source = plan_of(&text->layer)->sources;
    for (const struct text_source *at = plan_of(&old->layer)->sources; at != old->live.source;
         at = at->next)
        source = source->next;
    return source;
}

/*
 * A text from an action or a source moves to the new layer, and is counted against the new scene's
 * budget from now on. The text from the file has just been drawn for the new size.
 */
static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct text_layer *text = (struct text_layer *)layer, *old = (struct text_layer *)old_layer;
    if (!old->is_replaced && !old->live.source)
        return;
    const struct text_source *source = same_source(text, old);
    live_text_set_source(&old->live, NULL);
    live_text_set_source(&text->live, NULL);
    live_text_set_source(&text->live, source);
    if (old->rendered != plan_of(old_layer)->rendered) {
        rendered_text_move_account(old->rendered, plan_of(layer)->rendered->account);
        show(text, old->rendered);
        rendered_text_unref(old->rendered);
        old->rendered = NULL;
    }
    text->motion = old->motion;
    text->is_replaced = old->is_replaced;
    text->is_first = old->is_first;
    text->is_outdated = true;
    schedule_request(text);
}

const struct layer_ops text_layer_ops = {
    .struct_size = sizeof(struct text_layer),
    .init = init,
    .finish = finish,
    .draw = draw,
    .next_event = next_event,
    .fire = fire,
    .update = update,
    .content_arrived = content_arrived,
    .values_changed = values_changed,
    .period_changed = period_changed,
    .copy_state = copy_state,
};
