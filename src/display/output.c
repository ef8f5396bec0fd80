#include "display/output.h"

#include <errno.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/monotonic.h"
#include "display/card.h"

#define MIN_BUFFERS 2

static bool create_buffers(struct output *output, const struct survey *survey,
                           const struct log *log, struct error *error)
{
    const char *path = survey->card->path;
    const struct size size = survey->mode->size;
    int result = 0;
    while (output->buffer_count < MAX_SURFACES) {
        result = dumb_buffer_init(&output->buffers[output->buffer_count], output->fd, size,
                                  output->buffer_count);
        if (result < 0)
            break;
        output->buffer_count++;
    }
    if (output->buffer_count == MIN_BUFFERS)
        log_line(log, "%s has room for only two buffers, so a slow frame costs more", path);
    if (output->buffer_count >= MIN_BUFFERS)
        return true;
    if (result == -ENOMEM || result == -ENOSPC)
        return fail_system(error,
                           "%s has no memory for two buffers of %dx%d; give a smaller --mode, or "
                           "on a Raspberry Pi add \"cma=128M\" to cmdline.txt",
                           path, size.width, size.height);
    return card_fail(path, "create a buffer", -result, error);
}

bool output_init(struct output *output, const struct survey *survey, const struct log *log,
                 struct error *error)
{
    const char *path = survey->card->path;
    *output = (struct output){.fd = card_open(path, error)};
    if (output->fd < 0 || !card_check_master(output->fd, path, error))
        return false;
    int result =
        route_init(&output->route, output->fd, survey->connector->id, &survey->mode->timing);
    if (result < 0)
        return card_fail(path, "find a CRTC for the screen", -result, error);
    output->committer = atomic_committer_create(&output->route);
    if (!output->committer)
        output->committer = legacy_committer_create(&output->route);
    if (!output->committer)
        return fail_memory(error);
    return create_buffers(output, survey, log, error);
}

void output_finish(struct output *output)
{
    /* First, because removing the framebuffer that is on screen would switch the screen off. */
    if (output->lit)
        route_restore(&output->route);
    for (int i = 0; i < output->buffer_count; i++)
        dumb_buffer_finish(&output->buffers[i], output->fd);
    if (output->committer)
        output->committer->destroy(output->committer);
    route_finish(&output->route);
    if (output->fd >= 0)
        close(output->fd);
    *output = (struct output){.fd = -1};
}

/* The legacy call also takes a CRTC away from other connectors, which our commit does not. */
static int modeset_by_legacy_call(struct output *output, uint32_t framebuffer)
{
    struct committer *legacy = legacy_committer_create(&output->route);
    if (!legacy)
        return -ENOMEM;
    output->committer->destroy(output->committer);
    output->committer = legacy;
    return legacy->modeset(legacy, framebuffer);
}

int output_modeset(struct output *output, int buffer)
{
    const uint32_t framebuffer = output->buffers[buffer].framebuffer;
    int result = output->committer->modeset(output->committer, framebuffer);
    if (result == -EINVAL)
        result = modeset_by_legacy_call(output, framebuffer);
    output->lit |= result == 0;

    /* A modeset ends any flip before it, whose event must not pass for that of the next. */
    struct vblank stale;
    output_take_flip(output, &stale);
    return result;
}

int output_flip(struct output *output, int buffer, const struct damage *damage)
{
    /* To the kernel no clips means that everything changed. One pixel is the least we can say. */
    static const struct damage least = {.rects = {{0, 0, 1, 1}}, .count = 1};
    return output->committer->flip(output->committer, output->buffers[buffer].framebuffer,
                                   damage->count > 0 ? damage : &least, output);
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds,
                    void *cookie)
{
    (void)fd;
    struct output *output = cookie;
    output->flipped = true;
    output->flip =
        (struct vblank){sequence, seconds * NS_PER_SECOND + microseconds * INT64_C(1000)};
}

bool output_take_flip(struct output *output, struct vblank *flip)
{
    drmEventContext handlers = {.version = 2, .page_flip_handler = on_flip};
    output->flipped = false;
    drmHandleEvent(output->fd, &handlers);
    *flip = output->flip;
    return output->flipped;
}

int output_last_vblank(const struct output *output, struct vblank *vblank)
{
    uint64_t sequence = 0, at_ns = 0;
    if (drmCrtcGetSequence(output->fd, output->route.crtc, &sequence, &at_ns) != 0)
        return -errno;
    *vblank = (struct vblank){(uint32_t)sequence, (int64_t)at_ns};
    return 0;
}
