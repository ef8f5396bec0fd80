#include "player/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "player/preload.h"
#include "player/report.h"
#include "scene/confinement.h"

/* While events are being run, check for a stop signal this often. */
#define STOP_CHECK_INTERVAL_NS (10 * NS_PER_MS)
/* A frame waits at most this long for the texts that it has asked for. */
#define TEXT_WAIT_NS (5 * NS_PER_MS)

/* Drift is corrected with a frame that is drawn anyway, or else when it could be seen. */
#define DRIFT_WITH_FRAME FLICKS_PER_MS
#define DRIFT_WITHOUT_FRAME (30 * FLICKS_PER_MS)

/* Events run between these two times before they are due, while a sound device plays. */
#define MIN_SOUND_LEAD (35 * FLICKS_PER_MS)
#define MAX_SOUND_LEAD (45 * FLICKS_PER_MS)

static struct playback *playback_of(const struct timeline *timeline)
{
    return switcher_playback(timeline->switcher);
}

static struct world *world_of(const struct timeline *timeline)
{
    return playback_world(playback_of(timeline));
}

void timeline_finish(struct timeline *timeline)
{
    wall_clock_finish(&timeline->wall_clock);
    agenda_finish(&timeline->agenda);
    for (int i = 0; i < MAX_SCENES; i++)
        draw_list_finish(&timeline->lists[i]);
}

/* The clock time of an entry of the agenda, which may be NULL. */
static flicks due_time(const struct timeline *timeline, const struct agenda_entry *entry)
{
    return entry ? entry->wall_time - timeline->wall_clock.setting.offset : NEVER;
}

/* When the scene that starts at this time is loaded; NEVER if that moment has passed. */
static flicks preload_time(const struct timeline *timeline, flicks start)
{
    bool is_ahead =
        start != NEVER && start - PRELOAD_TIME > playback_clock_time(playback_of(timeline));
    return is_ahead ? start - PRELOAD_TIME : NEVER;
}

flicks timeline_next_due(const struct timeline *timeline)
{
    flicks period_end = sync_period_end(&timeline->sync);
    flicks scene_change = due_time(timeline, agenda_first_scene(&timeline->agenda));
    return min64(min64(period_end, due_time(timeline, agenda_first(&timeline->agenda))),
                 min64(preload_time(timeline, period_end), preload_time(timeline, scene_change)));
}

/* Starts to load the scenes that start soon after this time. */
static void preload_scenes(struct timeline *timeline, flicks clock_time)
{
    const struct agenda_entry *entry = agenda_first_scene(&timeline->agenda);
    if (switcher_has_request(timeline->switcher))
        return;
    bool is_near = due_time(timeline, entry) <= clock_time + PRELOAD_TIME;
    switcher_preload(timeline->switcher, entry && is_near ? entry->scene_path : NULL);
    if (sync_is_on(&timeline->sync))
        switcher_preload_link(timeline->switcher);
    if (sync_period_end(&timeline->sync) <= clock_time + PRELOAD_TIME)
        switcher_preload_first(timeline->switcher);
}

/* The real time for which events may run. */
struct event_budget {
    int64_t stop_check_ns, deadline_ns;
};

static struct event_budget start_budget(const struct timeline *timeline)
{
    int64_t now_ns = monotonic_ns();
    return (struct event_budget){
        now_ns + STOP_CHECK_INTERVAL_NS,
        add_saturated(now_ns, timeline->setup->output.time_source->event_budget_ns)};
}

/* Also halts the player if there is a stop signal. */
static bool is_spent(struct timeline *timeline, struct event_budget *budget)
{
    int64_t now_ns = monotonic_ns();
    if (now_ns >= budget->stop_check_ns && !stop_halt_if_signalled(timeline->stop))
        budget->stop_check_ns = now_ns + STOP_CHECK_INTERVAL_NS;
    return now_ns >= budget->deadline_ns;
}

/*
 * Brings the transitions to the time of the playing scene. Outgoing scenes matter only to the
 * picture, so a jump in time does not run those that it leaves behind. False if it stopped early.
 */
static bool advance_transitions(struct timeline *timeline, struct event_budget *budget)
{
    const struct playback_stack *stack = switcher_stack(timeline->switcher);
    switcher_end_transitions(timeline->switcher);
    while (!playback_stack_advance_outgoing(stack))
        if (is_spent(timeline, budget) || timeline->stop->interrupted)
            return false;
    return true;
}

