/*
 * The control socket. A client connects, sends one action on one line, and gets one line of JSON:
 *
 *     {"status": 0}    {"status": 0, "answer": {...}}    {"status": 2, "error": "..."}
 *
 * A descriptor may come with it. Nothing here ever waits for a client.
 */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"

#define MAX_REQUEST_BYTES 8192
#define DEFAULT_SOCKET_PATH "/run/kmsprite/control"

struct control_socket;
struct client;

/* The socket is for its owner and group. One that a dead player left behind is replaced. */
struct control_socket *control_socket_create(const char *path, struct error *error);
void control_socket_destroy(struct control_socket *control);

/* Readable when remote_next() has work. */
int control_socket_fd(const struct control_socket *control);

/* Does a bounded amount of work. A caller that it returns must be answered, or put on hold. */
struct client *control_socket_next(struct control_socket *control, const char **text);

/* Both hang up. The answer, which is let go of, may be NULL; the descriptor may be -1. */
void client_reply(struct client *client, json_t *answer, int fd);
void client_reply_error(struct client *client, const struct error *error);

/* The caller waits for the job with this number, which is above 0. */
void client_wait_for_load(struct client *client, int64_t job);

/* Answers those who wait for this job or an earlier one. The error is NULL if it went well. */
void control_socket_finish_load(struct control_socket *control, int64_t job,
                                const struct error *error);
