/*
 * Runs the actions that arrive on the control socket, in the order of their arrival. One that is
 * slow to parse, such as a page of text, is parsed on the scene's text thread while frames go on,
 * and the clients behind it wait.
 */
#pragma once

#include "player/action_runner.h"
#include "player/agenda.h"

struct server;

/* All that it is given must outlive it. */
struct server *server_create(struct control_socket *control, struct action_runner *runner,
                             struct agenda *agenda, const struct wall_clock *wall_clock,
                             struct error *error);
void server_destroy(struct server *server);

/* server_dispatch() has work when the descriptor is readable, or a slow action can continue. */
int server_fd(const struct server *server);
bool server_can_continue(const struct server *server);

/* Serves clients for a few milliseconds at most, and at least one. */
void server_dispatch(struct server *server);

/* Whether an action is being parsed on the text thread. */
bool server_is_busy(const struct server *server);
