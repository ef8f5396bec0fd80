/* An epoll descriptor that is readable when a watched descriptor is, or when a timer expires. */
#pragma once

#include "base/error.h"
#include "base/integer.h"

#define ALARM_NEVER INT64_MAX

struct alarm {
    int fd, timer_fd;
};

/* Call alarm_finish() even if this fails. */
bool alarm_init(struct alarm *alarm, struct error *error);
void alarm_finish(struct alarm *alarm);

/* Watches `fd` until it is closed, or until alarm_unwatch(). */
bool alarm_watch(struct alarm *alarm, int fd, struct error *error);
void alarm_unwatch(struct alarm *alarm, int fd);

/* Sets the timer to a monotonic_ns() time and clears an earlier expiry. A past time expires at
 * once. */
void alarm_set(struct alarm *alarm, int64_t at_ns);
