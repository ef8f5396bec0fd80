#include "player/player.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "player/dispatch.h"
#include "player/effects.h"
#include "player/report.h"

/* How long a stop waits for the frames in flight, so that the report can count them. */
#define LAST_FRAME_TIMEOUT_NS (250 * NS_PER_MS)
/* While the display is off, wake for timers at most this often. */
#define DISABLED_WAKE_INTERVAL_NS (50 * NS_PER_MS)
/* While events are being run, check for a stop signal this often. */
#define STOP_CHECK_INTERVAL_NS (10 * NS_PER_MS)
/* How long a turn may serve the control socket. */
#define CLIENT_BUDGET_NS (5 * NS_PER_MS)

struct player {
    struct player_setup setup;
    int epoll_fd;
    struct output *output;
    struct switcher *switcher;
    struct keymap keymap;
    struct draw_list list;

    bool in_step;
    bool away; /* another console has the screen */

    int64_t stop_at_ns; /* from then on no frame is begun; NEVER if no stop is planned */
    bool halted;        /* the world also stays where it is, as it does after `quit` */
    bool interrupted;   /* the cause of the stop was a signal */
};

static struct playback *playback_of(const struct player *player)
{
    return switcher_playback(player->switcher);
}

static struct world *world_of(const struct player *player)
{
    return playback_world(playback_of(player));
}

/* Stopping */

static void stop_at(struct player *player, int64_t time_ns)
{
    player->stop_at_ns = min64(player->stop_at_ns, time_ns);
}

static bool is_stopping(const struct player *player)
{
    return player->stop_at_ns != NEVER && player->stop_at_ns <= monotonic_ns();
}

static void halt(struct player *player)
{
    player->halted = true;
    stop_at(player, monotonic_ns());
}

static bool take_signal(int fd)
{
    struct signalfd_siginfo signal;
    return fd >= 0 && read(fd, &signal, sizeof signal) > 0;
}

static bool halt_if_signalled(struct player *player)
{
    if (take_signal(player->setup.stop_fd)) {
        player->interrupted = true;
        halt(player);
    }
    return player->halted;
}

static bool has_stop_signal(void *stop_fd)
{
    return poll(&(struct pollfd){.fd = *(int *)stop_fd, .events = POLLIN}, 1, 0) > 0;
}

/* Actions */

static bool describe_frame(struct player *player, struct frame_content *content,
                           struct error *error)
{
    const struct player_hooks *hooks = &player->setup.hooks;
    struct size size = playback_scene(playback_of(player))->plan.size;
    if (!world_draw(world_of(player), &player->list) ||
        (hooks->draw && !hooks->draw(hooks->context, size, &player->list)))
        return fail_memory(error);
    *content = (struct frame_content){
        .list = &player->list,
        .steady_until = playback_steady_until(playback_of(player)),
        .sprites = world_stats(world_of(player)).sprites,
        .typed = keymap_typed(&player->keymap, monotonic_ns()),
    };
    return true;
}

static bool take_screenshot(struct player *player, struct screenshot *screenshot,
                            struct error *error)
{
    struct frame_content content;
    return describe_frame(player, &content, error) &&
           output_capture(player->output, &content, screenshot, error);
}

static bool run_action(struct player *player, const struct action *action,
                       enum request_origin origin, struct effect_result *result,
                       struct error *error)
{
    *result = (struct effect_result){0};
    if (action->type->run) {
        output_request_frame(player->output);
        return world_run_action(world_of(player), action) ||
               fail_system(error, "there is no memory for that many sprites");
    }
    const struct effect_context context = {player->output, player->switcher, origin};
    bool done = effect_run(&context, action, result, error);
    if (result->quit)
        halt(player);
    return done;
}

/* Empties the world's effect queue. */
static void run_effects(struct player *player, enum request_origin origin)
{
    const struct player_hooks *hooks = &player->setup.hooks;
    for (struct effect effect; world_next_effect(world_of(player), &effect);) {
        struct effect_result result;
        struct error error;
        if (effect.fired_timer)
            hooks->on_timer(hooks->context, effect.fired_timer);
        else if (!run_action(player, effect.action, origin, &result, &error))
            log_line(&player->setup.log, "%s", error.message);
    }
}

