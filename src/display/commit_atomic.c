#include <errno.h>
#include <stdlib.h>
#include <xf86drm.h>

#include "base/array.h"
#include "display/commit.h"
#include "display/property.h"

enum object {
    CONNECTOR,
    CRTC,
    PLANE,
    OBJECT_COUNT,
};

enum property {
    CONNECTOR_CRTC,
    CONNECTOR_LINK,
    CRTC_MODE,
    CRTC_ACTIVE,
    PLANE_FRAMEBUFFER,
    PLANE_CRTC,
    PLANE_SOURCE_X,
    PLANE_SOURCE_Y,
    PLANE_SOURCE_WIDTH,
    PLANE_SOURCE_HEIGHT,
    PLANE_X,
    PLANE_Y,
    PLANE_WIDTH,
    PLANE_HEIGHT,
    PLANE_ROTATION,
    PLANE_DAMAGE,
    PROPERTY_COUNT,
};

static const struct {
    const char *name;
    enum object object;
    bool optional;
} properties[PROPERTY_COUNT] = {
    [CONNECTOR_CRTC] = {"CRTC_ID", CONNECTOR, false},
    [CONNECTOR_LINK] = {"link-status", CONNECTOR, true},
    [CRTC_MODE] = {"MODE_ID", CRTC, false},
    [CRTC_ACTIVE] = {"ACTIVE", CRTC, false},
    [PLANE_FRAMEBUFFER] = {"FB_ID", PLANE, false},
    [PLANE_CRTC] = {"CRTC_ID", PLANE, false},
    [PLANE_SOURCE_X] = {"SRC_X", PLANE, false},
    [PLANE_SOURCE_Y] = {"SRC_Y", PLANE, false},
    [PLANE_SOURCE_WIDTH] = {"SRC_W", PLANE, false},
    [PLANE_SOURCE_HEIGHT] = {"SRC_H", PLANE, false},
    [PLANE_X] = {"CRTC_X", PLANE, false},
    [PLANE_Y] = {"CRTC_Y", PLANE, false},
    [PLANE_WIDTH] = {"CRTC_W", PLANE, false},
    [PLANE_HEIGHT] = {"CRTC_H", PLANE, false},
    [PLANE_ROTATION] = {"rotation", PLANE, true},
    [PLANE_DAMAGE] = {"FB_DAMAGE_CLIPS", PLANE, true},
};

static const uint32_t object_types[OBJECT_COUNT] = {
    [CONNECTOR] = DRM_MODE_OBJECT_CONNECTOR,
    [CRTC] = DRM_MODE_OBJECT_CRTC,
    [PLANE] = DRM_MODE_OBJECT_PLANE,
};

struct atomic_committer {
    struct committer base;
    const struct kms_pipe *pipe;
    drmModeAtomicReq *request; /* reused for every commit */
    uint32_t object_ids[OBJECT_COUNT];
    uint32_t property_ids[PROPERTY_COUNT]; /* 0 for those that the driver lacks */
};

struct setting {
    enum property property;
    uint64_t value;
};

static int commit(struct atomic_committer *atomic, const struct setting *settings, size_t count,
                  uint32_t flags, void *user_data)
{
    drmModeAtomicSetCursor(atomic->request, 0);
    for (size_t i = 0; i < count; i++) {
        uint32_t object = atomic->object_ids[properties[settings[i].property].object];
        uint32_t property = atomic->property_ids[settings[i].property];
        if (property &&
            drmModeAtomicAddProperty(atomic->request, object, property, settings[i].value) < 0)
            return -ENOMEM;
    }
    return drmModeAtomicCommit(atomic->pipe->fd, atomic->request, flags, user_data);
}

