/* What player.c shares with player_create.c and player_calls.c. */
#pragma once

#include "player/player.h"
#include "player/server.h"
#include "player/timeline.h"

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

static inline struct playback *playback_of(const struct player *player)
{
    return switcher_playback(player->switcher);
}

static inline struct world *world_of(const struct player *player)
{
    return playback_world(playback_of(player));
}
