#include "base/realtime.h"

#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#include "base/monotonic.h"

#if __TIMESIZE == 32 && !defined(__USE_TIME_BITS64)
#warning "with this libc, clocks and schedules end in 2038; use glibc 2.34 or later, or musl"
#endif

int64_t realtime_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int realtime_watch(void)
{
    /* The timer is not armed, so only its cancellation makes it readable. */
    const struct itimerspec never = {0};
    int fd = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK | TFD_CLOEXEC);
    if (fd < 0 ||
        timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &never, NULL) == 0)
        return fd;
    close(fd);
    return -1;
}
