#include <errno.h>
#include <stdlib.h>

#include "display/commit.h"

struct legacy_committer {
    struct committer base;
    struct kms_pipe *pipe;
};

static int legacy_modeset(struct committer *committer, const struct scanout *scanout)
{
    struct kms_pipe *pipe = ((struct legacy_committer *)committer)->pipe;
    return drmModeSetCrtc(pipe->fd, pipe->crtc, scanout->planes[0].framebuffer, 0, 0,
                          &pipe->connector, 1, &pipe->timing);
}

/* USB and SPI drivers need this to upload the picture. Others refuse it, which is harmless. */
static void mark_dirty(int fd, uint32_t framebuffer, const struct damage *damage)
{
    drmModeClip clips[MAX_DAMAGE_RECTS];
    const int count = damage ? damage->count : 0; /* no clips mean the whole picture */
    for (int i = 0; i < count; i++) {
        const struct rect rect = damage->rects[i];
        clips[i] = (drmModeClip){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
    }
    drmModeDirtyFB(fd, framebuffer, count ? clips : NULL, count);
}

static int legacy_flip(struct committer *committer, const struct scanout *scanout,
                       const struct damage *damage, void *user_data)
{
    const struct kms_pipe *pipe = ((struct legacy_committer *)committer)->pipe;
    const uint32_t framebuffer = scanout->planes[0].framebuffer;
    /* A page flip updates the whole picture, so marking it dirty would only cost a refresh. */
    int result =
        drmModePageFlip(pipe->fd, pipe->crtc, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, user_data);
    if (result != -EINVAL && result != -ENOSYS && result != -EOPNOTSUPP)
        return result;

    /* The driver cannot flip. Setting the same mode again only changes the buffer. */
    result = legacy_modeset(committer, scanout);
    if (result < 0)
        return result;
    mark_dirty(pipe->fd, framebuffer, damage);
    return FLIP_IMMEDIATE;
}

static void legacy_destroy(struct committer *committer)
{
    free(committer);
}

struct committer *legacy_committer_create(struct kms_pipe *pipe)
{
    struct legacy_committer *legacy = malloc(sizeof *legacy);
    if (!legacy)
        return NULL;
    *legacy = (struct legacy_committer){
        {.modeset = legacy_modeset, .flip = legacy_flip, .destroy = legacy_destroy}, pipe};
    return &legacy->base;
}