static bool describe(struct timeline *timeline, int64_t deadline_ns, struct frame_content *content,
                     struct error *error)
{
    const struct player_hooks *hooks = &timeline->setup->hooks;
    const struct playback_stack *stack = switcher_stack(timeline->switcher);
    const struct scene *scene = playback_scene(playback_of(timeline));
    output_add_video_dropped(timeline->output, playback_stack_prepare_frame(stack, deadline_ns));
    *content = (struct frame_content){
        .sprites = world_stats(world_of(timeline)).sprites,
        .typed = keymap_typed(timeline->keymap, monotonic_ns()),
    };
    for (int i = 0; i < MAX_SCENES; i++)
        timeline->lists[i].runner = output_task_runner(timeline->output);
    if (!playback_stack_draw(stack, timeline->lists, content->scenes) ||
        (hooks->draw && !hooks->draw(hooks->context, scene->plan.size, scene->settings.filter,
                                     &timeline->lists[0])))
        return fail_memory(error);
    content->steady_until = stack->count > 1 ? 0 : playback_steady_until(playback_of(timeline));
    content->steady_until = min64(content->steady_until, timeline_next_due(timeline));
    return true;
}

bool timeline_describe_frame(struct timeline *timeline, struct frame_content *content,
                             struct error *error)
{
    int64_t deadline_ns =
        min64(monotonic_ns() + TEXT_WAIT_NS, output_latest_draw_start_ns(timeline->output));
    timeline->planned_due = timeline_next_due(timeline);
    return describe(timeline, deadline_ns, content, error);
}

bool timeline_take_screenshot(struct timeline *timeline, struct screenshot *screenshot,
                              struct error *error)
{
    struct frame_content content;
    struct event_budget budget = start_budget(timeline);
    advance_transitions(timeline, &budget);
    /* The screen then gets the content that arrives for the screenshot. */
    if (content_loader_is_busy(playback_content(playback_of(timeline))))
        output_request_frame(timeline->output);
    return describe(timeline, NEVER, &content, error) &&
           output_capture(timeline->output, &content, screenshot, error);
}

static void wait_for_content(struct timeline *timeline)
{
    struct content_loader *content = playback_content(playback_of(timeline));
    if (timeline->setup->output.time_source->loads_block)
        content_loader_prepare_frame(content, NEVER);
    if (content_loader_wait_for_fonts(content))
        output_request_frame(timeline->output);
}

bool timeline_parse_action(struct timeline *timeline, const char *text, struct action *action,
                           struct error *error)
{
    struct scene *scene = playback_scene(playback_of(timeline));
    const struct action_type *type = action_type_of(scene, text, error);
    if (type && type->flags & ACTION_PARSES_SLOWLY)
        wait_for_content(timeline);
    return action_parse(scene, text, FROM_CALLER, action, error);
}

bool timeline_confine_action(struct timeline *timeline, struct action *action, struct error *error)
{
    const char *name = action->type->name;
    if (action->type->flags & ACTION_LOCAL_ONLY)
        return fail_input(error, "\"%s\" cannot be a remote action; use `kmsprite ctl %s`", name,
                          name);
    struct confinement *confinement = switcher_confinement(timeline->switcher);
    confinement->covers_values = true;
    char path[PATH_MAX];
    if (!action->path)
        return true;
    if (!confinement_resolve(confinement, action->path, path, error))
        return false;
    free(action->path);
    return (action->path = strdup(path)) || fail_memory(error);
}

static void apply_past_settings(struct timeline *timeline)
{
    if (!sync_is_in_past(&timeline->sync))
        past_settings_apply(&timeline->past, timeline->output, timeline->setup->input,
                            timeline->brightness);
}

bool timeline_run_action(struct timeline *timeline, const struct action *action,
                         enum request_origin origin, struct effect_result *result,
                         struct error *error)
{
    *result = (struct effect_result){0};
    struct action resolved;
    if (!world_resolve_action(world_of(timeline), action, &resolved))
        return true;
    action = &resolved;
    if (action->type->run) {
        output_request_frame(timeline->output);
        return world_run_action(world_of(timeline), action) ||
               fail_system(error, "there is no memory for that many sprites");
    }
    apply_past_settings(timeline);
    const bool is_past = origin < ORIGIN_USER && sync_is_in_past(&timeline->sync);
    const struct effect_context context = {
        timeline->output,     timeline->switcher,   origin,
        timeline->keymap,     timeline->soundtrack, timeline->setup->input,
        timeline->brightness, &timeline->sync,      is_past ? &timeline->past : NULL};
    bool done = effect_run(&context, action, result, error);
    if (result->quit)
        stop_halt(timeline->stop);
    return done;
}

void timeline_update_listeners(struct timeline *timeline)
{
    world_report_events(world_of(timeline), events_have_listener(&timeline->listeners));
}

