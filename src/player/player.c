/* The loop: each turn reads events, moves the scene on, draws a frame and chooses when to wake. */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "player/dispatch.h"
#include "player/player_internal.h"

/* How long a stop waits for the frames in flight, so that the report can count them. */
#define LAST_FRAME_TIMEOUT_NS (250 * NS_PER_MS)
/* While the display is off, wake for timers at most this often. */
#define DISABLED_WAKE_INTERVAL_NS (50 * NS_PER_MS)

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

int player_fd(const struct player *player)
{
    return player->epoll_fd;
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
