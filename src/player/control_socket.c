#include "player/control_socket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/socket.h"
#include "player/report.h"

/* With every place taken, the one who has been silent longest gives way to a newcomer. */
#define MAX_CLIENTS 32

struct client {
    int fd; /* -1 for a free place */
    int64_t arrival, job;
    size_t length;
    char text[MAX_REQUEST_BYTES + 1];
};

struct control_socket {
    int epoll_fd, listener;
    struct socket_address address;
    bool bound;
    int64_t arrivals;
    struct client clients[MAX_CLIENTS];
};

static int open_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static bool clear_path(const struct socket_address *address, struct error *error)
{
    const char *path = address->local.sun_path;
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail_input(error, "\"%s\" is there already, and is no socket; give another path",
                          path);
    int probe = open_socket();
    bool dead = connect(probe, &address->any, address->length) != 0 && errno == ECONNREFUSED;
    close(probe);
    if (!dead)
        return fail_system(error, "another player listens on \"%s\"; stop it, or give another path",
                           path);
    unlink(path);
    return true;
}

/* `caller` is NULL for the listener. */
static bool watch(struct control_socket *control, int fd, struct client *client)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = client};
    return epoll_ctl(control->epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

/* Nobody can connect before listen(), so there is no moment with the wrong mode. */
static bool start_listening(struct control_socket *control, const char *path, struct error *error)
{
    if (!socket_address_init(&control->address, path, error) ||
        !clear_path(&control->address, error))
        return false;
    control->bound = bind(control->listener, &control->address.any, control->address.length) == 0;
    if (control->bound && chmod(path, 0660) == 0 && listen(control->listener, MAX_CLIENTS) == 0 &&
        watch(control, control->listener, NULL))
        return true;
    return fail_system(error, "cannot listen on \"%s\": %s; name a folder that you can write to",
                       path, strerror(errno));
}

struct control_socket *control_socket_create(const char *path, struct error *error)
{
    struct control_socket *control = calloc(1, sizeof *control);
    if (!control) {
        (void)fail_memory(error);
        return NULL;
    }
    control->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    control->listener = open_socket();
    for (int i = 0; i < MAX_CLIENTS; i++)
        control->clients[i].fd = -1;
    if (start_listening(control, path, error))
        return control;
    control_socket_destroy(control);
    return NULL;
}

static void hang_up(struct client *client)
{
    if (client->fd >= 0)
        close(client->fd);
    client->fd = -1;
    client->arrival = client->job = 0;
    client->length = 0;
}

void control_socket_destroy(struct control_socket *control)
{
    if (!control)
        return;
    for (int i = 0; i < MAX_CLIENTS; i++)
        hang_up(&control->clients[i]);
    if (control->bound)
        unlink(control->address.local.sun_path);
    close(control->listener);
    close(control->epoll_fd);
    free(control);
}

int control_socket_fd(const struct control_socket *control)
{
    return control->epoll_fd;
}

static void welcome(struct control_socket *control)
{
    struct client *place = &control->clients[0];
    for (struct client *other = place; other < control->clients + MAX_CLIENTS; other++)
        if ((other->job > 0) == (place->job > 0) ? other->arrival < place->arrival : place->job > 0)
            place = other;
    hang_up(place);
    place->fd = accept4(control->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    place->arrival = ++control->arrivals;
    if (place->fd < 0 || !watch(control, place->fd, place))
        hang_up(place);
}

/* True once the request is whole: at the end of its line, or of the stream. */
static bool hear(struct client *client)
{
    char *fresh = client->text + client->length;
    ssize_t got = recv(client->fd, fresh, sizeof client->text - client->length, 0);
    if (got < 0 && errno == EAGAIN)
        return false;
    if (got < 0 || (got == 0 && client->length == 0)) {
        hang_up(client);
        return false;
    }
    client->length += got;
    char *end = got == 0 ? fresh : memchr(fresh, '\n', got);
    struct error error;
    if (end && !memchr(client->text, '\0', end - client->text)) {
        end -= end > client->text && end[-1] == '\r';
        *end = '\0';
        return true;
    }
    if (end || client->length == sizeof client->text) {
        error_set(&error, FAULT_INPUT, "an action is one line of text, of at most %d bytes",
                  MAX_REQUEST_BYTES);
        client_reply_error(client, &error);
    }
    return false;
}

struct client *control_socket_next(struct control_socket *control, const char **text)
{
    struct epoll_event event;
    if (epoll_wait(control->epoll_fd, &event, 1, 0) != 1)
        return NULL;
    struct client *client = event.data.ptr;
    if (!client)
        welcome(control);
    if (!client || !hear(client))
        return NULL;
    epoll_ctl(control->epoll_fd, EPOLL_CTL_DEL, client->fd, NULL);
    *text = client->text;
    return client;
}

/* A reply is far smaller than a socket's buffer, so it goes out whole or not at all. */
static void reply(struct client *client, json_t *message, int fd)
{
    char *line = json_dumps(message, JSON_STYLE);
    struct iovec parts[] = {{line, line ? strlen(line) : 0}, {"\n", 1}};
    struct msghdr header = {.msg_iov = parts, .msg_iovlen = 2};
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof fd)] = {0};
    if (fd >= 0) {
        header.msg_control = control;
        header.msg_controllen = sizeof control;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&header);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(sizeof fd);
        memcpy(CMSG_DATA(rights), &fd, sizeof fd);
    }
    sendmsg(client->fd, &header, MSG_NOSIGNAL);
    free(line);
    json_decref(message);
    hang_up(client);
}

void client_reply(struct client *client, json_t *answer, int fd)
{
    reply(client, json_pack("{si so*}", "status", FAULT_NONE, "answer", answer), fd);
}

void client_reply_error(struct client *client, const struct error *error)
{
    reply(client, json_pack("{si ss}", "status", error->fault, "error", error->message), -1);
}

void client_wait_for_load(struct client *client, int64_t job)
{
    client->job = job;
}

void control_socket_finish_load(struct control_socket *control, int64_t job,
                                const struct error *error)
{
    for (struct client *client = control->clients; client < control->clients + MAX_CLIENTS;
         client++) {
        if (client->job == 0 || client->job > job)
            continue;
        if (error)
            client_reply_error(client, error);
        else
            client_reply(client, NULL, -1);
    }
}
