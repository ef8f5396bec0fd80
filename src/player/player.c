#include "player/player.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "engine/variable.h"
#include "player/dispatch.h"
#include "player/poll_set.h"
#include "player/report.h"
#include "player/server.h"
#include "player/timeline.h"

/* How long a stop waits for the frames in flight, so that the report can count them. */
#define LAST_FRAME_TIMEOUT_NS (250 * NS_PER_MS)
/* While the display is off, wake for timers at most this often. */
#define DISABLED_WAKE_INTERVAL_NS (50 * NS_PER_MS)

struct player {
    struct player_setup setup;
    int epoll_fd;
    struct output *output;
    struct switcher *switcher;
    struct soundtrack *soundtrack; /* NULL if there is no sound */
    struct brightness *brightness;
    struct keymap keymap;
    struct stop stop;
    struct variables variables;
    struct event_listeners listeners;
    struct wall_clock wall_clock;
    struct sync sync;
    struct agenda agenda;
    struct frame_builder frame_builder;
    struct action_runner runner;
    struct timed_actions timed_actions;
    struct preloader preloader;
    struct timeline timeline;
    struct server *server; /* NULL if there is no control socket */
    bool in_step;
    bool away; /* another console has the screen */
};

static struct playback *playback_of(const struct player *player)
{
    return switcher_playback(player->switcher);
}

static struct world *world_of(const struct player *player)
{
    return playback_world(playback_of(player));
}

/* Input */

void player_dispatch_input(struct player *player, const struct input_report *report)
{
    const struct player_setup *setup = &player->setup;
    output_request_frame(player->output);
    if (report->is_key)
        world_note_input(world_of(player));
    if (!report->is_key)
        dispatch_pointing(playback_of(player), player->output, &setup->hooks, &report->pointing);
    else if (!(setup->hooks.on_key && setup->hooks.on_key(setup->hooks.context, report->press)) &&
             !dispatch_key(playback_of(player), &player->keymap, setup->console, report->press))
        log_line(&setup->log, "there is no memory for that many sprites");
    action_runner_run_effects(&player->runner, ORIGIN_USER);
}

static void read_input(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    for (struct input_report report; input_next(setup->input, &report);)
        player_dispatch_input(player, &report);
    if (setup->console)
        console_mute(setup->console, input_has_keyboard(setup->input));
}

static void read_data_files(struct player *player)
{
    if (!data_watcher_dispatch(switcher_data_watcher(player->switcher)))
        return;
    output_request_frame(player->output);
    action_runner_run_effects(&player->runner, ORIGIN_SCENE);
}

static void serve_clients(struct player *player)
{
    server_dispatch(player->server);
    action_runner_run_effects(&player->runner, ORIGIN_SCENE);
}

/* Passes the turn's changes to the watchers and the state file. Returns when that is next due. */
static int64_t publish_changes(struct player *player)
{
    struct state_store *store = player->variables.config.store;
    watchers_dispatch(player->listeners.watchers);
    action_runner_update_listeners(&player->runner);
    variables_store(&player->variables, playback_of(player));
    return store ? state_store_dispatch(store, monotonic_ns()) : NEVER;
}

/* Display */

/* The console is released last, since its next user wants the card and the keys at once. */
static void follow_console(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    bool away = console_is_away(setup->console);
    if (away != player->away) {
        player->away = away;
        output_set_away(player->output, away);
        if (setup->input)
            input_set_away(setup->input, away);
    }
    if (away)
        console_release_vt(setup->console);
}

static void check_limits(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    int64_t frames = output_frame_stats(player->output)->frames;
    if (frames == 1 && setup->duration != NEVER)
        stop_at(&player->stop,
                monotonic_ns() + mul_div_floor(setup->duration, NS_PER_SECOND, FLICKS_PER_SECOND));
    if (frames == setup->frame_limit)
        stop_at(&player->stop, monotonic_ns());
}

static bool follow_display(struct player *player, struct error *error)
{
    const struct display *display = output_main_display(player->output);
    if (player->setup.notifier)
        notifier_display_status(player->setup.notifier, display);
    soundtrack_follow_display(player->soundtrack, display);
    /* The time so far passes at the old refresh rate. */
    if (!timeline_catch_up(&player->timeline, error))
        return false;
    switcher_follow_display(player->switcher);
    return true;
}

