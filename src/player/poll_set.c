#include "player/poll_set.h"

#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

int poll_set_create(const int *fds, size_t count, struct error *error)
{
    struct epoll_event readable = {.events = EPOLLIN};
    int epoll_fd = epoll_create1(EPOLL_CLOEXEC);
    bool done = epoll_fd >= 0;
    for (size_t i = 0; done && i < count; i++)
        done = fds[i] < 0 || epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fds[i], &readable) == 0;
    if (done)
        return epoll_fd;
    error_set(error, FAULT_SYSTEM, "cannot watch for events: %s", strerror(errno));
    if (epoll_fd >= 0)
        close(epoll_fd);
    return -1;
}