/* Runs an action of the script or the library. Replies go to the reply sink. */
static bool run_caller_action(struct player *player, const struct action *action,
                              struct error *error)
{
    const struct reply_sink *sink = &player->setup.reply_sink;
    if (action->type->flags & ACTION_REPLIES && !sink->save_screenshot)
        return fail_input(error, "\"%s\" is for `kmsprite ctl` and --do", action->type->name);
    struct effect_result result;
    struct screenshot screenshot = {0};
    bool done = run_action(player, action, ORIGIN_USER, &result, error) &&
                (!result.reply || json_write_line(result.reply, &sink->text, error)) &&
                (!result.wants_screenshot ||
                 (take_screenshot(player, &screenshot, error) &&
                  sink->save_screenshot(action->path, &screenshot.surface, error)));
    json_decref(result.reply);
    screenshot_finish(&screenshot);
    return done;
}

static bool run_next_script_entry(struct player *player, struct error *error)
{
    struct action action;
    bool done =
        script_take(&player->setup.script, playback_scene(playback_of(player)), &action, error) &&
        run_caller_action(player, &action, error);
    action_release(&action);
    return done;
}

/* A client gets a screenshot's pixels, and writes the file itself, with its own permissions. */
static void serve_client(struct player *player, struct client *client, const char *text)
{
    struct action action;
    struct effect_result result;
    struct screenshot screenshot = {0};
    struct error error;
    if (!action_parse(playback_scene(playback_of(player)), text, FROM_CALLER, &action, &error) ||
        !run_action(player, &action, ORIGIN_CLIENT, &result, &error) ||
        (result.wants_screenshot && !take_screenshot(player, &screenshot, &error)))
        client_reply_error(client, &error);
    else if (result.wants_screenshot)
        client_reply_screenshot(client, &screenshot);
    else if (result.request_id)
        client_wait_for_load(client, result.request_id);
    else
        client_reply(client, result.reply);
    screenshot_finish(&screenshot);
    action_release(&action);
}

static void serve_clients(struct player *player)
{
    int64_t deadline_ns = monotonic_ns() + CLIENT_BUDGET_NS;
    const char *text;
    for (struct client *client; (client = control_socket_next(player->setup.control, &text));) {
        serve_client(player, client, text);
        if (monotonic_ns() >= deadline_ns)
            break;
    }
}

void player_dispatch_input(struct player *player, const struct input_report *report)
{
    const struct player_setup *setup = &player->setup;
    output_request_frame(player->output);
    if (report->is_key || report->pointing.phase != POINTING_CANCEL)
        world_note_input(world_of(player));
    if (!report->is_key)
        dispatch_pointing(playback_of(player), player->output, &report->pointing);
    else if (!(setup->hooks.on_key && setup->hooks.on_key(setup->hooks.context, report->press)) &&
             !dispatch_key(playback_of(player), &player->keymap, setup->console, report->press))
        log_line(&setup->log, "there is no memory for that many sprites");
    run_effects(player, ORIGIN_USER);
}

static void read_input(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    for (struct input_report report; input_next(setup->input, &report);)
        player_dispatch_input(player, &report);
    if (setup->console)
        console_mute(setup->console, input_has_keyboard(setup->input));
}

/* Time */

static void report_load_error(struct player *player, const struct error *error)
{
    const struct player_hooks *hooks = &player->setup.hooks;
    log_line(&player->setup.log, "%s; the old scene plays on", error->message);
    if (hooks->on_load_error)
        hooks->on_load_error(hooks->context, error);
    if (output_shows_error(player->output))
        output_show_error(player->output, error);
}

/* A load that blocks is part of the step, so the step fails with it. */
static bool dispatch_loads(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    for (struct request_result result; switcher_dispatch(player->switcher, &result);) {
        if (setup->control)
            control_socket_finish_load(setup->control, result.id, &result.error);
        if (result.error.fault == FAULT_NONE) {
            keymap_clear_typed(&player->keymap);
        } else if (setup->output.time_source->loads_block) {
            *error = result.error;
            return halt_if_signalled(player);
        } else {
            report_load_error(player, &result.error);
        }
    }
    return true;
}

