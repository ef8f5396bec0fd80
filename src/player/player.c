#include "player/player.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "player/report.h"
#include "player/state.h"

/* How long a stop waits for the frames on their way, so that the report can count them. */
#define LAST_FRAME_PATIENCE_NS (250 * NS_PER_MS)

void player_stop(struct player *player)
{
    player->stop_at_ns = min64(player->stop_at_ns, monotonic_ns());
}

bool player_is_stopping(const struct player *player)
{
    return player->stop_at_ns != NEVER && player->stop_at_ns <= monotonic_ns();
}

static bool was_signalled(int fd)
{
    struct signalfd_siginfo signal;
    return fd >= 0 && read(fd, &signal, sizeof signal) > 0;
}

bool player_sleep(struct player *player, int64_t until_ns, struct error *error)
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
    if (watched[0].revents && was_signalled(watched[0].fd)) {
        player->interrupted = true;
        player_stop(player);
    }
    if (watched[1].revents && was_signalled(watched[1].fd))
        shows_want(player, NULL);
    return true;
}

static bool turn(struct player *player, int64_t *wake_ns, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    if (!screen_take_events(player, error))
        return false;
    if (setup->input)
        hands_take_input(player);
    if (setup->control)
        deeds_serve_remote(player);
    if (!player->renderer)
        timeline_catch_up(player);

    if (player_is_stopping(player))
        *wake_ns = player->stop_at_ns + LAST_FRAME_PATIENCE_NS;
    else if (frame_tend(player, wake_ns, error))
        *wake_ns = min64(*wake_ns, player->stop_at_ns);
    else
        return false;

    if (player_is_live(player))
        shows_tend(player);
    if (setup->notifier)
        *wake_ns = min64(*wake_ns, notifier_ping_watchdog(setup->notifier, monotonic_ns()));
    return true;
}

static bool has_ended(const struct player *player)
{
    return player_is_stopping(player) &&
           (pacer_in_flight(&player->pacer) == 0 ||
            monotonic_ns() >= player->stop_at_ns + LAST_FRAME_PATIENCE_NS);
}

enum step_result player_step(struct player *player, int64_t *wake_ns, struct error *error)
{
    if (!turn(player, wake_ns, error))
        return STEP_FAILED;
    if (!has_ended(player))
        return STEP_GO_ON;
    timeline_catch_up(player);
    player->stop_at_ns = NEVER;
    return STEP_ENDED;
}

bool player_run(struct player *player, struct error *error)
{
    for (;;) {
        int64_t wake_ns;
        enum step_result result = player_step(player, &wake_ns, error);
        if (result != STEP_GO_ON)
            return result == STEP_ENDED;
        if (!player_sleep(player, wake_ns, error))
            return false;
    }
}

int player_fd(const struct player *player)
{
    return player->epoll_fd;
}

struct player_setup player_setup_default(void)
{
    return (struct player_setup){
        .request = {.sprites = -1, .fallback_seed = 1, .find_key = input_find_key},
        .stop_fd = -1,
        .reload_fd = -1,
        .hud = -1,
        .rotation = -1,
        .cpu = getenv("KMSPRITE_CPU"),
        .duration = NEVER,
    };
}

static bool watch_everything(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    const int fds[] = {
        setup->display->fd,
        setup->input ? input_fd(setup->input) : -1,
        setup->console ? console_fd(setup->console) : -1,
        setup->control ? control_socket_fd(setup->control) : -1,
        player->stagehand.fd,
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
    if (!player) {
        scene_destroy(scene);
        (void)fail_memory(error);
        return NULL;
    }
    player->setup = *setup;
    player->epoll_fd = player->stagehand.fd = -1;
    player->stop_at_ns = NEVER;
    player->dark_since_ns = NEVER;
    snprintf(player->path, sizeof player->path, "%s",
             setup->request.path ? setup->request.path : "");

    const struct show_order order = shows_order(player, player->path);
    if (show_init(&player->show, scene, &order, error) &&
        stagehand_init(&player->stagehand, error) && watch_everything(player, error) &&
        screen_follow(player, error)) {
        player->hud_mode = shows_hud_mode(player);
        return player;
    }
    player_destroy(player);
    return NULL;
}

void player_destroy(struct player *player)
{
    if (!player)
        return;
    stagehand_finish(&player->stagehand);
    renderer_destroy(player->renderer);
    hud_finish(&player->hud);
    error_banner_finish(&player->banner);
    pointer_finish(&player->pointer);
    draw_list_finish(&player->list);
    show_finish(&player->show);
    if (player->epoll_fd >= 0)
        close(player->epoll_fd);
    free(player);
}

void player_show_error(struct player *player, const struct error *error)
{
    char text[sizeof player->banner.text];
    snprintf(text, sizeof text, "The scene cannot be played.\n\n%s", error->message);
    error_banner_set(&player->banner, text);
    player_request_frame(player);
}

struct player_stats player_stats(const struct player *player)
{
    return (struct player_stats){world_stats(player->show.world), player->render_stats,
                                 player->show.scene->plan.size, player->path, player->interrupted};
}

json_t *player_report(const struct player *player)
{
    return report_create(player->setup.display, player->render_stats,
                         world_stats(player->show.world), &player->stats, player->path);
}
