#include "player/control_socket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/socket.h"
#include "player/report.h"

/* Clients whose request is not complete. When there are more, the oldest is disconnected. */
#define MAX_CLIENTS 32

/* Clients that wait for a scene to load. When there are this many, new ones stay in the backlog. */
#define MAX_WAITING_CLIENTS 256

/*
 * The longest value takes 300,000 bytes as JSON. Linux grants twice what is asked for, up to
 * 425,984 bytes by default.
 */
#define REPLY_BUFFER_BYTES (200 * 1024)

struct client {
    struct control_socket *control;
    int fd;         /* -1 for a free slot */
    int64_t serial; /* counts connections from 1; 0 for a free slot */
    size_t length;
    char text[MAX_REQUEST_BYTES + 1];
};

struct waiting_client {
    int fd;
    uint64_t load_id;
};

struct control_socket {
    int epoll_fd, listener;
    struct socket_address address;
    bool bound;
    int64_t last_serial;
    struct client clients[MAX_CLIENTS];
    /* The clients that are already connected when the limit is reached may still join. */
    struct waiting_client waiting[MAX_WAITING_CLIENTS + MAX_CLIENTS];
    size_t waiting_count;
};

static int open_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static bool remove_stale_socket(const struct socket_address *address, struct error *error)
{
    const char *path = address->local.sun_path;
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return fail_input(error, "\"%s\" exists and is not a socket; give another path", path);
    int probe = open_socket();
    bool dead = connect(probe, &address->any, address->length) != 0 && errno == ECONNREFUSED;
    close(probe);
    if (!dead)
        return fail_system(error, "another player listens on \"%s\"; stop it, or give another path",
                           path);
    unlink(path);
    return true;
}