/*
 * Moves the scene to a clock time. Effects, script entries and changes of scene on the way happen
 * at their own times. If `may_start`, a newly loaded scene gets that time as its start time.
 */
static bool advance(struct player *player, flicks clock_time, bool may_start, struct error *error)
{
    int64_t began_ns = monotonic_ns(), stop_check_ns = began_ns + STOP_CHECK_INTERVAL_NS;
    int64_t deadline_ns =
        add_saturated(began_ns, player->setup.output.time_source->event_budget_ns);
    while (!player->halted) {
        if (!dispatch_loads(player, error))
            return false;
        struct playback *playback = playback_of(player);
        if (may_start && !playback_has_started(playback))
            playback_start(playback, clock_time);

        flicks entry_time = script_next_time(&player->setup.script);
        if (player->halted || !playback_advance(playback, min64(clock_time, entry_time)))
            run_effects(player, ORIGIN_SCENE);
        else if (entry_time > clock_time)
            break;
        else if (!run_next_script_entry(player, error))
            return false;

        int64_t now_ns = monotonic_ns();
        if (now_ns >= stop_check_ns && !halt_if_signalled(player))
            stop_check_ns = now_ns + STOP_CHECK_INTERVAL_NS;
        if (now_ns >= deadline_ns)
            break;
    }
    return true;
}

/* Moves the scene to the present. A new scene waits for its first frame, if it will have one. */
static bool catch_up(struct player *player, struct error *error)
{
    return advance(player, output_clock_time(player->output), !output_is_enabled(player->output),
                   error);
}

/* Display */

/* The console is released last, since its next user wants the card and the keys at once. */
static void follow_console(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    bool away = console_is_away(setup->console);
    if (away != player->away) {
        player->away = away;
        setup->output.display->ops->set_away(setup->output.display, away);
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
        stop_at(player,
                monotonic_ns() + mul_div_floor(setup->duration, NS_PER_SECOND, FLICKS_PER_SECOND));
    if (frames == setup->frame_limit)
        stop_at(player, monotonic_ns());
}

static bool follow_display(struct player *player, struct error *error)
{
    const struct display *display = player->setup.output.display;
    if (player->setup.notifier)
        notifier_display_status(player->setup.notifier, display);
    /* The time so far passes at the old refresh rate. */
    if (!catch_up(player, error))
        return false;
    world_set_period(world_of(player), display->info.period_s);
    return true;
}

static bool read_display_events(struct player *player, struct error *error)
{
    if (player->setup.console)
        follow_console(player);
    for (;;) {
        enum display_event_kind event = output_dispatch(player->output, error);
        if (event == DISPLAY_SHOWN)
            check_limits(player);
        else if (event != DISPLAY_CHANGED)
            return event == DISPLAY_QUIET;
        else if (!follow_display(player, error))
            return false;
    }
}

/* A stop during a turn cancels its frame, unless that is the first. */
static bool wants_frame(const struct player *player)
{
    return !is_stopping(player) || output_frame_stats(player->output)->draws == 0;
}

static bool draw_frame(struct player *player, struct frame_target target, struct error *error)
{
    const struct player_hooks *hooks = &player->setup.hooks;
    if (!advance(player, target.clock_time, true, error))
        return false;
    bool animates = hooks->before_frame && !is_stopping(player) &&
                    hooks->before_frame(hooks->context, target.lag);
    /* An action may have blanked the display, or ended the program. */
    if (!read_display_events(player, error))
        return false;
    if (!wants_frame(player))
        return true;

    struct frame_content content;
    if (!describe_frame(player, &content, error))
        return false;
    if (animates)
        content.steady_until = 0;
    /* The display may change while the frame is drawn, and may show it as soon as it has it. */
    return output_draw_frame(player->output, &content, error) &&
           read_display_events(player, error) && output_present_frame(player->output, error) &&
           read_display_events(player, error);
}

/* The loop */

/* While the display is off, the player wakes for the scene's events. */
static int64_t next_event_ns(struct player *player)
{
    flicks due = playback_next_event(playback_of(player));
    if (due == NEVER)
        return NEVER;
    int64_t wait_ns =
        mul_div_ceil(due - output_clock_time(player->output), NS_PER_SECOND, FLICKS_PER_SECOND);
    return add_saturated(monotonic_ns(), max64(wait_ns, DISABLED_WAKE_INTERVAL_NS));
}

static int64_t choose_wake_time(struct player *player)
{
    if (is_stopping(player))
        return player->stop_at_ns + LAST_FRAME_TIMEOUT_NS;
    if (switcher_can_start_load(player->switcher))
        return 0;
    return min64(player->stop_at_ns, output_is_enabled(player->output)
                                         ? output_next_frame_ns(player->output)
                                         : next_event_ns(player));
}

static bool turn(struct player *player, int64_t *wake_ns, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    bool was_stopping = is_stopping(player);
    if (!read_display_events(player, error) || !catch_up(player, error))
        return false;
    if (setup->input)
        read_input(player);
    if (setup->control)
        serve_clients(player);

    struct frame_target target;
    if (!was_stopping && wants_frame(player) && output_begin_frame(player->output, &target)) {
        bool done = draw_frame(player, target, error);
        output_cancel_frame(player->output); /* unless it was presented */
        if (!done)
            return false;
    }

    *wake_ns = choose_wake_time(player);
    if (setup->notifier)
        *wake_ns = min64(*wake_ns, notifier_ping_watchdog(setup->notifier, monotonic_ns()));
    return true;
}

static bool has_ended(const struct player *player)
{
    return is_stopping(player) && (output_frames_in_flight(player->output) == 0 ||
                                   monotonic_ns() >= player->stop_at_ns + LAST_FRAME_TIMEOUT_NS);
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
    player->stop_at_ns = NEVER;
    player->halted = false;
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
    if (watched[0].revents && take_signal(watched[0].fd)) {
        player->interrupted = true;
        stop_at(player, monotonic_ns());
    }
    if (watched[1].revents && take_signal(watched[1].fd))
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

bool player_do(struct player *player, const char *text, struct error *error)
{
    struct playback *playback = playback_of(player);
    /* Between steps, the action happens now, or just before an event that the next step fires. */
    if (!player->in_step)
        playback_advance(
            playback, min64(output_clock_time(player->output), playback_next_event(playback) - 1));
    struct action action;
    bool done = action_parse(playback_scene(playback), text, FROM_CALLER, &action, error) &&
                run_caller_action(player, &action, error);
    action_release(&action);
    return done;
}

bool player_load(struct player *player, const char *path, struct bytes text, struct error *error)
{
    if (!switcher_load(player->switcher, path, text, error))
        return false;
    keymap_clear_typed(&player->keymap);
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
        .is_loading = switcher_is_loading(player->switcher),
        .interrupted = player->interrupted,
    };
}

json_t *player_report(const struct player *player)
{
    return report_create(player->output, playback_of(player));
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
        .hud = -1,
        .duration = NEVER,
    };
}

