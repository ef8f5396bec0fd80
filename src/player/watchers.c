#include "player/watchers.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "base/monotonic.h"
#include "player/poll_set.h"

/* How long the player's end waits for watchers to take their last lines. */
#define LAST_LINES_TIMEOUT_NS (250 * NS_PER_MS)

struct watcher {
    int fd;          /* -1 for a free slot */
    bool is_blocked; /* its socket is full, and epoll tells when it has room */
    ARRAY(char) backlog;
};

struct watchers {
    struct log log;
    int epoll_fd;
    size_t count;
    struct watcher slots[MAX_WATCHERS];
};

struct watchers *watchers_create(struct log log, struct error *error)
{
    struct watchers *watchers = calloc(1, sizeof *watchers);
    if (!watchers) {
        (void)fail_memory(error);
        return NULL;
    }
    watchers->log = log;
    for (int i = 0; i < MAX_WATCHERS; i++)
        watchers->slots[i].fd = -1;
    watchers->epoll_fd = poll_set_create(NULL, 0, error);
    if (watchers->epoll_fd >= 0)
        return watchers;
    free(watchers);
    return NULL;
}

static void drop(struct watchers *watchers, struct watcher *watcher)
{
    close(watcher->fd);
    free(watcher->backlog.items);
    *watcher = (struct watcher){.fd = -1};
    watchers->count--;
}

/* epoll always reports a hang-up. A watcher that only shuts down its writing side stays. */
static bool watch(struct watchers *watchers, struct watcher *watcher, int operation)
{
    struct epoll_event event = {.events = watcher->is_blocked ? EPOLLOUT : 0, .data.ptr = watcher};
    return epoll_ctl(watchers->epoll_fd, operation, watcher->fd, &event) == 0;
}

/* False if the watcher has gone. */
static bool send_backlog(struct watchers *watchers, struct watcher *watcher)
{
    char *bytes = watcher->backlog.items;
    ssize_t sent = send(watcher->fd, bytes, watcher->backlog.count, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN)
        return false;
    if (sent > 0)
        memmove(bytes, bytes + sent, watcher->backlog.count -= sent);
    bool was_blocked = watcher->is_blocked;
    watcher->is_blocked = watcher->backlog.count > 0;
    return watcher->is_blocked == was_blocked || watch(watchers, watcher, EPOLL_CTL_MOD);
}

static bool has_room(const struct watcher *watcher, size_t length)
{
    return watcher->backlog.count + length <= MAX_WATCHER_BACKLOG_BYTES;
}

static void queue_line(struct watchers *watchers, struct watcher *watcher, const char *line)
{
    size_t length = strlen(line) + 1;
    if (!has_room(watcher, length) && !send_backlog(watchers, watcher)) {
        drop(watchers, watcher);
    } else if (!has_room(watcher, length) ||
               !array_reserve(&watcher->backlog, watcher->backlog.count + length)) {
        log_line(&watchers->log,
                 "a client of `ctl watch` does not read its events, and is dropped");
        drop(watchers, watcher);
    } else {
        *stpcpy(watcher->backlog.items + watcher->backlog.count, line) = '\n';
        watcher->backlog.count += length;
    }
}

bool watchers_add(struct watchers *watchers, int fd, struct error *error)
{
    watchers_dispatch(watchers);
    if (watchers->count == MAX_WATCHERS)
        return fail_system(error, "the player has %d watchers, which is the limit; stop one",
                           MAX_WATCHERS);
    struct watcher *watcher = watchers->slots;
    while (watcher->fd >= 0)
        watcher++;
    watcher->fd = fd;
    if (!watch(watchers, watcher, EPOLL_CTL_ADD)) {
        watcher->fd = -1;
        return fail_system(error, "cannot add a watcher: %s", strerror(errno));
    }
    watchers->count++;
    queue_line(watchers, watcher, WATCH_STATUS_LINE);
    return true;
}

size_t watchers_count(const struct watchers *watchers)
{
    return watchers ? watchers->count : 0;
}

int watchers_fd(const struct watchers *watchers)
{
    return watchers->epoll_fd;
}

void watchers_write(struct watchers *watchers, const char *line)
{
    for (int i = 0; i < MAX_WATCHERS; i++)
        if (watchers->slots[i].fd >= 0)
            queue_line(watchers, &watchers->slots[i], line);
}

void watchers_dispatch(struct watchers *watchers)
{
    if (watchers_count(watchers) == 0)
        return;
    struct epoll_event events[MAX_WATCHERS];
    int count = epoll_wait(watchers->epoll_fd, events, MAX_WATCHERS, 0);
    for (int i = 0; i < count; i++)
        if (events[i].events != EPOLLOUT || !send_backlog(watchers, events[i].data.ptr))
            drop(watchers, events[i].data.ptr);
    for (int i = 0; i < MAX_WATCHERS; i++) {
        struct watcher *watcher = &watchers->slots[i];
        if (watcher->backlog.count > 0 && !watcher->is_blocked && !send_backlog(watchers, watcher))
            drop(watchers, watcher);
    }
}

static void drop_those_up_to_date(struct watchers *watchers)
{
    for (int i = 0; i < MAX_WATCHERS; i++)
        if (watchers->slots[i].fd >= 0 && watchers->slots[i].backlog.count == 0)
            drop(watchers, &watchers->slots[i]);
}

static void send_last_lines(struct watchers *watchers)
{
    int64_t deadline_ns = monotonic_ns() + LAST_LINES_TIMEOUT_NS, left_ns;
    struct pollfd ready = {.fd = watchers->epoll_fd, .events = POLLIN};
    watchers_write(watchers, WATCH_STATUS_LINE);
    do {
        watchers_dispatch(watchers);
        drop_those_up_to_date(watchers);
        left_ns = deadline_ns - monotonic_ns();
    } while (watchers->count > 0 && left_ns > 0 && poll(&ready, 1, (int)(left_ns / NS_PER_MS)) > 0);
}

void watchers_destroy(struct watchers *watchers)
{
    if (!watchers)
        return;
    send_last_lines(watchers);
    for (int i = 0; i < MAX_WATCHERS; i++)
        if (watchers->slots[i].fd >= 0)
            drop(watchers, &watchers->slots[i]);
    close(watchers->epoll_fd);
    free(watchers);
}
