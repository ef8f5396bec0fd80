#include "player/file_watcher.h"

#include <errno.h>
#include <limits.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"

#define NAME_EVENTS (IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ATTRIB)
#define WRITE_EVENTS (IN_MODIFY | IN_CLOSE_WRITE)
#define MAX_LINKS 40 /* in one path, as in the kernel */
/* One dispatch reads no more often than this, so a busy folder cannot hold up the frames. */
#define MAX_READS 16

/* The events of one inotify watch that matter to a path. Paths share inotify's watches. */
struct subscription {
    int descriptor;
    uint32_t events;
    char name[NAME_MAX + 1]; /* of an entry in the folder, or empty for the watched inode itself */
};

typedef ARRAY(struct subscription) subscription_list;

struct file_watch {
    struct file_watcher *watcher;
    struct file_watch *next;
    subscription_list subscriptions;
    bool has_change, is_being_written, was_written, has_warned;
    char path[];
};

struct file_watcher {
    struct log log;
    int poll_fd;
    int inotify_fd; /* -1 until the first watch, since a user may have only 128 of them */
    struct file_watch *watches;
};

/* Following a path */

static void warn(struct file_watch *watch, int reason)
{
    if (!watch->has_warned)
        log_line(&watch->watcher->log, "cannot watch \"%s\" for changes: %s", watch->path,
                 reason == ENOSPC   ? "raise the kernel's limit fs.inotify.max_user_watches"
                 : reason == EMFILE ? "raise the kernel's limit fs.inotify.max_user_instances"
                                    : strerror(reason));
    watch->has_warned = true;
}

static void subscribe(struct file_watch *watch, const char *path, const char *name, uint32_t events)
{
    struct subscription subscription = {
        .descriptor = inotify_add_watch(watch->watcher->inotify_fd, path,
                                        events | IN_MASK_ADD | IN_EXCL_UNLINK),
        .events = events | IN_IGNORED,
    };
    snprintf(subscription.name, sizeof subscription.name, "%s", name);
    if (subscription.descriptor >= 0 && !array_push(&watch->subscriptions, subscription))
        warn(watch, ENOMEM);
    /* A folder on the way, such as a home folder, often may be entered but not read. */
    else if (subscription.descriptor < 0 && (errno == ENOSPC || errno == ENOMEM ||
                                             (errno == EACCES && events & IN_CLOSE_WRITE && *name)))
        warn(watch, errno);
}

/* A path that is being followed one name at a time, as the kernel does. */
struct walk {
    char folder[PATH_MAX]; /* reached so far; it has no links, and ends with a slash */
    char rest[PATH_MAX];
};

static bool walk_insert(struct walk *walk, const char *path)
{
    char rest[PATH_MAX];
    if (*path == '/')
        snprintf(walk->folder, PATH_MAX, "/");
    if (snprintf(rest, PATH_MAX, "%s/%s", path, walk->rest) >= PATH_MAX)
        return false;
    snprintf(walk->rest, PATH_MAX, "%s", rest + strspn(rest, "/"));
    return true;
}

static bool walk_take_name(struct walk *walk, char name[NAME_MAX + 1])
{
    size_t length = strcspn(walk->rest, "/");
    if (length == 0 || length > NAME_MAX)
        return false;
    snprintf(name, NAME_MAX + 1, "%.*s", (int)length, walk->rest);
    const char *rest = walk->rest + length + strspn(walk->rest + length, "/");
    memmove(walk->rest, rest, strlen(rest) + 1);
    return true;
}

/*
 * Subscribes to each step of the path, and returns whether it leads to a file. A folder that holds
 * the file cannot be deleted, only moved. So its name is watched only with `all_names`, and
 * otherwise its neighbours, as in /tmp, wake nobody.
 */
static bool follow_path(struct file_watch *watch, bool all_names)
{
    struct walk walk = {.folder = "./"};
    char name[NAME_MAX + 1], path[PATH_MAX - 1];
    if (!walk_insert(&walk, watch->path))
        return false;
    for (int links = 0; links <= MAX_LINKS && walk_take_name(&walk, name);) {
        if (snprintf(path, sizeof path, "%s%s", walk.folder, name) >= (int)sizeof path)
            return false;
        /* Each subscription comes before the look at what it covers, so no change is missed. */
        bool is_last = !*walk.rest;
        struct stat status;
        if (is_last || all_names || (lstat(path, &status) == 0 && S_ISLNK(status.st_mode)))
            subscribe(watch, walk.folder, name, NAME_EVENTS | (is_last ? WRITE_EVENTS : 0));
        else
            subscribe(watch, path, "", IN_MOVE_SELF);
        if (lstat(path, &status) != 0)
            return false;

        if (S_ISLNK(status.st_mode)) {
            char target[PATH_MAX] = "";
            if (readlink(path, target, sizeof target - 1) <= 0 || !walk_insert(&walk, target))
                return false;
            links++;
        } else if (is_last) {
            /* The folder hears nothing of a write through a hard link or a bind mount. */
            if (S_ISREG(status.st_mode))
                subscribe(watch, path, "", WRITE_EVENTS);
            return true;
        } else {
            snprintf(walk.folder, PATH_MAX, "%s/", path);
        }
    }
    return false;
}

