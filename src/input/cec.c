#include "input/cec.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/array.h"
#include "input/cec_adapter.h"

struct cec {
    struct log log;
    int epoll_fd, inotify_fd;
    ARRAY(struct cec_adapter) adapters;
    enum tv_request request; /* the latest, for an adapter that appears */
    struct error logged;     /* what the last scan found wrong */
};

static bool watch_fd(const struct cec *cec, int fd)
{
    struct epoll_event wanted = {.events = EPOLLIN | EPOLLPRI}; /* messages, and state changes */
    return epoll_ctl(cec->epoll_fd, EPOLL_CTL_ADD, fd, &wanted) == 0;
}

static bool is_open(const struct cec *cec, const char *path)
{
    for (size_t i = 0; i < cec->adapters.count; i++) {
        if (strcmp(cec->adapters.items[i].path, path) == 0)
            return true;
    }
    return false;
}

static void add_adapter(struct cec *cec, const char *path, struct error *error)
{
    struct cec_adapter adapter;
    if (!cec_adapter_init(&adapter, path, error))
        return;
    cec_adapter_request(&adapter, cec->request);
    if (!watch_fd(cec, adapter.fd) || !array_push(&cec->adapters, adapter)) {
        error_set(error, FAULT_SYSTEM, "cannot watch %s: %s", path, strerror(errno));
        cec_adapter_finish(&adapter);
    }
}

static void scan_adapters(struct cec *cec)
{
    struct error problem = {0};
    glob_t paths = {0};
    glob("/dev/cec[0-9]*", 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        if (!is_open(cec, paths.gl_pathv[i]))
            add_adapter(cec, paths.gl_pathv[i], &problem);
    }
    if (paths.gl_pathc == 0)
        error_set(&problem, FAULT_SYSTEM,
                  "waiting for an adapter, such as /dev/cec0 from a Raspberry Pi's vc4 driver");
    globfree(&paths);
    if (problem.fault && strcmp(problem.message, cec->logged.message) != 0)
        log_line(&cec->log, "--cec: %s", problem.message);
    cec->logged = problem;
}

void cec_dispatch(struct cec *cec)
{
    if (epoll_wait(cec->epoll_fd, &(struct epoll_event){0}, 1, 0) <= 0)
        return;
    bool changed = false;
    for (char events[4096]; read(cec->inotify_fd, events, sizeof events) > 0;)
        changed = true;
    for (size_t i = cec->adapters.count; i-- > 0;) {
        struct cec_adapter *adapter = &cec->adapters.items[i];
        if (!cec_adapter_dispatch(adapter)) {
            epoll_ctl(cec->epoll_fd, EPOLL_CTL_DEL, adapter->fd, NULL);
            cec_adapter_finish(adapter);
            *adapter = cec->adapters.items[--cec->adapters.count];
        }
    }
    if (changed)
        scan_adapters(cec);
}

void cec_set_power(struct cec *cec, bool on)
{
    cec_dispatch(cec); /* the addresses may have changed */
    cec->request = on ? TV_WAKE : TV_STANDBY;
    for (size_t i = 0; i < cec->adapters.count; i++)
        cec_adapter_request(&cec->adapters.items[i], cec->request);
}

int cec_fd(const struct cec *cec)
{
    return cec->epoll_fd;
}

struct cec *cec_create(const struct log *log, bool wakes_television, struct error *error)
{
    struct cec *cec = malloc(sizeof *cec);
    if (!cec) {
        fail_memory(error);
        return NULL;
    }
    *cec = (struct cec){.log = *log,
                        .request = wakes_television ? TV_WAKE : TV_SWITCH_INPUT,
                        .epoll_fd = epoll_create1(EPOLL_CLOEXEC),
                        .inotify_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    /* A new node may be unreadable until udev has set its group, hence IN_ATTRIB. */
    if (cec->epoll_fd < 0 || cec->inotify_fd < 0 || !watch_fd(cec, cec->inotify_fd) ||
        inotify_add_watch(cec->inotify_fd, "/dev", IN_CREATE | IN_ATTRIB) < 0) {
        error_set(error, FAULT_SYSTEM, "cannot watch /dev for CEC adapters: %s", strerror(errno));
        cec_destroy(cec);
        return NULL;
    }
    scan_adapters(cec);
    return cec;
}

void cec_destroy(struct cec *cec)
{
    if (!cec)
        return;
    for (size_t i = 0; i < cec->adapters.count; i++)
        cec_adapter_finish(&cec->adapters.items[i]);
    free(cec->adapters.items);
    if (cec->inotify_fd >= 0)
        close(cec->inotify_fd);
    if (cec->epoll_fd >= 0)
        close(cec->epoll_fd);
    free(cec);
}
