#include "engine/tween.h"

#include "engine/work.h"

static const struct tween_plan *plan_of(const struct tween *tween)
{
    return &tween->context->tweens[tween->index];
}

static union property_value present_value(const struct layer *layer, enum property property)
{
    return layer_property(layer, property, &(flicks){NEVER});
}

/* When the first pass begins for one of its layers, if the tween starts now. */
static flicks pass_start(const struct tween *tween, size_t layer_number)
{
    const struct tween_plan *plan = plan_of(tween);
    flicks delay = add_saturated(plan->delay, mul_div_floor(plan->stagger, layer_number, 1));
    return add_saturated(tween->context->clock.now.time, delay);
}

static void set_tracks(const struct tween *tween, struct layer *layer, flicks start)
{
    const struct tween_plan *plan = plan_of(tween);
    for (enum property property = 0; property < PROPERTY_COUNT; property++) {
        const struct tween_stops *stops = &plan->stops[property];
        if (stops->count == 0)
            continue;
        struct track track = {
            .is_set = true,
            .tween = tween->index,
            .origin = {layer->plan->placement.offset[0], layer->plan->placement.offset[1]},
            .start = start,
            .timing = plan->timing,
        };
        track.first =
            stops->from_present ? present_value(layer, property) : track_stop(&track, stops, 0);
        track.last = track_stop(&track, stops, stops->count - 1);
        layer->tracks[property] = track;
    }
}

void tween_start(struct tween *tween)
{
    const struct tween_plan *plan = plan_of(tween);
    for (size_t i = 0; i < plan->layer_count; i++)
        set_tracks(tween, tween->context->layers[plan->layers[i]], pass_start(tween, i));

    struct ratio pass_time = plan->timing.pass_time;
    flicks end =
        add_saturated(pass_start(tween, plan->layer_count - 1), pass_time.num / pass_time.den);
    bool has_event = plan->timing.loop == TWEEN_LOOP_OFF && plan->on_end.count > 0;
    tween->end = has_event ? max64(end, tween->not_before) : NEVER;
}

void tween_stop(struct tween *tween)
{
    const struct tween_plan *plan = plan_of(tween);
    for (size_t i = 0; i < plan->layer_count; i++) {
        struct layer *layer = tween->context->layers[plan->layers[i]];
        for (enum property property = 0; property < PROPERTY_COUNT; property++) {
            struct track *track = &layer->tracks[property];
            if (track->is_set && track->tween == tween->index)
                *track = track_holding(present_value(layer, property));
        }
    }
    tween->end = NEVER;
}

struct action_list tween_fire(struct tween *tween)
{
    tween->not_before = tween->end + SHORTEST_INTERVAL;
    tween->end = NEVER;
    return plan_of(tween)->on_end;
}

int64_t tween_work(const struct tween *tween)
{
    return (int64_t)plan_of(tween)->layer_count * WORK_PER_TWEENED_LAYER;
}

void tween_move(struct layer *layer, const fixed position[2], flicks time, enum ease ease)
{
    layer->tracks[PROPERTY_POSITION] = (struct track){
        .is_set = true,
        .tween = NO_TWEEN,
        .first = present_value(layer, PROPERTY_POSITION),
        .last = {{position[0], position[1]}},
        .start = layer->context->clock.now.time,
        .timing = {.pass_time = {time, 1}, .ease = ease},
    };
}
