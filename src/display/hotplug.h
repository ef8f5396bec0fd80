/* Hints that a card, a screen or a permission has come or gone. It needs no privilege. */
#pragma once

#include "base/log.h"
#include "display/alarm.h"

struct hotplug {
    int uevent_fd, inotify_fd;
    int dev_watch;
};

/* Hints ring the alarm. A source that the system denies is logged and done without. */
void hotplug_init(struct hotplug *hotplug, struct alarm *alarm, const struct log *log);
void hotplug_finish(struct hotplug *hotplug);

/* Reads all that has come, without blocking. True if any of it may concern a display. */
bool hotplug_read(struct hotplug *hotplug);
