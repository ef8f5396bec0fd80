#include <errno.h>
#include <stdlib.h>
#include <xf86drm.h>

#include "display/card_planes.h"
#include "display/commit.h"
#include "display/property.h"

/* In each list, a driver may lack the properties from the one named OPTIONAL on. */
enum {
    CONNECTOR_CRTC,
    CONNECTOR_LINK,
    CONNECTOR_OPTIONAL = CONNECTOR_LINK
};
enum {
    CRTC_MODE,
    CRTC_ACTIVE,
    CRTC_OPTIONAL
};
enum {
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
    PLANE_ALPHA,
    PLANE_BLEND,
    PLANE_ENCODING,
    PLANE_RANGE,
    MAX_PROPERTIES,
    PLANE_OPTIONAL = PLANE_ROTATION,
};

struct object_kind {
    uint32_t type;
    int required;
    const char *names[MAX_PROPERTIES];
};

static const struct object_kind connector_kind = {
    DRM_MODE_OBJECT_CONNECTOR,
    CONNECTOR_OPTIONAL,
    {[CONNECTOR_CRTC] = "CRTC_ID", [CONNECTOR_LINK] = "link-status"},
};

static const struct object_kind crtc_kind = {
    DRM_MODE_OBJECT_CRTC,
    CRTC_OPTIONAL,
    {[CRTC_MODE] = "MODE_ID", [CRTC_ACTIVE] = "ACTIVE"},
};

static const struct object_kind plane_kind = {
    DRM_MODE_OBJECT_PLANE,
    PLANE_OPTIONAL,
    {
        [PLANE_FRAMEBUFFER] = "FB_ID",
        [PLANE_CRTC] = "CRTC_ID",
        [PLANE_SOURCE_X] = "SRC_X",
        [PLANE_SOURCE_Y] = "SRC_Y",
        [PLANE_SOURCE_WIDTH] = "SRC_W",
        [PLANE_SOURCE_HEIGHT] = "SRC_H",
        [PLANE_X] = "CRTC_X",
        [PLANE_Y] = "CRTC_Y",
        [PLANE_WIDTH] = "CRTC_W",
        [PLANE_HEIGHT] = "CRTC_H",
        [PLANE_ROTATION] = "rotation",
        [PLANE_DAMAGE] = "FB_DAMAGE_CLIPS",
        [PLANE_ALPHA] = "alpha",
        [PLANE_BLEND] = "pixel blend mode",
        [PLANE_ENCODING] = "COLOR_ENCODING",
        [PLANE_RANGE] = "COLOR_RANGE",
    },
};

#define OPAQUE_ALPHA 0xffff

struct object {
    uint32_t id;
    uint32_t property_ids[MAX_PROPERTIES]; /* 0 for those that the driver lacks */
};

struct plane {
    struct object object;
    uint64_t premultiplied; /* the value for PLANE_BLEND */
    struct color_values colors;
};

struct atomic_committer {
    struct committer base;
    const struct kms_pipe *pipe;
    struct object connector, crtc;
    struct plane planes[MAX_PLANES];
    int plane_count;
    uint32_t altered; /* a bit for each plane that the last commit left unlike a plain scanout's */

    drmModeAtomicReq *request; /* reused for every commit */
    bool is_incomplete;        /* memory ran out while the request was filled */
};

static struct atomic_committer *atomic_of(struct committer *committer)
{
    return (struct atomic_committer *)committer;
}

static struct size screen_size(const struct atomic_committer *atomic)
{
    return (struct size){atomic->pipe->timing.hdisplay, atomic->pipe->timing.vdisplay};
}

static void begin_request(struct atomic_committer *atomic)
{
    drmModeAtomicSetCursor(atomic->request, 0);
    atomic->is_incomplete = false;
}

static void set(struct atomic_committer *atomic, const struct object *object, int property,
                uint64_t value)
{
    const uint32_t id = object->property_ids[property];
    if (id && drmModeAtomicAddProperty(atomic->request, object->id, id, value) < 0)
        atomic->is_incomplete = true;
}

static void set_colors(struct atomic_committer *atomic, const struct plane *plane,
                       const struct scanout_plane *state)
{
    const struct color_values *values = &plane->colors;
    uint64_t encoding = values->found_encoding, range = values->found_range;
    if (state->is_yuv) {
        encoding = values->encodings[state->colors.matrix];
        range = state->colors.is_full_range ? values->full_range : values->limited_range;
    }
    set(atomic, &plane->object, PLANE_ENCODING, encoding);
    set(atomic, &plane->object, PLANE_RANGE, range);
}

