#include "engine/slideshow.h"

#include <stdio.h>

#include "engine/live_value.h"
#include "engine/slide_cache.h"
#include "engine/slide_cursor.h"
#include "engine/slide_draw.h"

/* While the folder has no slide, or memory is short, it is looked at this often. */
#define RETRY_TIME (2 * FLICKS_PER_SECOND)

/* An on-end can end the next round itself, so it runs at most this often at one moment. */
#define MAX_ENDS_AT_ONCE 1000

/* A slide on screen. It outlasts the list that named it. */
struct shown_slide {
    struct slide_request request; /* with no name if there is none */
    flicks start;                 /* when it started to come in */
};

/* Where the slideshow is. A resize copies this. Times are ages of the layer. */
struct progress {
    struct slide_cursor cursor; /* at the present slide */
    struct shown_slide present, outgoing;
    /* The next slide is due `turns` + 1 times `time` after the origin, so no rounding adds up. */
    flicks origin;
    int64_t turns;
    int64_t steps;        /* that are due or were asked for, and that wait for their slide */
    int64_t due_ends;     /* how often on-end is still to run */
    bool has_ended_early; /* on-end has run for a round after which there was no slide */
    flicks last_end;      /* the clock time at which on-end last ran */
    int ends_at_once;     /* how often it ran then */
    bool has_warned;
};

enum field {
    FIELD_FILE,
    FIELD_CAPTION,
    FIELD_INDEX,
    FIELD_COUNT,
    FIELDS,
};

struct slideshow {
    struct layer layer;
    struct progress progress;
    struct slide_cache cache;
    struct slide_request last_failed;
    bool is_up_to_date; /* update() has nothing to request or to drop */
    bool may_step;      /* something that the waiting steps need has arrived */

    /* A new list goes into the slot that does not hold the cursor's. */
    struct content_slot lists[2];
    const struct slide_list *newest;
    uint64_t look_count;
    bool wants_look, is_looking;
    bool has_looked; /* for the round after this one */
    flicks retry_at; /* or NEVER */

    struct live_value value;
    struct data_node record, fields[FIELDS];
    char numbers[2][12];
    struct picture *mixed_pictures[2];
};

static struct slideshow *slideshow_of(const struct layer *layer)
{
    return (struct slideshow *)layer;
}

static const struct slideshow_plan *plan_of(const struct slideshow *show)
{
    return show->layer.plan->data;
}

static flicks age_of(const struct slideshow *show)
{
    return layer_age(&show->layer).time;
}

static void fill_fields(struct slideshow *show)
{
    const struct slide_cursor *cursor = &show->progress.cursor;
    const struct slide_file *file = slide_cursor_file(cursor);
    snprintf(show->numbers[0], sizeof show->numbers[0], "%u", file ? cursor->position + 1 : 0);
    snprintf(show->numbers[1], sizeof show->numbers[1], "%u", (unsigned)cursor->list->files.count);
    struct data_node *fields = show->fields;
    fields[FIELD_FILE] = (struct data_node){.key = "file", .text = file ? file->shown_name : ""};
    fields[FIELD_CAPTION] = (struct data_node){.key = "caption", .text = file ? file->caption : ""};
    fields[FIELD_INDEX] = (struct data_node){.key = "index", .text = show->numbers[0]};
    fields[FIELD_COUNT] = (struct data_node){.key = "count", .text = show->numbers[1]};
}

static void set_cursor(struct slideshow *show, struct slide_cursor cursor)
{
    if (cursor.round != show->progress.cursor.round)
        show->has_looked = false;
    show->progress.cursor = cursor;
    show->progress.present.request = slide_request_of(slide_cursor_file(&cursor));
    show->is_up_to_date = false;
    fill_fields(show);
    live_value_changed(show->layer.context, &show->value);
}

static bool is_video(const struct shown_slide *shown)
{
    return shown->request.duration > 0;
}

static flicks due_time(const struct slideshow *show)
{
    const struct progress *progress = &show->progress;
    if (is_video(&progress->present))
        return add_saturated(progress->present.start,
                             max64(progress->present.request.duration, SHORTEST_INTERVAL));
    struct ratio time = plan_of(show)->time;
    return add_saturated(progress->origin, mul_div_floor(progress->turns + 1, time.num, time.den));
}

