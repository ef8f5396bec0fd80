#include "player/action_runner.h"

#include "player/report.h"

static struct playback *playback_of(const struct action_runner *runner)
{
    return switcher_playback(runner->switcher);
}

static struct world *world_of(const struct action_runner *runner)
{
    return playback_world(playback_of(runner));
}

void action_runner_wait_for_content(struct action_runner *runner)
{
    struct content_loader *content = playback_content(playback_of(runner));
    if (runner->setup->output.time_source->loads_block)
        content_loader_prepare_frame(content, NEVER);
    if (content_loader_wait_for_fonts(content))
        output_request_frame(runner->output);
}

bool action_runner_parse(struct action_runner *runner, const char *text, struct action *action,
                         struct error *error)
{
    struct scene *scene = playback_scene(playback_of(runner));
    const struct action_type *type = action_type_of(scene, text, error);
    if (type && type->flags & ACTION_PARSES_SLOWLY)
        action_runner_wait_for_content(runner);
    return action_parse(scene, text, FROM_CALLER, action, error);
}

void action_runner_apply_past_settings(struct action_runner *runner)
{
    if (!sync_is_in_past(runner->sync))
        past_settings_apply(&runner->past, runner->output, runner->setup->input,
                            runner->brightness);
}

bool action_runner_run(struct action_runner *runner, const struct action *action,
                       enum request_origin origin, struct effect_result *result,
                       struct error *error)
{
    *result = (struct effect_result){0};
    struct action resolved;
    if (!world_resolve_action(world_of(runner), action, &resolved))
        return true;
    action = &resolved;
    if (action->type->run) {
        output_request_frame(runner->output);
        return world_run_action(world_of(runner), action) ||
               fail_system(error, "there is no memory for that many sprites");
    }
    action_runner_apply_past_settings(runner);
    const bool is_past = origin < ORIGIN_USER && sync_is_in_past(runner->sync);
    const struct effect_context context = {
        runner->output,     runner->switcher,   origin,
        runner->keymap,     runner->soundtrack, runner->setup->input,
        runner->brightness, runner->sync,       is_past ? &runner->past : NULL};
    bool done = effect_run(&context, action, result, error);
    if (result->quit)
        stop_halt(runner->stop);
    return done;
}

void action_runner_update_listeners(struct action_runner *runner)
{
    world_report_events(world_of(runner), events_have_listener(runner->listeners));
}

void action_runner_send_event(struct action_runner *runner, struct player_event event)
{
    if (event.kind == PLAYER_EVENT_EMIT && sync_is_in_past(runner->sync))
        return;
    if (!events_send(runner->listeners, &event))
        log_line(&runner->setup->log, "an event is lost, because memory ran out");
}

void action_runner_run_effects(struct action_runner *runner, enum request_origin origin)
{
    const struct player_hooks *hooks = &runner->setup->hooks;
    for (struct effect effect; world_next_effect(world_of(runner), &effect);) {
        struct effect_result result;
        struct error error;
        if (effect.fired_timer)
            hooks->on_timer(hooks->context, effect.fired_timer);
        else if (effect.kind == EFFECT_EMIT || effect.kind == EFFECT_VARIABLE)
            action_runner_send_event(
                runner,
                (struct player_event){effect.variable ? PLAYER_EVENT_VARIABLE : PLAYER_EVENT_EMIT,
                                      effect.variable, effect.text, effect.time});
        else if (effect.kind == EFFECT_WARNING)
            log_line(&runner->setup->log, "%s", effect.text);
        else if (effect.action && !action_runner_run(runner, effect.action,
                                                     effect.is_scheduled ? ORIGIN_SCHEDULE : origin,
                                                     &result, &error))
            log_line(&runner->setup->log, "%s", error.message);
    }
}

bool action_runner_run_for_caller(struct action_runner *runner, const struct action *action,
                                  struct error *error)
{
    const struct reply_sink *sink = &runner->setup->reply_sink;
    if (action->type->flags & ACTION_REPLIES && !sink->save_screenshot)
        return fail_input(error, "\"%s\" is for `kmsprite ctl` and --do", action->type->name);
    struct effect_result result;
    struct screenshot screenshot = {0};
    bool done = action_runner_run(runner, action, ORIGIN_USER, &result, error) &&
                (!result.reply || json_write_line(result.reply, &sink->text, error)) &&
                (!result.wants_screenshot ||
                 (frame_builder_take_screenshot(runner->frame_builder, &screenshot, error) &&
                  sink->save_screenshot(action->path, &screenshot.surface, error)));
    json_decref(result.reply);
    screenshot_finish(&screenshot);
    return done;
}
