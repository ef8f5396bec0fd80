#include "input/repeater.h"

#include <sys/timerfd.h>
#include <unistd.h>

#include "base/monotonic.h"

#define DELAY_NS (400 * NS_PER_MS)
#define PERIOD_NS (33 * NS_PER_MS)

void repeater_init(struct repeater *repeater)
{
    *repeater =
        (struct repeater){.fd = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)};
}

void repeater_finish(struct repeater *repeater)
{
    if (repeater->fd >= 0)
        close(repeater->fd);
}

void repeater_set(struct repeater *repeater, int code)
{
    const struct itimerspec times = {.it_value.tv_nsec = code ? DELAY_NS : 0,
                                     .it_interval.tv_nsec = PERIOD_NS};
    timerfd_settime(repeater->fd, 0, &times, NULL);
    repeater->code = code;
}

bool repeater_read(struct repeater *repeater)
{
    uint64_t ticks;
    return repeater->code && read(repeater->fd, &ticks, sizeof ticks) > 0;
}
