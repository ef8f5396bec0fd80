#include "display/saved_crtcs.h"

#include <errno.h>

static int save_crtc(struct saved_crtcs *saved, int fd, const drmModeRes *resources, uint32_t id)
{
    drmModeCrtc *state = drmModeGetCrtc(fd, id);
    if (!state)
        return -errno;
    if (state->mode_valid) {
        struct saved_crtc *crtc = &saved->items[saved->count++];
        crtc->state = *state;
        crtc->connector_count = crtc_list_connectors(fd, resources, id, crtc->connectors);
    }
    drmModeFreeCrtc(state);
    return 0;
}

int saved_crtcs_init(struct saved_crtcs *saved, int fd)
{
    *saved = (struct saved_crtcs){0};
    drmModeRes *resources = drmModeGetResources(fd);
    if (!resources)
        return -errno;
    int result = 0;
    for (int i = 0; result == 0 && i < resources->count_crtcs && i < MAX_CRTCS; i++)
        result = save_crtc(saved, fd, resources, resources->crtcs[i]);
    drmModeFreeResources(resources);
    return result;
}

static bool is_one_of(const struct saved_crtc *crtc, const struct pipe_list *pipes)
{
    for (int i = 0; i < pipes->count; i++) {
        if (pipes->items[i].crtc == crtc->state.crtc_id)
            return crtc->connector_count == 1 && crtc->connectors[0] == pipes->items[i].connector;
    }
    return false;
}

void saved_crtcs_disable(struct saved_crtcs *saved, int fd, const struct pipe_list *pipes)
{
    for (int i = 0; i < saved->count; i++) {
        if (!is_one_of(&saved->items[i], pipes))
            crtc_disable(fd, saved->items[i].state.crtc_id);
    }
    saved->disabled = true;
}

static const drmModeCrtc *find_saved(const struct saved_crtcs *saved, uint32_t id)
{
    for (int i = 0; i < saved->count; i++) {
        if (saved->items[i].state.crtc_id == id)
            return &saved->items[i].state;
    }
    return NULL;
}

uint32_t saved_crtcs_framebuffer_for(const struct saved_crtcs *saved, const struct kms_pipe *pipe)
{
    const drmModeCrtc *state = find_saved(saved, pipe->crtc);
    return state && state->x == 0 && state->y == 0 && kms_pipe_has_timing(pipe, &state->mode)
               ? state->buffer_id
               : 0;
}

/* If a call fails, the kernel still restores its console when the card is closed. */
void saved_crtcs_restore(struct saved_crtcs *saved, int fd, uint32_t used)
{
    if (!saved->disabled)
        return;
    if (used && !find_saved(saved, used))
        crtc_disable(fd, used);
    for (int i = 0; i < saved->count; i++) {
        struct saved_crtc *crtc = &saved->items[i];
        drmModeCrtc *state = &crtc->state;
        if (state->buffer_id && crtc->connector_count > 0)
            drmModeSetCrtc(fd, state->crtc_id, state->buffer_id, state->x, state->y,
                           crtc->connectors, crtc->connector_count, &state->mode);
        else
            crtc_disable(fd, state->crtc_id);
    }
}
