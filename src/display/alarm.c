#include "display/alarm.h"

#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/monotonic.h"

bool alarm_init(struct alarm *alarm, struct error *error)
{
    alarm->fd = epoll_create1(EPOLL_CLOEXEC);
    alarm->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (alarm->fd < 0 || alarm->timer_fd < 0)
        return fail_system(error, "cannot create a timer: %s", strerror(errno));
    return alarm_watch(alarm, alarm->timer_fd, error);
}

void alarm_finish(struct alarm *alarm)
{
    if (alarm->fd >= 0)
        close(alarm->fd);
    if (alarm->timer_fd >= 0)
        close(alarm->timer_fd);
}

bool alarm_watch(struct alarm *alarm, int fd, struct error *error)
{
    return epoll_ctl(alarm->fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN}) == 0 ||
           fail_system(error, "cannot watch for events: %s", strerror(errno));
}

void alarm_unwatch(struct alarm *alarm, int fd)
{
    epoll_ctl(alarm->fd, EPOLL_CTL_DEL, fd, NULL);
}

void alarm_set(struct alarm *alarm, int64_t at_ns)
{
    /* A time of 0 disarms a timerfd. */
    at_ns = at_ns == ALARM_NEVER ? 0 : clamp64(at_ns, 1, INT32_MAX * NS_PER_SECOND);
    const struct itimerspec when = {
        .it_value = {.tv_sec = at_ns / NS_PER_SECOND, .tv_nsec = at_ns % NS_PER_SECOND}};
    timerfd_settime(alarm->timer_fd, TFD_TIMER_ABSTIME, &when, NULL);
}
