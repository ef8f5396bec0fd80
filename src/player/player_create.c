/* Makes the parts of a player, connects them, and frees them. */
#include <stdlib.h>
#include <unistd.h>

#include "player/player_internal.h"
#include "player/poll_set.h"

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