static bool read_display_events(struct player *player, struct error *error)
{
    if (player->setup.console)
        follow_console(player);
    for (;;) {
        enum display_event_kind event = output_dispatch(player->output, error);
        if (event == DISPLAY_QUIET || event == DISPLAY_FAILED)
            return event == DISPLAY_QUIET;
        if (event == DISPLAY_SHOWN)
            check_limits(player);
        if (event == DISPLAY_CHANGED && !follow_display(player, error))
            return false;
    }
}

/* A stop during a turn cancels its frame, unless that is the first. */
static bool wants_frame(const struct player *player)
{
    if (switcher_is_redirecting(player->switcher) || sync_waits_for_worker(&player->sync) ||
        sync_needs_content(&player->sync))
        return false;
    return !stop_is_due(&player->stop) || output_frame_stats(player->output)->draws == 0;
}

static bool draw_frame(struct player *player, struct frame_target target, struct error *error)
{
    const struct player_hooks *hooks = &player->setup.hooks;
    if (!timeline_advance(&player->timeline, target.clock_time, true, error))
        return false;
    bool animates = hooks->before_frame && !stop_is_due(&player->stop) &&
                    hooks->before_frame(hooks->context, target.lag);
    /* An action may have blanked the display, or ended the program. */
    if (!read_display_events(player, error))
        return false;
    if (!wants_frame(player) || sync_is_behind(&player->sync))
        return true;

    struct frame_content content;
    if (!frame_builder_describe(&player->frame_builder, &content, error))
        return false;
    content.steady_until = min64(content.steady_until, timeline_plan_next_due(&player->timeline));
    if (sync_waits_for_worker(&player->sync))
        return true;
    if (animates)
        content.steady_until = 0;
    /* The display may change while the frame is drawn, and may show it as soon as it has it. */
    return output_draw_frame(player->output, &content, error) &&
           read_display_events(player, error) && output_present_frame(player->output, error) &&
           read_display_events(player, error);
}

/* The loop */

/* While the display is off, the player wakes for the scene's events and for a transition's end. */
static int64_t next_event_ns(struct player *player)
{
    flicks due = min64(playback_next_event(playback_of(player)),
                       playback_stack_next_end(switcher_stack(player->switcher)));
    due = min64(due, timeline_next_due(&player->timeline));
    if (due == NEVER)
        return NEVER;
    int64_t wait_ns =
        mul_div_ceil(due - output_clock_time(player->output), NS_PER_SECOND, FLICKS_PER_SECOND);
    return add_saturated(monotonic_ns(), max64(wait_ns, DISABLED_WAKE_INTERVAL_NS));
}

static int64_t choose_wake_time(struct player *player)
{
    if (stop_is_due(&player->stop))
        return player->stop.at_ns + LAST_FRAME_TIMEOUT_NS;
    if (switcher_can_start_load(player->switcher) ||
        (player->server && server_can_continue(player->server)))
        return 0;
    if (switcher_is_redirecting(player->switcher) || sync_waits_for_worker(&player->sync))
        return player->stop.at_ns;
    if (sync_needs_content(&player->sync))
        return 0;
    return min64(player->stop.at_ns, output_is_enabled(player->output)
                                         ? output_next_frame_ns(player->output)
                                         : next_event_ns(player));
}

static bool turn(struct player *player, int64_t *wake_ns, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    bool was_stopping = stop_is_due(&player->stop);
    if (!read_display_events(player, error) || !timeline_catch_up(&player->timeline, error))
        return false;
    brightness_dispatch(player->brightness);
    read_data_files(player);
    if (setup->input)
        read_input(player);
    if (player->server)
        serve_clients(player);

    struct frame_target target;
    if (!was_stopping && wants_frame(player) && output_begin_frame(player->output, &target)) {
        bool done = draw_frame(player, target, error);
        output_cancel_frame(player->output); /* unless it was presented */
        if (!done)
            return false;
    }

    if (!timeline_run_ahead(&player->timeline, wake_ns, error))
        return false;
    bool is_silent = player->away || sync_is_in_past(&player->sync);
    *wake_ns = min64(*wake_ns, soundtrack_dispatch(player->soundtrack, player->output, is_silent));
    *wake_ns = min64(*wake_ns, min64(publish_changes(player), choose_wake_time(player)));
    if (setup->notifier)
        *wake_ns = min64(*wake_ns, notifier_ping_watchdog(setup->notifier, monotonic_ns()));
    return true;
}

