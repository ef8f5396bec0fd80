#include <errno.h>
#include <stdlib.h>

#include "display/commit.h"

struct legacy_committer {
    struct committer base;
    struct route *route;
};

static int legacy_modeset(struct committer *committer, uint32_t framebuffer)
{
    struct route *route = ((struct legacy_committer *)committer)->route;
    return drmModeSetCrtc(route->fd, route->crtc, framebuffer, 0, 0, &route->connector, 1,
                          &route->timing);
}

/* Drivers that upload their picture need this. The others refuse it, which does no harm. */
static void mark_dirty(int fd, uint32_t framebuffer, const struct damage *damage)
{
    drmModeClip clips[MAX_DAMAGE_RECTS];
    for (int i = 0; i < damage->count; i++) {
        const struct rect rect = damage->rects[i];
        clips[i] = (drmModeClip){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
    }
    drmModeDirtyFB(fd, framebuffer, clips, damage->count);
}

static int legacy_flip(struct committer *committer, uint32_t framebuffer,
                       const struct damage *damage, void *cookie)
{
    const struct route *route = ((struct legacy_committer *)committer)->route;
    /* A page flip updates the whole picture, so marking it dirty would only cost a refresh. */
    int result =
        drmModePageFlip(route->fd, route->crtc, framebuffer, DRM_MODE_PAGE_FLIP_EVENT, cookie);
    if (result != -EINVAL && result != -ENOSYS && result != -EOPNOTSUPP)
        return result;

    /* The driver cannot flip. Setting the same mode again only changes the buffer. */
    result = legacy_modeset(committer, framebuffer);
    if (result < 0)
        return result;
    mark_dirty(route->fd, framebuffer, damage);
    return FLIP_DONE;
}

static void legacy_destroy(struct committer *committer)
{
    free(committer);
}

struct committer *legacy_committer_create(struct route *route)
{
    struct legacy_committer *legacy = malloc(sizeof *legacy);
    if (!legacy)
        return NULL;
    *legacy = (struct legacy_committer){{legacy_modeset, legacy_flip, legacy_destroy}, route};
    return &legacy->base;
}
