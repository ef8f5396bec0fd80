#include "player/remote.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/socket.h"
#include "player/report.h"

/* With every place taken, the one who has been silent longest gives way to a newcomer. */
#define MAX_CALLERS 32

struct caller {
    int fd; /* -1 for a free place */
    int64_t arrival, job;
    size_t length;
    char text[MAX_REQUEST_BYTES + 1];
};

struct remote {
    int epoll_fd, listener;
    struct socket_address address;
    bool bound;
    int64_t arrivals;
    struct caller callers[MAX_CALLERS];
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
static bool watch(struct remote *remote, int fd, struct caller *caller)
{
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = caller};
    return epoll_ctl(remote->epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0;
}

/* Nobody can connect before listen(), so there is no moment with the wrong mode. */
static bool start_listening(struct remote *remote, const char *path, struct error *error)
{
    if (!socket_address_init(&remote->address, path, error) || !clear_path(&remote->address, error))
        return false;
    remote->bound = bind(remote->listener, &remote->address.any, remote->address.length) == 0;
    if (remote->bound && chmod(path, 0660) == 0 && listen(remote->listener, MAX_CALLERS) == 0 &&
        watch(remote, remote->listener, NULL))
        return true;
    return fail_system(error, "cannot listen on \"%s\": %s; name a folder that you can write to",
                       path, strerror(errno));
}

struct remote *remote_create(const char *path, struct error *error)
{
    struct remote *remote = calloc(1, sizeof *remote);
    if (!remote) {
        (void)fail_memory(error);
        return NULL;
    }
    remote->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    remote->listener = open_socket();
    for (int i = 0; i < MAX_CALLERS; i++)
        remote->callers[i].fd = -1;
    if (start_listening(remote, path, error))
        return remote;
    remote_destroy(remote);
    return NULL;
}

static void hang_up(struct caller *caller)
{
    if (caller->fd >= 0)
        close(caller->fd);
    caller->fd = -1;
    caller->arrival = caller->job = 0;
    caller->length = 0;
}

void remote_destroy(struct remote *remote)
{
    if (!remote)
        return;
    for (int i = 0; i < MAX_CALLERS; i++)
        hang_up(&remote->callers[i]);
    if (remote->bound)
        unlink(remote->address.local.sun_path);
    close(remote->listener);
    close(remote->epoll_fd);
    free(remote);
}

int remote_fd(const struct remote *remote)
{
    return remote->epoll_fd;
}

static void welcome(struct remote *remote)
{
    struct caller *place = &remote->callers[0];
    for (struct caller *other = place; other < remote->callers + MAX_CALLERS; other++)
        if ((other->job > 0) == (place->job > 0) ? other->arrival < place->arrival : place->job > 0)
            place = other;
    hang_up(place);
    place->fd = accept4(remote->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    place->arrival = ++remote->arrivals;
    if (place->fd < 0 || !watch(remote, place->fd, place))
        hang_up(place);
}

/* True once the request is whole: at the end of its line, or of the stream. */
static bool hear(struct caller *caller)
{
    char *fresh = caller->text + caller->length;
    ssize_t got = recv(caller->fd, fresh, sizeof caller->text - caller->length, 0);
    if (got < 0 && errno == EAGAIN)
        return false;
    if (got < 0 || (got == 0 && caller->length == 0)) {
        hang_up(caller);
        return false;
    }
    caller->length += got;
    char *end = got == 0 ? fresh : memchr(fresh, '\n', got);
    struct error error;
    if (end && !memchr(caller->text, '\0', end - caller->text)) {
        end -= end > caller->text && end[-1] == '\r';
        *end = '\0';
        return true;
    }
    if (end || caller->length == sizeof caller->text) {
        error_set(&error, FAULT_INPUT, "an action is one line of text, of at most %d bytes",
                  MAX_REQUEST_BYTES);
        caller_refuse(caller, &error);
    }
    return false;
}

struct caller *remote_next(struct remote *remote, const char **text)
{
    struct epoll_event event;
    if (epoll_wait(remote->epoll_fd, &event, 1, 0) != 1)
        return NULL;
    struct caller *caller = event.data.ptr;
    if (!caller)
        welcome(remote);
    if (!caller || !hear(caller))
        return NULL;
    epoll_ctl(remote->epoll_fd, EPOLL_CTL_DEL, caller->fd, NULL);
    *text = caller->text;
    return caller;
}

/* A reply is far smaller than a socket's buffer, so it goes out whole or not at all. */
static void reply(struct caller *caller, json_t *message, int fd)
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
    sendmsg(caller->fd, &header, MSG_NOSIGNAL);
    free(line);
    json_decref(message);
    hang_up(caller);
}

void caller_answer(struct caller *caller, json_t *answer, int fd)
{
    reply(caller, json_pack("{si so*}", "status", FAULT_NONE, "answer", answer), fd);
}

void caller_refuse(struct caller *caller, const struct error *error)
{
    reply(caller, json_pack("{si ss}", "status", error->fault, "error", error->message), -1);
}

void caller_hold(struct caller *caller, int64_t job)
{
    caller->job = job;
}

void remote_release(struct remote *remote, int64_t job, const struct error *error)
{
    for (struct caller *caller = remote->callers; caller < remote->callers + MAX_CALLERS;
         caller++) {
        if (caller->job == 0 || caller->job > job)
            continue;
        if (error)
            caller_refuse(caller, error);
        else
            caller_answer(caller, NULL, -1);
    }
}
