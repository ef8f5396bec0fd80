#include "display/card.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "display/node.h"

static void explain_open_failure(const char *path, int code, struct error *error)
{
    if (code == EACCES || code == EPERM)
        fail_system(error,
                    "no permission to open %s; type \"sudo usermod -aG video,input $USER\" and "
                    "log in again",
                    path);
    else
        fail_system(error, "no display: cannot open %s: %s; \"kmsprite probe\" lists the cards",
                    path, strerror(code));
}

int card_open(const char *path, struct error *error)
{
    int fd = node_open(path);
    if (fd < 0) {
        int code = errno;
        explain_open_failure(path, code, error);
        errno = code;
        return -1;
    }
    uint64_t has_dumb_buffers = 0;
    if (drmIsKMS(fd) && drmGetCap(fd, DRM_CAP_DUMB_BUFFER, &has_dumb_buffers) == 0 &&
        has_dumb_buffers)
        return fd;
    close(fd);
    fail_system(error, "no display: %s cannot drive a screen; \"kmsprite probe\" lists the cards",
                path);
    errno = ENOTSUP;
    return -1;
}

static bool fail_not_master(const char *path, struct error *error)
{
    char user[64], suffix[80] = "";
    if (node_find_user(path, user, sizeof user))
        snprintf(suffix, sizeof suffix, " (%s)", user);
    return fail_system(error,
                       "%s is held by a desktop or another program%s; press Ctrl+Alt+F3 and run "
                       "from that console, or stop it: for a desktop, type \"sudo systemctl stop "
                       "display-manager\"",
                       path, suffix);
}

bool card_check_master(int fd, const char *path, struct error *error)
{
    return drmIsMaster(fd) || fail_not_master(path, error);
}

bool card_fail(const char *path, const char *operation, int code, struct error *error)
{
    if (code == EACCES || code == EPERM)
        return fail_not_master(path, error);
    if (code == ENODEV)
        return fail_system(error,
                           "no display: %s has gone, as when it is unplugged or its driver is "
                           "replaced",
                           path);
    return fail_system(error,
                       "%s: cannot %s: %s; try another --mode (\"kmsprite probe\" lists them), or "
                       "see \"sudo dmesg\"",
                       path, operation, strerror(code));
}