/* Only the present slide sounds. */
static void update_voice(struct layer *layer)
{
    struct slideshow *show = slideshow_of(layer);
    const struct shown_slide *present = &show->progress.present;
    const struct slide *slide = slide_cache_find(&show->cache, &present->request);
    struct voices *voices = &layer->context->voices;
    voices_stop(voices, layer->plan->order);
    if (slide && !layer->hidden)
        voices_start(
            voices, layer->plan->order,
            (struct voice_plan){slide->sound, plan_of(show)->volume, .follows_picture = true},
            age_of(show) - present->start);
}

static bool is_in_transition(const struct slideshow *show)
{
    const struct progress *progress = &show->progress;
    return *progress->outgoing.request.name &&
           age_of(show) - progress->present.start < plan_of(show)->transition.time;
}

/* The slide that the waiting steps lead to, or with none the next. False if there is no slide. */
static bool find_target(const struct slideshow *show, struct slide_cursor *target)
{
    *target = show->progress.cursor;
    return slide_cursor_move(target, show->progress.steps ? show->progress.steps : 1, show->newest);
}

static bool needs_look(const struct slideshow *show, const struct slide_cursor *target)
{
    return target->round > show->progress.cursor.round && !show->has_looked;
}

static bool is_ready(const struct slideshow *show, const struct slide_cursor *target)
{
    if (show->is_looking && target->list != show->progress.cursor.list)
        return false;
    struct slide_request request = slide_request_of(slide_cursor_file(target));
    return !show->layer.context->slots.can_be_late ||
           (!needs_look(show, target) && slide_cache_find(&show->cache, &request));
}

static void start_slide(struct slideshow *show, struct slide_cursor target)
{
    struct progress *progress = &show->progress;
    flicks now = age_of(show);
    bool is_on_time = now == due_time(show) && !is_video(&progress->present);
    progress->turns = is_on_time ? progress->turns + 1 : 0;
    progress->origin = is_on_time ? progress->origin : now;
    if (target.round > progress->cursor.round)
        progress->due_ends += target.round - progress->cursor.round - progress->has_ended_early;
    progress->has_ended_early = false;
    progress->steps = 0;
    struct shown_slide before = progress->present;
    set_cursor(show, target);
    /* A lone picture simply stays, unless its zoom has to start again. A lone video loops. */
    bool is_lone = slide_requests_equal(&before.request, &progress->present.request);
    if (is_lone && !is_video(&before) && plan_of(show)->zoom == FIXED_ONE)
        return;
    /* While the layer does not age, a transition would stay at its start. */
    bool is_cut =
        show->layer.hidden || show->layer.context->clock.paused || (is_lone && is_video(&before));
    progress->outgoing = is_cut ? (struct shown_slide){0} : before;
    progress->present.start = now;
    update_voice(&show->layer);
}

/* Takes the waiting steps, if their slide is there. With no slide at all, the round has ended. */
static void try_steps(struct slideshow *show)
{
    struct progress *progress = &show->progress;
    struct slide_cursor target;
    show->may_step = false;
    if (progress->steps == 0)
        return;
    if (!find_target(show, &target)) {
        progress->due_ends += progress->steps > 0 && !progress->has_ended_early;
        progress->has_ended_early |= progress->steps > 0;
        progress->steps = 1;
    } else if (is_ready(show, &target)) {
        start_slide(show, target);
    }
}

static void step(struct layer *layer, int direction)
{
    struct slideshow *show = slideshow_of(layer);
    show->progress.steps += direction;
    show->is_up_to_date = false;
    try_steps(show);
}

static flicks next_event(const struct layer *layer)
{
    const struct slideshow *show = slideshow_of(layer);
    if (show->progress.due_ends > 0 || show->may_step)
        return age_of(show);
    return max64(age_of(show),
                 min64(show->progress.steps ? NEVER : due_time(show), show->retry_at));
}

static bool take_due_end(struct slideshow *show)
{
    struct progress *progress = &show->progress;
    struct layer_context *context = show->layer.context;
    if (progress->due_ends == 0)
        return false;
    if (progress->last_end != context->clock.clock_time)
        progress->ends_at_once = 0;
    progress->last_end = context->clock.clock_time;
    if (progress->ends_at_once < MAX_ENDS_AT_ONCE) {
        progress->ends_at_once++;
        progress->due_ends--;
        return true;
    }
    progress->due_ends = 0;
    if (plan_of(show)->on_end.count > 0)
        effect_queue_warn(&context->effects, &progress->has_warned,
                          "the on-end of [slideshow %.60s] is cut short, because it keeps ending "
                          "the next round; put an if before its \"next\"",
                          plan_of(show)->name);
    return false;
}

