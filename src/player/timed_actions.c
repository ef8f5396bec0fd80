#include "player/timed_actions.h"

#include <stdlib.h>

#include "player/remote_action.h"

flicks timed_actions_next_time(const struct timed_actions *timed)
{
    const struct agenda_entry *entry =
        switcher_has_request(timed->runner->switcher) ? NULL : agenda_first(timed->agenda);
    return min64(script_next_time(&timed->script),
                 agenda_due_time(entry, timed->wall_clock->setting));
}

static bool run_script_entry(struct script *script, struct action_runner *runner,
                             struct error *error)
{
    struct action action;
    /* A `tap` needs the present size of each text, and a `text` action needs the fonts. */
    action_runner_wait_for_content(runner);
    struct scene *scene = playback_scene(switcher_playback(runner->switcher));
    bool done = script_take(script, scene, &action, error) &&
                action_runner_run_for_caller(runner, &action, error);
    action_release(&action);
    return done;
}

/* Its client has gone, so a failure goes to the log. */
static void run_agenda_entry(struct agenda *agenda, struct action_runner *runner)
{
    struct action action;
    struct effect_result result;
    struct error error;
    bool is_remote = agenda_first(agenda)->is_remote;
    char *text = agenda_take(agenda);
    if (!action_runner_parse(runner, text, &action, &error) ||
        (is_remote &&
         !remote_action_confine(&action, switcher_confinement(runner->switcher), &error)) ||
        !action_runner_run(runner, &action, ORIGIN_CLIENT, &result, &error))
        log_line(&runner->setup->log, "\"%.80s\" was due, but failed: %s", text, error.message);
    action_runner_run_effects(runner, ORIGIN_USER);
    action_release(&action);
    free(text);
}

bool timed_actions_run_next(struct timed_actions *timed, struct error *error)
{
    if (script_next_time(&timed->script) == timed_actions_next_time(timed))
        return run_script_entry(&timed->script, timed->runner, error);
    run_agenda_entry(timed->agenda, timed->runner);
    return true;
}
