#include "player/screenshot.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/picture.h"

bool screenshot_init(struct screenshot *screenshot, struct size size, struct error *error)
{
    struct surface surface = {.size = size, .pitch_bytes = size.width * sizeof(color)};
    size_t bytes = surface.pitch_bytes * size.height;
    int fd = memfd_create("screenshot", MFD_CLOEXEC);
    if (fd >= 0 && (errno = posix_fallocate(fd, 0, bytes)) == 0 &&
        (surface.pixels = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd,
                               0)) != MAP_FAILED) {
        *screenshot = (struct screenshot){surface, fd};
        return true;
    }
    error_set(error, FAULT_SYSTEM, "no room for a screenshot: %s", strerror(errno));
    if (fd >= 0)
        close(fd);
    return false;
}

void screenshot_finish(struct screenshot *screenshot)
{
    const struct surface *surface = &screenshot->surface;
    if (!surface->pixels)
        return;
    munmap(surface->pixels, surface->pitch_bytes * surface->size.height);
    close(screenshot->fd);
    *screenshot = (struct screenshot){0};
}
