/* Watches uevents and /dev/dri for changes to cards, screens and permissions. Needs no root. */
#pragma once

#include "base/log.h"
#include "display/alarm.h"

struct hotplug {
    int uevent_fd, inotify_fd;
    int dev_watch;
};

/* Events make the alarm readable. A source that cannot be opened is logged and skipped. */
void hotplug_init(struct hotplug *hotplug, struct alarm *alarm, const struct log *log);
void hotplug_finish(struct hotplug *hotplug);

/* Reads all pending events without blocking. Returns true if any may concern a display. */
bool hotplug_read(struct hotplug *hotplug);
