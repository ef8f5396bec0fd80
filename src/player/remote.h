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

struct remote;
struct caller;

/* The socket is for its owner and group. One that a dead player left behind is replaced. */
struct remote *remote_create(const char *path, struct error *error);
void remote_destroy(struct remote *remote);

/* Readable when remote_next() has work. */
int remote_fd(const struct remote *remote);

/* Does a bounded amount of work. A caller that it returns must be answered, or put on hold. */
struct caller *remote_next(struct remote *remote, const char **text);

/* Both hang up. The answer, which is let go of, may be NULL; the descriptor may be -1. */
void caller_answer(struct caller *caller, json_t *answer, int fd);
void caller_refuse(struct caller *caller, const struct error *error);

/* The caller waits for the job with this number, which is above 0. */
void caller_hold(struct caller *caller, int64_t job);

/* Answers those who wait for this job or an earlier one. The error is NULL if it went well. */
void remote_release(struct remote *remote, int64_t job, const struct error *error);
