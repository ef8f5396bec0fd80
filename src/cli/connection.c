#include "cli/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/socket.h"

/* Long enough for a small board to load a large scene. */
#define TIMEOUT_S 120
#define RECEIVE_BYTES 16384

/* Returns the connected socket, or -1. */
static int send_request(const char *path, const char *line, struct error *error)
{
    struct socket_address address;
    if (!socket_address_init(&address, path, error))
        return -1;
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct timeval timeout = {.tv_sec = TIMEOUT_S};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    struct iovec parts[] = {{(char *)line, strlen(line)}, {"\n", 1}};
    if (connect(fd, &address.any, address.length) == 0 &&
        sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL) >= 0)
        return fd;

    if (errno == EACCES)
        error_set(error, FAULT_SYSTEM, "no permission to use \"%s\"; join its group, or use sudo",
                  path);
    else
        error_set(
            error, FAULT_SYSTEM,
            "no player answers on \"%s\" (%s); start one with --socket, and give ctl the same",
            path, strerror(errno));
    close(fd);
    return -1;
}

static bool receive_more(struct connection *connection)
{
    size_t kept = connection->buffer.count - connection->taken;
    if (!array_reserve(&connection->buffer, connection->buffer.count + RECEIVE_BYTES))
        return false;
    memmove(connection->buffer.items, connection->buffer.items + connection->taken, kept);
    connection->taken = 0;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr header = {
        .msg_iov = &(struct iovec){connection->buffer.items + kept, RECEIVE_BYTES},
        .msg_iovlen = 1,
        .msg_control = control,
        .msg_controllen = sizeof control,
    };
    ssize_t got = recvmsg(connection->fd, &header, MSG_CMSG_CLOEXEC);
    const struct cmsghdr *rights = got > 0 ? CMSG_FIRSTHDR(&header) : NULL;
    if (rights && rights->cmsg_type == SCM_RIGHTS)
        memcpy(&connection->passed_fd, CMSG_DATA(rights), sizeof(int));
    connection->buffer.count = kept + max64(got, 0);
    return got > 0;
}

const char *connection_receive_line(struct connection *connection)
{
    do {
        size_t left = connection->buffer.count - connection->taken;
        char *line = left ? connection->buffer.items + connection->taken : NULL;
        char *end = left ? memchr(line, '\n', left) : NULL;
        if (end) {
            *end = '\0';
            connection->taken += end + 1 - line;
            return line;
        }
    } while (receive_more(connection));
    return NULL;
}

/* *answer stays NULL if the reply has none. */
static bool check_reply(json_t *reply, json_t **answer, struct error *error)
{
    int status;
    const char *message = "";
    if (json_unpack(reply, "{si s?s s?o}", "status", &status, "error", &message, "answer", answer))
        return fail_system(error, "the player did not answer; see its log");
    if (status != FAULT_NONE)
        return status == FAULT_INPUT ? fail_input(error, "%s", message)
                                     : fail_system(error, "%s", message);
    return true;
}

bool connection_ask(struct connection *connection, const char *path, const char *line,
                    json_t **answer, struct error *error)
{
    *answer = NULL;
    *connection = (struct connection){.fd = send_request(path, line, error), .passed_fd = -1};
    if (connection->fd < 0)
        return false;
    json_t *reply = json_loads(connection_receive_line(connection), 0, NULL);
    bool done = check_reply(reply, answer, error);
    json_incref(*answer);
    json_decref(reply);
    return done;
}

void connection_close(struct connection *connection)
{
    if (connection->passed_fd >= 0)
        close(connection->passed_fd);
    if (connection->fd >= 0)
        close(connection->fd);
    free(connection->buffer.items);
}