static void send_event(struct timeline *timeline, struct player_event event)
{
    if (event.kind == PLAYER_EVENT_EMIT && sync_is_in_past(&timeline->sync))
        return;
    if (!events_send(&timeline->listeners, &event))
        log_line(&timeline->setup->log, "an event is lost, because memory ran out");
}

void timeline_run_effects(struct timeline *timeline, enum request_origin origin)
{
    const struct player_hooks *hooks = &timeline->setup->hooks;
    for (struct effect effect; world_next_effect(world_of(timeline), &effect);) {
        struct effect_result result;
        struct error error;
        if (effect.fired_timer)
            hooks->on_timer(hooks->context, effect.fired_timer);
        else if (effect.kind == EFFECT_EMIT || effect.kind == EFFECT_VARIABLE)
            send_event(timeline, (struct player_event){effect.variable ? PLAYER_EVENT_VARIABLE
                                                                       : PLAYER_EVENT_EMIT,
                                                       effect.variable, effect.text, effect.time});
        else if (effect.kind == EFFECT_WARNING)
            log_line(&timeline->setup->log, "%s", effect.text);
        else if (effect.action &&
                 !timeline_run_action(timeline, effect.action,
                                      effect.is_scheduled ? ORIGIN_SCHEDULE : origin, &result,
                                      &error))
            log_line(&timeline->setup->log, "%s", error.message);
    }
}

bool timeline_run_caller_action(struct timeline *timeline, const struct action *action,
                                struct error *error)
{
    const struct reply_sink *sink = &timeline->setup->reply_sink;
    if (action->type->flags & ACTION_REPLIES && !sink->save_screenshot)
        return fail_input(error, "\"%s\" is for `kmsprite ctl` and --do", action->type->name);
    struct effect_result result;
    struct screenshot screenshot = {0};
    bool done = timeline_run_action(timeline, action, ORIGIN_USER, &result, error) &&
                (!result.reply || json_write_line(result.reply, &sink->text, error)) &&
                (!result.wants_screenshot ||
                 (timeline_take_screenshot(timeline, &screenshot, error) &&
                  sink->save_screenshot(action->path, &screenshot.surface, error)));
    json_decref(result.reply);
    screenshot_finish(&screenshot);
    return done;
}

static bool run_next_script_entry(struct timeline *timeline, struct error *error)
{
    struct action action;
    /* A `tap` needs the present size of each text, and a `text` action needs the fonts. */
    wait_for_content(timeline);
    bool done =
        script_take(&timeline->script, playback_scene(playback_of(timeline)), &action, error) &&
        timeline_run_caller_action(timeline, &action, error);
    action_release(&action);
    return done;
}

/* Its client has gone, so a failure goes to the log. */
static void run_next_agenda_entry(struct timeline *timeline)
{
    struct action action;
    struct effect_result result;
    struct error error;
    bool is_remote = agenda_first(&timeline->agenda)->is_remote;
    char *text = agenda_take(&timeline->agenda);
    if (!timeline_parse_action(timeline, text, &action, &error) ||
        (is_remote && !timeline_confine_action(timeline, &action, &error)) ||
        !timeline_run_action(timeline, &action, ORIGIN_CLIENT, &result, &error))
        log_line(&timeline->setup->log, "\"%.80s\" was due, but failed: %s", text, error.message);
    timeline_run_effects(timeline, ORIGIN_USER);
    action_release(&action);
    free(text);
}

static void report_load_error(struct timeline *timeline, const struct error *error)
{
    const struct player_hooks *hooks = &timeline->setup->hooks;
    log_line(&timeline->setup->log, "%s; the old scene plays on", error->message);
    if (hooks->on_load_error)
        hooks->on_load_error(hooks->context, error);
    if (output_shows_error(timeline->output))
        output_show_error(timeline->output, error);
}

/* A load that blocks is part of the step, so the step fails with it. */
static bool dispatch_loads(struct timeline *timeline, struct error *error)
{
    const struct player_setup *setup = timeline->setup;
    flicks reached = playback_clock_time(playback_of(timeline));
    for (struct request_result result; switcher_dispatch(timeline->switcher, &result);) {
        if (setup->control)
            control_socket_finish_load(setup->control, result.id, &result.error);
        if (result.error.fault == FAULT_NONE) {
            sync_note_new_scene(&timeline->sync, reached);
            keymap_clear_typed(timeline->keymap);
            timeline_update_listeners(timeline);
            send_event(timeline,
                       (struct player_event){.kind = PLAYER_EVENT_SCENE,
                                             .text = playback_path(playback_of(timeline))});
        } else if (setup->output.time_source->loads_block) {
            *error = result.error;
            return stop_halt_if_signalled(timeline->stop);
        } else {
            report_load_error(timeline, &result.error);
        }
    }
    return true;
}