static void set_plane(struct atomic_committer *atomic, const struct plane *plane,
                      const struct scanout_plane *state)
{
    const struct object *object = &plane->object;
    set(atomic, object, PLANE_FRAMEBUFFER, state->framebuffer);
    set(atomic, object, PLANE_CRTC, state->framebuffer ? atomic->pipe->crtc : 0);
    /* A plane that is off gets its usual look again, for the next program that uses it. */
    set(atomic, object, PLANE_ALPHA, OPAQUE_ALPHA - state->transparency * (OPAQUE_ALPHA / 255));
    set(atomic, object, PLANE_ROTATION,
        state->is_upside_down ? DRM_MODE_ROTATE_180 : DRM_MODE_ROTATE_0);
    set_colors(atomic, plane, state);
    if (!state->framebuffer)
        return;
    set(atomic, object, PLANE_SOURCE_X, (uint64_t)state->source.x << 16);
    set(atomic, object, PLANE_SOURCE_Y, (uint64_t)state->source.y << 16);
    set(atomic, object, PLANE_SOURCE_WIDTH, (uint64_t)state->source.width << 16);
    set(atomic, object, PLANE_SOURCE_HEIGHT, (uint64_t)state->source.height << 16);
    set(atomic, object, PLANE_X, state->destination.x);
    set(atomic, object, PLANE_Y, state->destination.y);
    set(atomic, object, PLANE_WIDTH, state->destination.width);
    set(atomic, object, PLANE_HEIGHT, state->destination.height);
    set(atomic, object, PLANE_BLEND, plane->premultiplied);
}

static uint32_t altered_by(const struct atomic_committer *atomic, const struct scanout *scanout)
{
    uint32_t altered = !scanout_plane_fills(&scanout->planes[0], screen_size(atomic));
    for (int i = 1; i < atomic->plane_count && i < MAX_PLANES; i++)
        altered |= (uint32_t)(scanout->planes[i].framebuffer != 0) << i;
    return altered;
}

/* Sets only what may differ from the last commit. Between plain scanouts that is one property. */
static void set_changed_planes(struct atomic_committer *atomic, const struct scanout *scanout)
{
    const uint32_t changed = atomic->altered | altered_by(atomic, scanout);
    for (int i = 0; i < atomic->plane_count; i++) {
        if (changed >> i & 1)
            set_plane(atomic, &atomic->planes[i], &scanout->planes[i]);
        else if (i == 0)
            set(atomic, &atomic->planes[0].object, PLANE_FRAMEBUFFER,
                scanout->planes[0].framebuffer);
    }
}

static int commit(struct atomic_committer *atomic, const struct scanout *scanout, uint32_t flags,
                  void *user_data)
{
    if (atomic->is_incomplete)
        return -ENOMEM;
    int result = drmModeAtomicCommit(atomic->pipe->fd, atomic->request, flags, user_data);
    if (result == 0 && !(flags & DRM_MODE_ATOMIC_TEST_ONLY))
        atomic->altered = altered_by(atomic, scanout);
    return result;
}

