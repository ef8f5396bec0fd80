#include "player/timeline.h"

#include "base/monotonic.h"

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

flicks timeline_next_due(const struct timeline *timeline)
{
    flicks entry_time = agenda_due_time(agenda_first(timeline->timed_actions->agenda),
                                        timeline->wall_clock->setting);
    return min64(min64(sync_period_end(timeline->sync), entry_time),
                 preloader_next_time(timeline->preloader));
}

flicks timeline_plan_next_due(struct timeline *timeline)
{
    return timeline->planned_due = timeline_next_due(timeline);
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
            sync_note_new_scene(timeline->sync, reached);
            keymap_clear_typed(timeline->keymap);
            action_runner_update_listeners(timeline->runner);
            action_runner_send_event(
                timeline->runner,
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
    if (!playback_set_wall_time(playback_of(timeline), timeline->wall_clock->setting))
        return false;
    output_request_frame(timeline->output);
    return true;
}

bool timeline_advance(struct timeline *timeline, flicks clock_time, bool may_start,
                      struct error *error)
{
    struct event_budget budget =
        event_budget_start(timeline->setup->output.time_source, timeline->stop);
    /* A change of scene would drop the effects that are queued. */
    action_runner_run_effects(timeline->runner, ORIGIN_SCENE);
    if (!sync_is_on(timeline->sync))
        wall_clock_update(timeline->wall_clock, timeline->output,
                          may_start ? DRIFT_WITH_FRAME : DRIFT_WITHOUT_FRAME);
    bool has_arrived = false;
    while (!timeline->stop->halted && !has_arrived) {
        soundtrack_skip_to(timeline->soundtrack, sync_joined_at(timeline->sync));
        soundtrack_follow(timeline->soundtrack);
        if (!dispatch_loads(timeline, error))
            return false;
        if (sync_waits_for_scene(timeline->sync))
            break;
        struct playback *playback = playback_of(timeline);
        if (may_start && !playback_has_started(playback))
            playback_start(playback, clock_time);
        if (!world_has_wall_time(playback_world(playback)))
            playback_set_wall_time(playback, timeline->wall_clock->setting);
        soundtrack_follow(timeline->soundtrack);

        /* The moment at which a period ends belongs to the next. */
        flicks entry_time = timed_actions_next_time(timeline->timed_actions);
        flicks until = min64(min64(clock_time, entry_time), sync_period_end(timeline->sync) - 1);
        if (timeline->stop->halted || !playback_advance(playback, until))
            action_runner_run_effects(timeline->runner, ORIGIN_SCENE);
        else if (until < min64(clock_time, entry_time))
            sync_start_next_period(timeline->sync, clock_time);
        else if (entry_time > clock_time)
            has_arrived = !correct_wall_time(timeline);
        else if (!timed_actions_run_next(timeline->timed_actions, error))
            return false;
        if (event_budget_is_spent(&budget))
            break;
    }
    soundtrack_follow(timeline->soundtrack);
    action_runner_apply_past_settings(timeline->runner);
    has_arrived &= switcher_advance_transitions(timeline->switcher, &budget);
    sync_note_progress(timeline->sync, clock_time, has_arrived, may_start);
    preloader_start_loads(timeline->preloader, clock_time);
    return true;
}

bool timeline_run_ahead(struct timeline *timeline, int64_t *wake_ns, struct error *error)
{
    *wake_ns = NEVER;
    if (!soundtrack_is_live(timeline->soundtrack) || stop_is_due(timeline->stop) ||
        sync_is_behind(timeline->sync))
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
    wall_clock_dispatch(timeline->wall_clock);
    sync_steer(timeline->sync);
    if (!timeline_advance(timeline, output_clock_time(timeline->output),
                          !output_is_enabled(timeline->output), error))
        return false;
    /* A step of the wall clock can bring the agenda forward. */
    if (switcher_dispatch_content(timeline->switcher) ||
        timeline_next_due(timeline) < timeline->planned_due)
        output_request_frame(timeline->output);
    return true;
}
