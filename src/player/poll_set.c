#include "player/poll_set.h"

#include <errno.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

static bool fail_to_watch(struct error *error)
{
    return fail_system(error, "cannot watch for events: %s", strerror(errno));
}

bool poll_set_add(int set_fd, int fd, struct error *error)
{
    return epoll_ctl(set_fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN}) == 0 ||
           fail_to_watch(error);
}

void poll_set_remove(int set_fd, int fd)
{
    epoll_ctl(set_fd, EPOLL_CTL_DEL, fd, NULL);
}

int poll_set_create(const int *fds, size_t count, struct error *error)
{
    int set_fd = epoll_create1(EPOLL_CLOEXEC);
    bool done = set_fd >= 0 || fail_to_watch(error);
    for (size_t i = 0; done && i < count; i++)
        done = fds[i] < 0 || poll_set_add(set_fd, fds[i], error);
    if (done)
        return set_fd;
    if (set_fd >= 0)
        close(set_fd);
    return -1;
}