/* Sets every plane, which also switches off overlays that another program has left on. */
static int commit_mode(struct atomic_committer *atomic, const struct scanout *scanout,
                       uint32_t flags)
{
    const struct kms_pipe *pipe = atomic->pipe;
    uint32_t mode;
    int result = drmModeCreatePropertyBlob(pipe->fd, &pipe->timing, sizeof pipe->timing, &mode);
    if (result < 0)
        return result;
    begin_request(atomic);
    set(atomic, &atomic->connector, CONNECTOR_CRTC, pipe->crtc);
    set(atomic, &atomic->connector, CONNECTOR_LINK, DRM_MODE_LINK_STATUS_GOOD);
    set(atomic, &atomic->crtc, CRTC_MODE, mode);
    set(atomic, &atomic->crtc, CRTC_ACTIVE, 1);
    for (int i = 0; i < atomic->plane_count; i++)
        set_plane(atomic, &atomic->planes[i], &scanout->planes[i]);
    result = commit(atomic, scanout, flags | DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
    drmModeDestroyPropertyBlob(pipe->fd, mode);
    return result;
}

static int atomic_modeset(struct committer *committer, const struct scanout *scanout)
{
    struct atomic_committer *atomic = atomic_of(committer);
    int result = commit_mode(atomic, scanout, 0);
    /* The overlays that were left on are off now, and another pipe may take them. */
    if (result == 0 && !atomic->pipe->has_overlays)
        atomic->plane_count = 1;
    return result;
}

/* Returns 0 if there is no blob, which the kernel reads as "everything changed". */
static uint32_t create_damage_blob(const struct atomic_committer *atomic,
                                   const struct damage *damage)
{
    if (!damage || !atomic->planes[0].object.property_ids[PLANE_DAMAGE])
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

static int atomic_flip(struct committer *committer, const struct scanout *scanout,
                       const struct damage *damage, void *user_data)
{
    struct atomic_committer *atomic = atomic_of(committer);
    uint32_t clips = create_damage_blob(atomic, damage);
    begin_request(atomic);
    set_changed_planes(atomic, scanout);
    set(atomic, &atomic->planes[0].object, PLANE_DAMAGE, clips);
    int result =
        commit(atomic, scanout, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, user_data);
    if (clips) /* the commit keeps a reference of its own */
        drmModeDestroyPropertyBlob(atomic->pipe->fd, clips);
    return result;
}

static int atomic_test(struct committer *committer, const struct scanout *scanout, bool as_modeset)
{
    struct atomic_committer *atomic = atomic_of(committer);
    if (as_modeset)
        return commit_mode(atomic, scanout, DRM_MODE_ATOMIC_TEST_ONLY);
    begin_request(atomic);
    set_changed_planes(atomic, scanout);
    return commit(atomic, scanout, DRM_MODE_ATOMIC_TEST_ONLY, NULL);
}

static int atomic_reset_planes(struct committer *committer, uint32_t framebuffer, bool visible)
{
    struct atomic_committer *atomic = atomic_of(committer);
    if (!atomic->altered)
        return 0;
    const struct scanout plain = scanout_plain(framebuffer, screen_size(atomic));
    begin_request(atomic);
    set(atomic, &atomic->crtc, CRTC_ACTIVE, visible);
    set_changed_planes(atomic, &plain);
    return commit(atomic, &plain, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
}

static void atomic_destroy(struct committer *committer)
{
    struct atomic_committer *atomic = atomic_of(committer);
    drmModeAtomicFree(atomic->request);
    free(atomic);
}

/* Returns false if a required property is missing. */
static bool object_init(struct object *object, int fd, uint32_t id, const struct object_kind *kind)
{
    struct found_property found[MAX_PROPERTIES];
    find_properties(fd, id, kind->type, kind->names, MAX_PROPERTIES, found);
    object->id = id;
    for (int i = 0; i < MAX_PROPERTIES; i++) {
        if (!found[i].id && i < kind->required)
            return false;
        object->property_ids[i] = found[i].id;
    }
    return true;
}

/* Takes the planes up to the first that lacks a property. Returns false if that is the primary. */
static bool find_planes(struct atomic_committer *atomic)
{
    const struct kms_pipe *pipe = atomic->pipe;
    card_plane_list list = {0};
    if (card_planes_read(pipe->fd, &list)) {
        card_planes_choose(&list, pipe);
        for (size_t i = 0; i < list.count; i++) {
            const struct card_plane *found = &list.items[i];
            if (!object_init(&atomic->planes[i].object, pipe->fd, found->info.id, &plane_kind))
                break;
            atomic->planes[i].premultiplied = found->premultiplied;
            atomic->planes[i].colors = found->colors;
            atomic->base.planes.items[atomic->plane_count++] = found->info;
        }
    }
    free(list.items);
    return atomic->plane_count > 0;
}

/* A primary plane alone is not offered. Nor is any on a screen with margins: vc4 then scales each
 * plane by itself and rounds its place, so an overlay would shake against the picture below. */
static void offer_planes(struct atomic_committer *atomic)
{
    struct plane_set *planes = &atomic->base.planes;
    drmModeRes *card = drmModeGetResources(atomic->pipe->fd);
    if (card && atomic->pipe->has_overlays && atomic->plane_count > 1 &&
        !kms_pipe_has_margins(atomic->pipe)) {
        planes->count = atomic->plane_count;
        planes->min_size = (struct size){clamp64(card->min_width, 1, MAX_SIDE),
                                         clamp64(card->min_height, 1, MAX_SIDE)};
        planes->max_size =
            (struct size){min64(card->max_width, MAX_SIDE), min64(card->max_height, MAX_SIDE)};
    }
    drmModeFreeResources(card);
}

struct committer *atomic_committer_create(struct kms_pipe *pipe)
{
    if (drmSetClientCap(pipe->fd, DRM_CLIENT_CAP_ATOMIC, 1) != 0)
        return NULL;
    struct atomic_committer *atomic = malloc(sizeof *atomic);
    if (!atomic)
        return NULL;
    *atomic = (struct atomic_committer){
        .base = {.modeset = atomic_modeset,
                 .flip = atomic_flip,
                 .destroy = atomic_destroy,
                 .test = atomic_test,
                 .reset_planes = atomic_reset_planes},
        .pipe = pipe,
        .request = drmModeAtomicAlloc(),
    };
    if (!atomic->request ||
        !object_init(&atomic->connector, pipe->fd, pipe->connector, &connector_kind) ||
        !object_init(&atomic->crtc, pipe->fd, pipe->crtc, &crtc_kind) || !find_planes(atomic)) {
        atomic_destroy(&atomic->base);
        return NULL;
    }
    offer_planes(atomic);
    return &atomic->base;
}