static bool has_ended(const struct player *player)
{
    return stop_is_due(&player->stop) &&
           (output_frames_in_flight(player->output) == 0 ||
            monotonic_ns() >= player->stop.at_ns + LAST_FRAME_TIMEOUT_NS);
}

enum step_result player_step(struct player *player, int64_t *wake_ns, struct error *error)
{
    player->in_step = true;
    bool done = turn(player, wake_ns, error);
    player->in_step = false;
    if (!done)
        return STEP_FAILED;
    if (!has_ended(player))
        return STEP_CONTINUE;
    stop_cancel(&player->stop);
    return STEP_ENDED;
}

static bool wait_for_events(struct player *player, int64_t until_ns, struct error *error)
{
    int64_t now_ns = monotonic_ns();
    int64_t wait_ns = clamp64(until_ns, now_ns, now_ns + 86400 * NS_PER_SECOND) - now_ns;
    struct pollfd watched[] = {
        {.fd = player->setup.stop_fd, .events = POLLIN},
        {.fd = player->setup.reload_fd, .events = POLLIN},
        {.fd = player->epoll_fd, .events = POLLIN},
    };
    struct timespec wait = {wait_ns / NS_PER_SECOND, wait_ns % NS_PER_SECOND};
    if (ppoll(watched, COUNT_OF(watched), &wait, NULL) < 0 && errno != EINTR)
        return fail_system(error, "cannot wait for events: %s", strerror(errno));
    if (watched[0].revents)
        stop_read_signal(&player->stop);
    struct signalfd_siginfo signal;
    if (watched[1].revents && read(watched[1].fd, &signal, sizeof signal) > 0)
        switcher_request(player->switcher, NULL, ORIGIN_USER);
    return true;
}

bool player_run(struct player *player, struct error *error)
{
    for (;;) {
        int64_t wake_ns;
        enum step_result result = player_step(player, &wake_ns, error);
        if (result != STEP_CONTINUE)
            return result == STEP_ENDED;
        if (!wait_for_events(player, wake_ns, error))
            return false;
    }
}

/* For callers */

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

int player_fd(const struct player *player)
{
    return player->epoll_fd;
}

struct player_setup player_setup_default(void)
{
    return (struct player_setup){
        .request = {.sprites = -1,
                    .fallback_seed = 1,
                    .find_key = input_find_key,
                    .effects = effect_types},
        .output = {.rotation = -1, .cpu = getenv("KMSPRITE_CPU")},
        .stop_fd = -1,
        .reload_fd = -1,
        .backlight_folder = "/sys/class/backlight",
        .brightness = BRIGHTNESS_UNSET,
        .hud = -1,
        .duration = NEVER,
        .wall_start = NEVER,
    };
}

static bool watch_descriptors(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    const int fds[] = {
        setup->input ? input_fd(setup->input) : -1,
        setup->console ? console_fd(setup->console) : -1,
        player->server ? server_fd(player->server) : -1,
        player->server ? watchers_fd(player->listeners.watchers) : -1,
        switcher_fd(player->switcher),
        brightness_fd(player->brightness),
        player->wall_clock.fd,
    };
    player->epoll_fd = poll_set_create(fds, COUNT_OF(fds), error);
    bool done = player->epoll_fd >= 0;
    const struct display_list displays = output_config_displays(&setup->output);
    for (int i = 0; done && i < displays.count; i++)
        done = displays.items[i]->fd < 0 ||
               poll_set_add(player->epoll_fd, displays.items[i]->fd, error);
    return done;
}

static bool start_server(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    return (player->listeners.watchers = watchers_create(setup->log, error)) &&
           (player->server = server_create(setup->control, &player->runner, &player->agenda,
                                           &player->wall_clock, error));
}

