/* The calls with which a command or the library changes a player, or reads its state. */
#include "engine/variable.h"
#include "player/player_internal.h"
#include "player/report.h"

/* Between steps, a change happens now, or just before an event that the next step fires. */
static void advance_for_caller(struct player *player)
{
    struct playback *playback = playback_of(player);
    soundtrack_follow(player->soundtrack);
    if (!player->in_step)
        playback_advance(
            playback, min64(output_clock_time(player->output), playback_next_event(playback) - 1));
}

bool player_do(struct player *player, const char *text, struct error *error)
{
    advance_for_caller(player);
    struct action action;
    bool done = action_runner_parse(&player->runner, text, &action, error) &&
                action_runner_run_for_caller(&player->runner, &action, error);
    action_release(&action);
    return done;
}

bool player_set_variable(struct player *player, const char *name, const char *text,
                         struct error *error)
{
    struct provider *variable = variables_find(playback_of(player), name, error);
    if (!variable || !check_value_text(text, error))
        return false;
    advance_for_caller(player);
    world_begin_actions(world_of(player));
    bool done = variable_set(variable, text) || fail_memory(error);
    world_end_actions(world_of(player));
    output_request_frame(player->output);
    return done;
}

const char *player_get_variable(const struct player *player, const char *name, struct error *error)
{
    const struct provider *variable = variables_find(playback_of(player), name, error);
    return variable ? provider_text(variable) : NULL;
}

void player_set_state_store(struct player *player, struct state_store *store)
{
    player->variables.config.store = store;
}

bool player_save_state(struct player *player, struct error *error)
{
    struct state_store *store = player->variables.config.store;
    return (variables_store(&player->variables, playback_of(player)) || fail_memory(error)) &&
           (!store || state_store_flush(store, error));
}

void player_set_event_callback(struct player *player,
                               void (*callback)(void *context, const struct player_event *event),
                               void *context)
{
    player->listeners.callback = callback;
    player->listeners.context = context;
    action_runner_update_listeners(&player->runner);
}

bool player_load(struct player *player, const char *path, struct bytes text, struct error *error)
{
    if (!switcher_load(player->switcher, path, text, error))
        return false;
    keymap_clear_typed(&player->keymap);
    action_runner_update_listeners(&player->runner);
    return true;
}

bool player_complete_sound(struct player *player, flicks end_time, bool plays_on,
                           struct error *error)
{
    player->listeners.lines = (struct log){0};
    player->variables.config.store = NULL;
    if (plays_on && !timeline_advance(&player->timeline, end_time - 1, true, error))
        return false;
    soundtrack_write(player->soundtrack, end_time);
    return true;
}

void player_request_frame(struct player *player)
{
    output_request_frame(player->output);
}

void player_show_error(struct player *player, const struct error *error)
{
    output_show_error(player->output, error);
}

struct player_stats player_stats(const struct player *player)
{
    const struct playback *playback = playback_of(player);
    return (struct player_stats){
        .world = world_stats(playback_world(playback)),
        .render = output_render_stats(player->output),
        .scene_size = playback_scene(playback)->plan.size,
        .path = playback_path(playback),
        .variables = variables_count(playback),
        .script_entries_taken = player->timed_actions.script.next,
        .is_loading = switcher_is_loading(player->switcher) ||
                      data_watcher_is_reading(switcher_data_watcher(player->switcher)) ||
                      content_loader_is_busy(playback_content(playback)) ||
                      (player->server && server_is_busy(player->server)),
        .interrupted = player->stop.interrupted,
    };
}

json_t *player_report(const struct player *player)
{
    return report_create(player->output, playback_of(player), &player->sync);
}