static int atomic_modeset(struct committer *committer, uint32_t framebuffer)
{
    struct atomic_committer *atomic = (struct atomic_committer *)committer;
    const struct kms_pipe *pipe = atomic->pipe;
    uint32_t mode;
    int result = drmModeCreatePropertyBlob(pipe->fd, &pipe->timing, sizeof pipe->timing, &mode);
    if (result < 0)
        return result;
    const uint64_t width = pipe->timing.hdisplay, height = pipe->timing.vdisplay;
    const struct setting settings[] = {
        {CONNECTOR_CRTC, pipe->crtc},
        {CONNECTOR_LINK, DRM_MODE_LINK_STATUS_GOOD},
        {CRTC_MODE, mode},
        {CRTC_ACTIVE, 1},
        {PLANE_FRAMEBUFFER, framebuffer},
        {PLANE_CRTC, pipe->crtc},
        {PLANE_SOURCE_X, 0},
        {PLANE_SOURCE_Y, 0},
        {PLANE_SOURCE_WIDTH, width << 16},
        {PLANE_SOURCE_HEIGHT, height << 16},
        {PLANE_X, 0},
        {PLANE_Y, 0},
        {PLANE_WIDTH, width},
        {PLANE_HEIGHT, height},
        {PLANE_ROTATION, DRM_MODE_ROTATE_0},
    };
    result = commit(atomic, settings, COUNT_OF(settings), DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
    drmModeDestroyPropertyBlob(pipe->fd, mode);
    return result;
}

/* Returns 0 if there is no blob, which the kernel reads as "everything changed". */
static uint32_t create_damage_blob(const struct atomic_committer *atomic,
                                   const struct damage *damage)
{
    if (!atomic->property_ids[PLANE_DAMAGE])
        return 0;
    struct drm_mode_rect clips[MAX_DAMAGE_RECTS];
    for (int i = 0; i < damage->count; i++) {
        const struct rect r = damage->rects[i];
        clips[i] = (struct drm_mode_rect){r.x, r.y, r.x + r.width, r.y + r.height};
    }
    uint32_t blob = 0;
    drmModeCreatePropertyBlob(atomic->pipe->fd, clips, damage->count * sizeof *clips, &blob);
    return blob;
}

static int atomic_flip(struct committer *committer, uint32_t framebuffer,
                       const struct damage *damage, void *user_data)
{
    struct atomic_committer *atomic = (struct atomic_committer *)committer;
    uint32_t clips = create_damage_blob(atomic, damage);
    const struct setting settings[] = {{PLANE_FRAMEBUFFER, framebuffer}, {PLANE_DAMAGE, clips}};
    int result = commit(atomic, settings, COUNT_OF(settings),
                        DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, user_data);
    if (clips) /* the commit keeps a reference of its own */
        drmModeDestroyPropertyBlob(atomic->pipe->fd, clips);
    return result;
}

static void atomic_destroy(struct committer *committer)
{
    struct atomic_committer *atomic = (struct atomic_committer *)committer;
    drmModeAtomicFree(atomic->request);
    free(atomic);
}

static bool find_properties(struct atomic_committer *atomic)
{
    for (int i = 0; i < PROPERTY_COUNT; i++) {
        const enum object object = properties[i].object;
        const struct found_property found = find_property(
            atomic->pipe->fd, atomic->object_ids[object], object_types[object], properties[i].name);
        if (!found.id && !properties[i].optional)
            return false;
        atomic->property_ids[i] = found.id;
    }
    return true;
}

struct committer *atomic_committer_create(struct kms_pipe *pipe)
{
    if (drmSetClientCap(pipe->fd, DRM_CLIENT_CAP_ATOMIC, 1) != 0)
        return NULL;
    struct atomic_committer *atomic = malloc(sizeof *atomic);
    if (!atomic)
        return NULL;
    *atomic = (struct atomic_committer){
        .base = {atomic_modeset, atomic_flip, atomic_destroy},
        .pipe = pipe,
        .request = drmModeAtomicAlloc(),
        .object_ids = {[CONNECTOR] = pipe->connector,
                       [CRTC] = pipe->crtc,
                       [PLANE] = find_primary_plane(pipe)},
    };
    if (atomic->request && find_properties(atomic))
        return &atomic->base;
    atomic_destroy(&atomic->base);
    return NULL;
}