static struct action_list fire(struct layer *layer)
{
    struct slideshow *show = slideshow_of(layer);
    if (show->retry_at <= age_of(show)) {
        show->retry_at = NEVER;
        show->wants_look = true;
        show->is_up_to_date = false;
    }
    if (show->progress.steps == 0 && due_time(show) <= age_of(show))
        step(layer, 1);
    else
        try_steps(show);
    return take_due_end(show) ? plan_of(show)->on_end : (struct action_list){0};
}

static const struct slide_list *list_in(const struct content_slot *slot)
{
    return slot->content ? &((const struct slide_list_content *)slot->content)->list : NULL;
}

static void retry_later(struct slideshow *show)
{
    show->retry_at = age_of(show) + RETRY_TIME;
}

static void look_at_folder(struct slideshow *show)
{
    struct content_slot *spare =
        &show->lists[list_in(&show->lists[0]) == show->progress.cursor.list];
    show->look_count++;
    show->wants_look = false;
    show->is_looking = content_slot_request(
        spare, (struct bytes){(const uint8_t *)&show->look_count, sizeof show->look_count});
    if (!show->is_looking)
        retry_later(show);
}

/* Requests the slides in view and the next one, and before the next round a new list. */
static void update(struct layer *layer)
{
    struct slideshow *show = slideshow_of(layer);
    struct progress *progress = &show->progress;
    if (*progress->outgoing.request.name && !is_in_transition(show)) {
        progress->outgoing.request = slide_request_of(NULL);
        show->is_up_to_date = false;
    }
    if (show->is_up_to_date)
        return;
    struct slide_cursor target;
    bool has_target = find_target(show, &target);
    if (has_target && needs_look(show, &target))
        show->wants_look = show->has_looked = true;
    has_target &= !show->wants_look && !show->is_looking && show->retry_at == NEVER;
    const struct slide_request wanted[CACHED_SLIDES] = {
        progress->present.request, progress->outgoing.request,
        slide_request_of(has_target ? slide_cursor_file(&target) : NULL)};
    show->is_up_to_date = true;
    if (!slide_cache_keep(&show->cache, wanted))
        retry_later(show);
    if (show->wants_look && !show->is_looking)
        look_at_folder(show);
}

/* A slide can prove broken when it is already due, as the first can. The next takes its turn. */
static void replace_present(struct slideshow *show)
{
    struct slide_cursor cursor = show->progress.cursor;
    if (slide_cursor_move(&cursor, 1, show->newest))
        set_cursor(show, cursor);
    update_voice(&show->layer);
}

static void list_arrived(struct slideshow *show, const struct content_slot *slot)
{
    show->is_looking = false;
    if (!slot->has_failed)
        show->newest = list_in(slot);
    if (slot->has_failed || show->newest->files.count == 0)
        retry_later(show);
    else if (!slide_cursor_file(&show->progress.cursor))
        show->progress.steps = 1;
    else if (!*show->progress.present.request.name)
        replace_present(show);
}

/* A new list leaves out the file, and any others that have gone. A second failure in a row waits.
 */
static void slide_failed(struct slideshow *show, struct slide_request request)
{
    struct shown_slide *shown[] = {&show->progress.present, &show->progress.outgoing};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (slide_requests_equal(&shown[i]->request, &request))
            shown[i]->request = slide_request_of(NULL);
    if (slide_requests_equal(&show->last_failed, &request))
        retry_later(show);
    else
        show->wants_look = true;
    show->last_failed = request;
}

static void slide_arrived(struct slideshow *show, const struct slide *slide)
{
    show->last_failed = slide_request_of(NULL);
    if (slide == slide_cache_find(&show->cache, &show->progress.present.request))
        update_voice(&show->layer);
}