static bool start_sound(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    player->soundtrack = soundtrack_create(&setup->sound, player->switcher,
                                           stop_as_cancel(&player->stop.fd), setup->log, error);
    soundtrack_follow_display(player->soundtrack, output_main_display(player->output));
    return player->soundtrack;
}

static bool start_brightness(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    player->brightness =
        brightness_create(player->output, setup->backlight_folder, setup->log, error);
    if (player->brightness && setup->brightness != BRIGHTNESS_UNSET)
        brightness_set(player->brightness, setup->brightness);
    return player->brightness;
}

/* Gives each part the others that it uses. */
static void connect_parts(struct player *player)
{
    player->frame_builder = (struct frame_builder){
        .setup = &player->setup,
        .output = player->output,
        .switcher = player->switcher,
        .keymap = &player->keymap,
        .stop = &player->stop,
    };
    player->runner = (struct action_runner){
        .setup = &player->setup,
        .output = player->output,
        .switcher = player->switcher,
        .keymap = &player->keymap,
        .stop = &player->stop,
        .soundtrack = player->soundtrack,
        .brightness = player->brightness,
        .sync = &player->sync,
        .frame_builder = &player->frame_builder,
        .listeners = &player->listeners,
    };
    player->timed_actions = (struct timed_actions){
        .runner = &player->runner,
        .wall_clock = &player->wall_clock,
        .agenda = &player->agenda,
        .script = player->setup.script,
    };
    player->preloader = (struct preloader){
        .switcher = player->switcher,
        .sync = &player->sync,
        .agenda = &player->agenda,
        .wall_clock = &player->wall_clock,
    };
    player->timeline = (struct timeline){
        .setup = &player->setup,
        .output = player->output,
        .switcher = player->switcher,
        .keymap = &player->keymap,
        .stop = &player->stop,
        .soundtrack = player->soundtrack,
        .wall_clock = &player->wall_clock,
        .sync = &player->sync,
        .runner = &player->runner,
        .timed_actions = &player->timed_actions,
        .preloader = &player->preloader,
    };
}

struct player *player_create(const struct player_setup *setup, struct scene *scene,
                             struct error *error)
{
    struct player *player = calloc(1, sizeof *player);
    if (!player)
        (void)fail_memory(error);
    if (!player || !(player->output = output_create(&setup->output, scene, error))) {
        scene_destroy(scene);
        free(player);
        return NULL;
    }
    player->setup = *setup;
    player->epoll_fd = -1;
    player->stop = (struct stop){.fd = setup->stop_fd, .at_ns = NEVER};
    player->keymap.kiosk = setup->kiosk;
    player->listeners.lines = setup->event_lines;
    player->variables = (struct variables){.config = setup->variables, .log = setup->log};

    struct switcher_config config = {setup->request,        setup->output, setup->hud,
                                     setup->hooks.on_timer, setup->log,    &player->variables,
                                     setup->sync_period > 0};
    config.request.cancel = stop_as_cancel(&player->stop.fd);
    player->switcher = switcher_create(&config, player->output, scene, error);
    const struct time_source *source = setup->output.time_source;
    wall_clock_init(&player->wall_clock, setup->wall_start,
                    source->is_real_time || (setup->is_preview && setup->sync_period));
    if (!player->switcher || (setup->control && !start_server(player, error)) ||
        (setup->request.plays_sound && !start_sound(player, error)) ||
        !start_brightness(player, error) || !watch_descriptors(player, error)) {
        player_destroy(player);
        return NULL;
    }
    connect_parts(player);
    sync_init(&player->sync, setup->sync_period, source, &player->wall_clock, player->output,
              player->switcher);
    action_runner_update_listeners(&player->runner);
    if (setup->notifier)
        notifier_display_status(setup->notifier, output_main_display(player->output));
    return player;
}

void player_destroy(struct player *player)
{
    if (!player)
        return;
    server_destroy(player->server);
    watchers_destroy(player->listeners.watchers);
    brightness_destroy(player->brightness);
    soundtrack_destroy(player->soundtrack);
    switcher_destroy(player->switcher);
    output_destroy(player->output);
    wall_clock_finish(&player->wall_clock);
    agenda_finish(&player->agenda);
    frame_builder_finish(&player->frame_builder);
    if (player->epoll_fd >= 0)
        close(player->epoll_fd);
    free(player);
}