static bool is_in_use(const struct file_watcher *watcher, int descriptor)
{
    for (const struct file_watch *watch = watcher->watches; watch; watch = watch->next)
        for (size_t i = 0; i < watch->subscriptions.count; i++)
            if (watch->subscriptions.items[i].descriptor == descriptor)
                return true;
    return false;
}

static void release(struct file_watcher *watcher, subscription_list old)
{
    for (size_t i = 0; i < old.count; i++)
        if (!is_in_use(watcher, old.items[i].descriptor))
            inotify_rm_watch(watcher->inotify_fd, old.items[i].descriptor);
    free(old.items);
}

static void renew_subscriptions(struct file_watch *watch)
{
    subscription_list old = watch->subscriptions;
    watch->subscriptions = (subscription_list){0};
    if (!follow_path(watch, false))
        follow_path(watch, true);
    release(watch->watcher, old);
}

/* Events */

static bool matters(const struct file_watch *watch, const struct inotify_event *event)
{
    for (size_t i = 0; i < watch->subscriptions.count; i++) {
        const struct subscription *subscription = &watch->subscriptions.items[i];
        if (subscription->descriptor == event->wd && subscription->events & event->mask &&
            (event->len == 0 || strcmp(subscription->name, event->name) == 0))
            return true;
    }
    return event->mask & IN_Q_OVERFLOW;
}

static void handle_event(struct file_watch *watch, const struct inotify_event *event)
{
    watch->has_change = true;
    if (event->mask & IN_MODIFY)
        watch->is_being_written = watch->was_written = true;
    else if (!(event->mask & IN_ATTRIB))
        watch->is_being_written = false;
    if (!(event->mask & WRITE_EVENTS))
        renew_subscriptions(watch);
}

void file_watcher_dispatch(struct file_watcher *watcher)
{
    alignas(struct inotify_event) char buffer[4096];
    for (int i = 0; i < MAX_READS && watcher->inotify_fd >= 0; i++) {
        ssize_t size = read(watcher->inotify_fd, buffer, sizeof buffer);
        if (size <= 0)
            return;
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            for (struct file_watch *watch = watcher->watches; watch; watch = watch->next)
                if (matters(watch, event))
                    handle_event(watch, event);
            at += (ssize_t)(sizeof *event + event->len);
        }
    }
}

bool file_watch_take_change(struct file_watch *watch)
{
    if (!watch->has_change || watch->is_being_written)
        return false;
    watch->has_change = watch->was_written = false;
    return true;
}

bool file_watch_was_written(struct file_watch *watch)
{
    file_watcher_dispatch(watch->watcher);
    return watch->was_written;
}

/* Lifetimes */

/* Sets errno if it fails. */
static bool open_inotify(struct file_watcher *watcher)
{
    if (watcher->inotify_fd < 0)
        watcher->inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    struct epoll_event event = {.events = EPOLLIN};
    return watcher->inotify_fd >= 0 &&
           (epoll_ctl(watcher->poll_fd, EPOLL_CTL_ADD, watcher->inotify_fd, &event) == 0 ||
            errno == EEXIST);
}

void file_watch_renew(struct file_watch *watch)
{
    watch->has_change = true;
    if (open_inotify(watch->watcher))
        renew_subscriptions(watch);
    else
        warn(watch, errno);
}

struct file_watch *file_watch_create(struct file_watcher *watcher, const char *path)
{
    size_t path_size = strlen(path) + 1;
    struct file_watch *watch = malloc(sizeof *watch + path_size);
    if (!watch)
        return NULL;
    *watch = (struct file_watch){.watcher = watcher, .next = watcher->watches};
    memcpy(watch->path, path, path_size);
    watcher->watches = watch;
    file_watch_renew(watch);
    return watch;
}

void file_watch_destroy(struct file_watch *watch)
{
    if (!watch)
        return;
    struct file_watch **link = &watch->watcher->watches;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    release(watch->watcher, watch->subscriptions);
    free(watch);
}

struct file_watcher *file_watcher_create(int poll_fd, struct log log, struct error *error)
{
    struct file_watcher *watcher = malloc(sizeof *watcher);
    if (!watcher) {
        (void)fail_memory(error);
        return NULL;
    }
    *watcher = (struct file_watcher){log, poll_fd, .inotify_fd = -1};
    return watcher;
}

void file_watcher_destroy(struct file_watcher *watcher)
{
    if (!watcher)
        return;
    if (watcher->inotify_fd >= 0)
        close(watcher->inotify_fd);
    free(watcher);
}
