#include "display/hotplug.h"

#include <errno.h>
#include <linux/netlink.h>
#include <stdalign.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <unistd.h>

/* udev repeats each of the kernel's events once it has made its links, as in /dev/dri/by-path. */
enum {
    KERNEL_GROUP = 1,
    UDEV_GROUP = 2
};

static bool open_uevents(struct hotplug *hotplug)
{
    const struct sockaddr_nl address = {.nl_family = AF_NETLINK,
                                        .nl_groups = KERNEL_GROUP | UDEV_GROUP};
    hotplug->uevent_fd =
        socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT);
    return hotplug->uevent_fd >= 0 &&
           bind(hotplug->uevent_fd, (const struct sockaddr *)&address, sizeof address) == 0;
}

/* This may fail: /dev/dri exists only while there is a card. */
static void watch_cards(const struct hotplug *hotplug)
{
    inotify_add_watch(hotplug->inotify_fd, "/dev/dri",
                      IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB | IN_ONLYDIR);
}

static bool open_inotify(struct hotplug *hotplug)
{
    hotplug->inotify_fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (hotplug->inotify_fd < 0)
        return false;
    hotplug->dev_watch = inotify_add_watch(hotplug->inotify_fd, "/dev", IN_CREATE | IN_MOVED_TO);
    if (hotplug->dev_watch < 0)
        return false;
    watch_cards(hotplug);
    return true;
}

void hotplug_init(struct hotplug *hotplug, struct alarm *alarm, const struct log *log)
{
    struct error ignored;
    if (!open_uevents(hotplug) || !alarm_watch(alarm, hotplug->uevent_fd, &ignored))
        log_line(log, "screens that are plugged in will go unnoticed: no netlink socket: %s",
                 strerror(errno));
    if (!open_inotify(hotplug) || !alarm_watch(alarm, hotplug->inotify_fd, &ignored))
        log_line(log, "cannot watch /dev/dri: %s", strerror(errno));
}

void hotplug_finish(struct hotplug *hotplug)
{
    if (hotplug->uevent_fd >= 0)
        close(hotplug->uevent_fd);
    if (hotplug->inotify_fd >= 0)
        close(hotplug->inotify_fd);
}

static bool read_uevents(const struct hotplug *hotplug)
{
    static const char field[] = "SUBSYSTEM=drm";
    char message[8192];
    for (bool changed = false;;) {
        ssize_t length = recv(hotplug->uevent_fd, message, sizeof message, 0);
        if (length < 0 && errno != ENOBUFS)
            return changed;
        /* ENOBUFS means that events were dropped, and any of them may have been about DRM. */
        changed |= length < 0 || memmem(message, length, field, sizeof field) != NULL;
    }
}

static bool read_inotify_events(const struct hotplug *hotplug)
{
    alignas(struct inotify_event) char events[4096];
    bool changed = false;
    for (ssize_t length; (length = read(hotplug->inotify_fd, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + length;) {
            const struct inotify_event *event = (const void *)at;
            changed |= event->wd != hotplug->dev_watch ||
                       (event->len > 0 && strcmp(event->name, "dri") == 0);
            at += sizeof *event + event->len;
        }
    }
    return changed;
}

bool hotplug_read(struct hotplug *hotplug)
{
    bool changed = read_uevents(hotplug);
    changed |= read_inotify_events(hotplug);
    if (changed)
        watch_cards(hotplug);
    return changed;
}
