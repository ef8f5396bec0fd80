/* One descriptor that is readable when another is, or when a time has come. */
#pragma once

#include "base/error.h"
#include "base/integer.h"

#define ALARM_NEVER INT64_MAX

struct alarm {
    int fd, timer_fd;
};

/* Finish it either way. */
bool alarm_init(struct alarm *alarm, struct error *error);
void alarm_finish(struct alarm *alarm);

/* Until `fd` is closed. */
bool alarm_watch(struct alarm *alarm, int fd, struct error *error);

/* Replaces the time, by monotonic_ns(), and silences the old one. A past time rings at once. */
void alarm_set(struct alarm *alarm, int64_t at_ns);
