#include "player/stop.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/flicks.h"
#include "base/integer.h"
#include "base/monotonic.h"

void stop_at(struct stop *stop, int64_t time_ns)
{
    stop->at_ns = min64(stop->at_ns, time_ns);
}

bool stop_is_due(const struct stop *stop)
{
    return stop->at_ns != NEVER && stop->at_ns <= monotonic_ns();
}

void stop_halt(struct stop *stop)
{
    stop->halted = true;
    stop_at(stop, monotonic_ns());
}

void stop_cancel(struct stop *stop)
{
    stop->at_ns = NEVER;
    stop->halted = false;
}

bool stop_read_signal(struct stop *stop)
{
    struct signalfd_siginfo signal; /* also large enough for an eventfd's counter */
    if (stop->fd < 0 || read(stop->fd, &signal, sizeof signal) <= 0)
        return false;
    stop->interrupted = true;
    stop_at(stop, monotonic_ns());
    return true;
}

bool stop_halt_if_signalled(struct stop *stop)
{
    stop->halted |= stop_read_signal(stop);
    return stop->halted;
}

static bool has_signal(void *context)
{
    const int *fd = context;
    return poll(&(struct pollfd){.fd = *fd, .events = POLLIN}, 1, 0) > 0;
}

struct cancel stop_as_cancel(int *fd)
{
    return (struct cancel){has_signal, fd};
}
