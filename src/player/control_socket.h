/*
 * The control socket. A client connects, sends one action on one line, and gets one line of JSON:
 *
 *     {"status": 0}    {"status": 0, "answer": {...}}    {"status": 2, "error": "..."}
 *
 * A screenshot's descriptor comes with its reply. Nothing here waits for a client.
 */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "player/screenshot.h"
#include "player/watchers.h"

#define MAX_REQUEST_BYTES 8192
#define DEFAULT_SOCKET_PATH "/run/kmsprite/control"

/* A request that starts with this is a remote action, which stays inside the scene's folder. */
#define REMOTE_PREFIX "remote "

struct control_socket;
struct client;

/* The socket is for its owner and group. One that a dead player left behind is replaced. */
struct control_socket *control_socket_create(const char *path, struct error *error);
void control_socket_destroy(struct control_socket *control);

/* Readable when control_socket_next() has work. */
int control_socket_fd(const struct control_socket *control);

/*
 * The next client whose request is complete, or NULL. It does a bounded amount of work. Pass the
 * client to one of the functions below before calling this again.
 */
struct client *control_socket_next(struct control_socket *control, const char **text);

/* These close the connection. The answer may be NULL, and is released. */
void client_reply(struct client *client, json_t *answer);
void client_reply_screenshot(struct client *client, const struct screenshot *screenshot);
void client_reply_error(struct client *client, const struct error *error);

/* Hands the connection over, so that it takes no slot here. If there is no room, it is told so. */
void client_start_watching(struct client *client, struct watchers *watchers);

/* Keeps the connection open until control_socket_finish_load() is called with this id. */
void client_wait_for_load(struct client *client, uint64_t id);

/* Replies to the clients that wait for this id. A fault of FAULT_NONE means success. */
void control_socket_finish_load(struct control_socket *control, uint64_t id,
                                const struct error *error);
