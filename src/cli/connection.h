/* A client's side of the control socket: one request, and the lines that come back. */
#pragma once

#include <jansson.h>

#include "base/array.h"
#include "base/error.h"

struct connection {
    int fd;
    int passed_fd; /* the descriptor that came with a reply, or -1 */
    ARRAY(char) buffer;
    size_t taken; /* how much of the buffer has been returned as lines */
};

/*
 * Connects, sends the line, and reads the reply, whose error becomes this call's. *answer gets a
 * reference to its answer, or NULL. Close the connection also if this fails.
 */
bool connection_ask(struct connection *connection, const char *path, const char *line,
                    json_t **answer, struct error *error);

/* The next whole line, without its end, or NULL. It is valid until the next call. */
const char *connection_receive_line(struct connection *connection);

void connection_close(struct connection *connection);
