#include "engine/video_layer.h"

#include "engine/placed_picture.h"

/* If the video could not be opened, it is tried again this often. */
#define RETRY_TIME (2 * FLICKS_PER_SECOND)

/* Where the video is. A resize copies this. */
struct progress {
    bool is_playing;
    flicks start;     /* while it plays, the layer's age at time 0 */
    flicks held_time; /* while it does not */
    int64_t ends;     /* how many have been handled since the start */
};

struct video_layer {
    struct layer layer;
    struct progress progress;
    struct content_slot slot;
    bool wants_opening;
    bool is_resized; /* and has not yet asked for the video at its new size */
    flicks retry_at; /* an age, or NEVER */
};

static struct video_layer *video_layer_of(const struct layer *layer)
{
    return (struct video_layer *)layer;
}

static const struct video_plan *plan_of(const struct layer *layer)
{
    return layer->plan->data;
}

/* NULL until it has been opened. */
static struct video *video_of(const struct layer *layer)
{
    const struct content *content = video_layer_of(layer)->slot.content;
    return content ? ((const struct video_content *)content)->video : NULL;
}

/* The time in the video. That of a loop counts on from pass to pass. */
static flicks time_of(const struct layer *layer)
{
    const struct progress *progress = &video_layer_of(layer)->progress;
    flicks time =
        progress->is_playing ? layer_age(layer).time - progress->start : progress->held_time;
    return plan_of(layer)->loops ? time : video_time_once(time, plan_of(layer)->duration);
}

static void update_voice(struct layer *layer)
{
    struct voices *voices = &layer->context->voices;
    if (video_layer_of(layer)->progress.is_playing && !layer->hidden)
        voices_start(voices, layer->plan->order, plan_of(layer)->voice, time_of(layer));
    else
        voices_stop(voices, layer->plan->order);
}

static void set_playing(struct layer *layer, bool playing)
{
    video_layer_of(layer)->progress = (struct progress){
        .is_playing = playing, .start = layer_age(layer).time, .held_time = time_of(layer)};
    update_voice(layer);
}

/* The ends of a loop are events only if they have actions, so a jump in time costs nothing. */
static flicks next_end(const struct layer *layer)
{
    const struct progress *progress = &video_layer_of(layer)->progress;
    const struct video_plan *plan = plan_of(layer);
    if (!progress->is_playing || (plan->loops && plan->on_end.count == 0))
        return NEVER;
    flicks interval = max64(plan->duration, SHORTEST_INTERVAL);
    return add_saturated(progress->start, mul_div_floor(progress->ends + 1, interval, 1));
}

static flicks next_event(const struct layer *layer)
{
    return min64(next_end(layer), video_layer_of(layer)->retry_at);
}

static struct action_list fire(struct layer *layer)
{
    struct video_layer *self = video_layer_of(layer);
    if (self->retry_at <= layer_age(layer).time) {
        self->retry_at = NEVER;
        self->wants_opening = true;
        return (struct action_list){0};
    }
    self->progress.ends++;
    if (!plan_of(layer)->loops)
        set_playing(layer, false);
    return plan_of(layer)->on_end;
}

static void request_opening(struct layer *layer)
{
    struct video_layer *self = video_layer_of(layer);
    const struct video_opening opening = {time_of(layer), rect_size(plan_of(layer)->place)};
    self->wants_opening = !content_slot_request(
        &self->slot, (struct bytes){(const uint8_t *)&opening, sizeof opening});
    content_slot_refresh(&self->slot);
}

static void update(struct layer *layer)
{
    if (video_layer_of(layer)->wants_opening)
        request_opening(layer);
}

static void content_arrived(struct layer *layer, struct content_slot *slot)
{
    if (slot->has_failed)
        video_layer_of(layer)->retry_at = layer_age(layer).time + RETRY_TIME;
}

static void request_videos(struct layer *layer, struct video **list)
{
    /* The first frame after a resize would wait for a request that update() made. */
    if (video_layer_of(layer)->is_resized)
        request_opening(layer);
    video_layer_of(layer)->is_resized = false;
    if (video_of(layer))
        video_request(video_of(layer), time_of(layer), !layer->hidden, list);
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    const struct video_plan *plan = plan_of(layer);
    const struct video *video = video_of(layer);
    struct instance instance =
        layer_instance(layer, layer_instance_position(layer, plan->size), plan->size);
    if (!builder_enter_instance(builder, &instance))
        return false;
    if (!video || !video->picture)
        return true;
    if (video_layer_of(layer)->progress.is_playing)
        *steady_until = min64(*steady_until, add_saturated(layer_age(layer).time,
                                                           video_steady_for(video, plan->loops)));
    struct placed_picture placed =
        place_picture(&video->picture, rect_size(video->picture->box), plan->place,
                      rect_of_size(plan->size), FIXED_ONE, layer->plan->style.filter);
    return placed_picture_draw(builder, &placed, placed.clip, builder->opacity);
}

static bool init(struct layer *layer)
{
    struct video_layer *self = video_layer_of(layer);
    content_slot_init(&self->slot, layer, plan_of(layer)->maker);
    self->wants_opening = true;
    self->retry_at = NEVER;
    set_playing(layer, plan_of(layer)->running);
    return true;
}

static void finish(struct layer *layer)
{
    content_slot_finish(&video_layer_of(layer)->slot);
}

/* The old video plays on. At another size it does so until the new one has been opened. */
static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct video_layer *self = video_layer_of(layer), *old = video_layer_of(old_layer);
    self->progress = old->progress;
    content_slot_move(&self->slot, &old->slot);
    bool is_resized = old->is_resized || !size_equal(rect_size(plan_of(layer)->place),
                                                     rect_size(plan_of(old_layer)->place));
    self->wants_opening = !self->slot.content || (is_resized && !layer->context->slots.can_be_late);
    self->is_resized = is_resized && !self->wants_opening;
}

const struct layer_ops video_layer_ops = {
    .struct_size = sizeof(struct video_layer),
    .init = init,
    .finish = finish,
    .draw = draw,
    .next_event = next_event,
    .fire = fire,
    .set_playing = set_playing,
    .hidden_changed = update_voice,
    .update = update,
    .request_videos = request_videos,
    .content_arrived = content_arrived,
    .copy_state = copy_state,
};