/*
 * Gives the scene the latest wall time. The scene must have reached the present, so that the past
 * is not played again by a clock that has jumped. True if that may have moved its events.
 */
static bool correct_wall_time(struct timeline *timeline)
{
    if (!playback_set_wall_time(playback_of(timeline), timeline->wall_clock.setting))
        return false;
    output_request_frame(timeline->output);
    return true;
}

/* The next action of the script or the agenda. The agenda's waits for a scene that is loading. */
static flicks next_entry_time(const struct timeline *timeline)
{
    const struct agenda_entry *entry =
        switcher_has_request(timeline->switcher) ? NULL : agenda_first(&timeline->agenda);
    return min64(script_next_time(&timeline->script), due_time(timeline, entry));
}

static bool run_next_entry(struct timeline *timeline, struct error *error)
{
    if (script_next_time(&timeline->script) == next_entry_time(timeline))
        return run_next_script_entry(timeline, error);
    run_next_agenda_entry(timeline);
    return true;
}

bool timeline_advance(struct timeline *timeline, flicks clock_time, bool may_start,
                      struct error *error)
{
    struct event_budget budget = start_budget(timeline);
    timeline_run_effects(timeline, ORIGIN_SCENE); /* a change of scene would drop them */
    if (!sync_is_on(&timeline->sync))
        wall_clock_update(&timeline->wall_clock, timeline->output,
                          may_start ? DRIFT_WITH_FRAME : DRIFT_WITHOUT_FRAME);
    bool has_arrived = false;
    while (!timeline->stop->halted && !has_arrived) {
        soundtrack_skip_to(timeline->soundtrack, sync_joined_at(&timeline->sync));
        soundtrack_follow(timeline->soundtrack);
        if (!dispatch_loads(timeline, error))
            return false;
        if (sync_waits_for_scene(&timeline->sync))
            break;
        struct playback *playback = playback_of(timeline);
        if (may_start && !playback_has_started(playback))
            playback_start(playback, clock_time);
        if (!world_has_wall_time(playback_world(playback)))
            playback_set_wall_time(playback, timeline->wall_clock.setting);
        soundtrack_follow(timeline->soundtrack);

        /* The moment at which a period ends belongs to the next. */
        flicks entry_time = next_entry_time(timeline);
        flicks until = min64(min64(clock_time, entry_time), sync_period_end(&timeline->sync) - 1);
        if (timeline->stop->halted || !playback_advance(playback, until))
            timeline_run_effects(timeline, ORIGIN_SCENE);
        else if (until < min64(clock_time, entry_time))
            sync_start_next_period(&timeline->sync, clock_time);
        else if (entry_time > clock_time)
            has_arrived = !correct_wall_time(timeline);
        else if (!run_next_entry(timeline, error))
            return false;
        if (is_spent(timeline, &budget))
            break;
    }
    soundtrack_follow(timeline->soundtrack);
    apply_past_settings(timeline);
    has_arrived &= advance_transitions(timeline, &budget);
    sync_note_progress(&timeline->sync, clock_time, has_arrived, may_start);
    preload_scenes(timeline, clock_time);
    return true;
}

bool timeline_run_ahead(struct timeline *timeline, int64_t *wake_ns, struct error *error)
{
    *wake_ns = NEVER;
    if (!soundtrack_is_live(timeline->soundtrack) || stop_is_due(timeline->stop) ||
        sync_is_behind(&timeline->sync))
        return true;
    flicks lead = output_clock_lead(timeline->output);
    flicks now = mul_div_floor(monotonic_ns(), FLICKS_PER_SECOND, NS_PER_SECOND) + lead;
    flicks limit = output_earliest_frame_time(timeline->output) - 1;
    flicks due = playback_next_event(playback_of(timeline));
    if (due <= min64(now + MAX_SOUND_LEAD, limit) &&
        !timeline_advance(timeline, min64(now + MAX_SOUND_LEAD, limit), false, error))
        return false;
    due = playback_next_event(playback_of(timeline));
    if (due <= limit)
        *wake_ns = mul_div_ceil(due - MIN_SOUND_LEAD - lead, NS_PER_SECOND, FLICKS_PER_SECOND);
    return true;
}

bool timeline_catch_up(struct timeline *timeline, struct error *error)
{
    wall_clock_dispatch(&timeline->wall_clock);
    sync_steer(&timeline->sync);
    if (!timeline_advance(timeline, output_clock_time(timeline->output),
                          !output_is_enabled(timeline->output), error))
        return false;
    /* A step of the wall clock can bring the agenda forward. */
    if (switcher_dispatch_content(timeline->switcher) ||
        timeline_next_due(timeline) < timeline->planned_due)
        output_request_frame(timeline->output);
    return true;
}