/* `client` is NULL for the listener. */
static bool watch(struct control_socket *control, int fd, struct client *client)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = client};
    return epoll_ctl(control->epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

/* Nobody can connect before listen(), so there is no moment with the wrong mode. */
static bool start_listening(struct control_socket *control, const char *path, struct error *error)
{
    if (!socket_address_init(&control->address, path, error) ||
        !remove_stale_socket(&control->address, error))
        return false;
    control->bound = bind(control->listener, &control->address.any, control->address.length) == 0;
    if (control->bound && chmod(path, 0660) == 0 && listen(control->listener, SOMAXCONN) == 0 &&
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
        control->clients[i] = (struct client){.control = control, .fd = -1};
    if (start_listening(control, path, error))
        return control;
    control_socket_destroy(control);
    return NULL;
}

static void free_slot(struct client *client)
{
    client->fd = -1;
    client->serial = 0;
    client->length = 0;
}

static void disconnect(struct client *client)
{
    if (client->fd >= 0)
        close(client->fd);
    free_slot(client);
}

void control_socket_destroy(struct control_socket *control)
{
    if (!control)
        return;
    for (int i = 0; i < MAX_CLIENTS; i++)
        disconnect(&control->clients[i]);
    for (size_t i = 0; i < control->waiting_count; i++)
        close(control->waiting[i].fd);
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

static void accept_client(struct control_socket *control)
{
    struct client *slot = &control->clients[0];
    for (struct client *other = slot; other < control->clients + MAX_CLIENTS; other++)
        if (other->serial < slot->serial)
            slot = other;
    disconnect(slot);
    slot->fd = accept4(control->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    slot->serial = ++control->last_serial;
    if (slot->fd < 0 || !watch(control, slot->fd, slot))
        disconnect(slot);
}

/*
 * True once the request is complete. The end of the stream ends a line only if the client has just
 * shut down its writing side, and waits for the reply. One that has gone may have died in mid-line.
 */
static bool read_request(struct client *client, bool has_gone)
{
    char *fresh = client->text + client->length;
    ssize_t got = recv(client->fd, fresh, sizeof client->text - client->length, 0);
    if (got < 0 && errno == EAGAIN)
        return false;
    if (got < 0 || (got == 0 && (client->length == 0 || has_gone))) {
        disconnect(client);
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

/* Connected clients come before the listener, so that a new one cannot evict one that has written.
 */
static bool next_event(const struct control_socket *control, struct epoll_event *event)
{
    struct epoll_event events[2];
    int count = epoll_wait(control->epoll_fd, events, COUNT_OF(events), 0);
    if (count > 0)
        *event = events[count > 1 && !events[0].data.ptr];
    return count > 0;
}

struct client *control_socket_next(struct control_socket *control, const char **text)
{
    struct epoll_event event;
    for (int i = 0; i < 2 * MAX_CLIENTS && next_event(control, &event); i++) {
        struct client *client = event.data.ptr;
        if (!client) {
            accept_client(control);
        } else if (read_request(client, event.events & EPOLLHUP)) {
            epoll_ctl(control->epoll_fd, EPOLL_CTL_DEL, client->fd, NULL);
            *text = client->text;
            return client;
        }
    }
    return NULL;
}

/* A reply fits in the socket's buffer, so it is sent whole or not at all. */
static void send_reply(int socket_fd, json_t *message, int passed_fd)
{
    char *line = json_dumps(message, JSON_STYLE);
    struct iovec parts[] = {{line, line ? strlen(line) : 0}, {"\n", 1}};
    struct msghdr header = {.msg_iov = parts, .msg_iovlen = 2};
    _Alignas(struct cmsghdr) char ancillary[CMSG_SPACE(sizeof passed_fd)] = {0};
    if (passed_fd >= 0) {
        header.msg_control = ancillary;
        header.msg_controllen = sizeof ancillary;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&header);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(sizeof passed_fd);
        memcpy(CMSG_DATA(rights), &passed_fd, sizeof passed_fd);
    }
    setsockopt(socket_fd, SOL_SOCKET, SO_SNDBUF, &(int){REPLY_BUFFER_BYTES}, sizeof(int));
    sendmsg(socket_fd, &header, MSG_NOSIGNAL);
    free(line);
    json_decref(message);
}

static json_t *success_message(json_t *answer)
{
    return json_pack("{si so*}", "status", FAULT_NONE, "answer", answer);
}

static json_t *error_message(const struct error *error)
{
    return json_pack("{si ss}", "status", error->fault, "error", error->message);
}

void client_reply(struct client *client, json_t *answer)
{
    send_reply(client->fd, success_message(answer), -1);
    disconnect(client);
}

void client_reply_screenshot(struct client *client, const struct screenshot *screenshot)
{
    struct size size = screenshot->surface.size;
    json_t *answer = json_pack("{si si}", "width", size.width, "height", size.height);
    send_reply(client->fd, success_message(answer), screenshot->fd);
    disconnect(client);
}

void client_reply_error(struct client *client, const struct error *error)
{
    send_reply(client->fd, error_message(error), -1);
    disconnect(client);
}

void client_start_watching(struct client *client, struct watchers *watchers)
{
    struct error error;
    if (watchers_add(watchers, client->fd, &error))
        free_slot(client);
    else
        client_reply_error(client, &error);
}

static void update_listener(struct control_socket *control)
{
    struct epoll_event event = {.events =
                                    control->waiting_count < MAX_WAITING_CLIENTS ? EPOLLIN : 0};
    epoll_ctl(control->epoll_fd, EPOLL_CTL_MOD, control->listener, &event);
}

void client_wait_for_load(struct client *client, uint64_t id)
{
    struct control_socket *control = client->control;
    control->waiting[control->waiting_count++] = (struct waiting_client){client->fd, id};
    free_slot(client);
    update_listener(control);
}

void control_socket_finish_load(struct control_socket *control, uint64_t id,
                                const struct error *error)
{
    for (size_t i = control->waiting_count; i-- > 0;) {
        struct waiting_client *waiting = &control->waiting[i];
        if (waiting->load_id != id)
            continue;
        send_reply(waiting->fd, error->fault ? error_message(error) : success_message(NULL), -1);
        close(waiting->fd);
        *waiting = control->waiting[--control->waiting_count];
    }
    update_listener(control);
}