static void content_arrived(struct layer *layer, struct content_slot *slot)
{
    struct slideshow *show = slideshow_of(layer);
    if (slot == &show->lists[0] || slot == &show->lists[1])
        list_arrived(show, slot);
    else if (!slot->content)
        slide_failed(show, slide_cache_drop(&show->cache, slot));
    else
        slide_arrived(show, (const struct slide *)slot->content);
    show->may_step = show->progress.steps != 0;
    show->is_up_to_date = false;
}

static struct slide_view view_of(const struct slideshow *show, const struct shown_slide *shown)
{
    return (struct slide_view){slide_cache_find(&show->cache, &shown->request),
                               age_of(show) - shown->start};
}

static void request_videos(struct layer *layer, struct video **list)
{
    struct slideshow *show = slideshow_of(layer);
    const struct slide_view present = view_of(show, &show->progress.present),
                            outgoing = view_of(show, &show->progress.outgoing);
    for (int i = 0; i < CACHED_SLIDES; i++) {
        const struct slide *slide = (const struct slide *)show->cache.slots[i].content;
        if (!slide || !slide->video)
            continue;
        const struct slide_view *view = slide == present.slide    ? &present
                                        : slide == outgoing.slide ? &outgoing
                                                                  : NULL;
        video_request(slide->video, view ? video_time_once(view->age, slide->video->duration) : 0,
                      view && !layer->hidden, list);
    }
}

static bool draw(struct layer *layer, struct list_builder *builder, flicks *steady_until)
{
    struct slideshow *show = slideshow_of(layer);
    struct size size = plan_of(show)->size;
    struct instance instance = layer_instance(layer, layer_instance_position(layer, size), size);
    const struct slide_views views = {view_of(show, &show->progress.outgoing),
                                      view_of(show, &show->progress.present),
                                      is_in_transition(show), show->mixed_pictures};
    flicks steady_for;
    layer->context->slots.lacks_slide |=
        *show->progress.present.request.name && !views.incoming.slide;
    if (!builder_enter_instance(builder, &instance) ||
        !slide_draw(builder, plan_of(show), &views, &steady_for))
        return false;
    *steady_until = min64(*steady_until, add_saturated(age_of(show), steady_for));
    return true;
}

static bool init(struct layer *layer)
{
    struct slideshow *show = slideshow_of(layer);
    const struct slideshow_plan *plan = plan_of(show);
    slide_cache_init(&show->cache, layer, plan->slide_maker);
    for (size_t i = 0; i < COUNT_OF(show->lists); i++)
        content_slot_init(&show->lists[i], layer, plan->list_maker);
    show->newest = plan->first_list;
    show->retry_at = show->newest->files.count > 0 ? NEVER : RETRY_TIME;
    show->progress.cursor = (struct slide_cursor){
        .list = show->newest, .is_random = plan->is_random, .seed = layer_seed(layer)};
    show->progress.present.request = slide_request_of(slide_cursor_file(&show->progress.cursor));
    show->record = (struct data_node){
        .kind = DATA_RECORD, .text = "", .children = show->fields, .count = FIELDS};
    show->value.root = &show->record;
    fill_fields(show);
    return true;
}

static void finish(struct layer *layer)
{
    struct slideshow *show = slideshow_of(layer);
    slide_cache_finish(&show->cache);
    for (size_t i = 0; i < COUNT_OF(show->lists); i++)
        content_slot_finish(&show->lists[i]);
}

/* The old lists end with the old scene, so the round goes on in the list of the new one. */
static void copy_state(struct layer *layer, struct layer *old_layer)
{
    struct slideshow *show = slideshow_of(layer), *old = slideshow_of(old_layer);
    show->progress = old->progress;
    slide_cursor_change_list(&show->progress.cursor, plan_of(show)->first_list);
    slide_cache_take(&show->cache, &old->cache);
    show->is_up_to_date = show->has_looked = false;
    fill_fields(show);
    live_value_changed(layer->context, &show->value);
}

static struct live_value *value(struct layer *layer)
{
    return &slideshow_of(layer)->value;
}

const struct layer_ops slideshow_ops = {
    .struct_size = sizeof(struct slideshow),
    .init = init,
    .finish = finish,
    .draw = draw,
    .next_event = next_event,
    .fire = fire,
    .step = step,
    .hidden_changed = update_voice,
    .update = update,
    .request_videos = request_videos,
    .content_arrived = content_arrived,
    .value = value,
    .copy_state = copy_state,
};