static bool watch_descriptors(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    const int fds[] = {
        setup->output.display->fd,
        setup->input ? input_fd(setup->input) : -1,
        setup->console ? console_fd(setup->console) : -1,
        setup->control ? control_socket_fd(setup->control) : -1,
        switcher_fd(player->switcher),
    };
    player->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(fds); i++)
        if (fds[i] >= 0 && epoll_ctl(player->epoll_fd, EPOLL_CTL_ADD, fds[i],
                                     &(struct epoll_event){.events = EPOLLIN}) != 0)
            return fail_system(error, "cannot watch for events: %s", strerror(errno));
    return true;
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
    player->stop_at_ns = NEVER;
    player->keymap.kiosk = setup->kiosk;

    struct switcher_config config = {setup->request, setup->output, setup->hud,
                                     setup->hooks.on_timer, setup->log};
    config.request.cancel = (struct cancel){has_stop_signal, &player->setup.stop_fd};
    if (!(player->switcher = switcher_create(&config, player->output, scene, error)) ||
        !watch_descriptors(player, error)) {
        player_destroy(player);
        return NULL;
    }
    if (setup->notifier)
        notifier_display_status(setup->notifier, setup->output.display);
    return player;
}

void player_destroy(struct player *player)
{
    if (!player)
        return;
    switcher_destroy(player->switcher);
    output_destroy(player->output);
    draw_list_finish(&player->list);
    if (player->epoll_fd >= 0)
        close(player->epoll_fd);
    free(player);
}
