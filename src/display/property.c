#include "display/property.h"

#include <string.h>
#include <xf86drm.h>

#include "base/array.h"

void find_properties(int fd, uint32_t object, uint32_t type, const char *const *names, size_t count,
                     struct found_property *found)
{
    memset(found, 0, count * sizeof *found);
    size_t missing = count;
    drmModeObjectProperties *list = drmModeObjectGetProperties(fd, object, type);
    for (uint32_t i = 0; list && i < list->count_props && missing > 0; i++) {
        drmModePropertyRes *property = drmModeGetProperty(fd, list->props[i]);
        for (size_t k = 0; property && k < count; k++) {
            if (names[k] && strcmp(property->name, names[k]) == 0) {
                found[k] = (struct found_property){list->props[i], list->prop_values[i]};
                missing--;
            }
        }
        drmModeFreeProperty(property);
    }
    drmModeFreeObjectProperties(list);
}

struct found_property find_property(int fd, uint32_t object, uint32_t type, const char *name)
{
    struct found_property found;
    find_properties(fd, object, type, &name, 1, &found);
    return found;
}

static bool can_be_primary(const struct kms_pipe *pipe, const drmModePlane *plane)
{
    return plane->possible_crtcs >> pipe->crtc_index & 1 &&
           find_property(pipe->fd, plane->plane_id, DRM_MODE_OBJECT_PLANE, "type").value ==
               DRM_PLANE_TYPE_PRIMARY;
}

static bool is_unused(const drmModePlane *plane, const struct pipe_list *others)
{
    for (int i = 0; i < others->count; i++) {
        if (others->items[i].primary == plane->plane_id)
            return false;
    }
    return !plane->crtc_id;
}

uint32_t find_primary_plane(const struct kms_pipe *pipe, const struct pipe_list *others)
{
    uint32_t found = 0;
    drmSetClientCap(pipe->fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
    drmModePlaneRes *planes = drmModeGetPlaneResources(pipe->fd);
    for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
        drmModePlane *plane = drmModeGetPlane(pipe->fd, planes->planes[i]);
        if (plane && (plane->crtc_id == pipe->crtc || (!found && is_unused(plane, others))) &&
            can_be_primary(pipe, plane))
            found = plane->plane_id;
        drmModeFreePlane(plane);
    }
    drmModeFreePlaneResources(planes);
    return found;
}

bool kms_pipe_supports_format(const struct kms_pipe *pipe, uint32_t fourcc)
{
    drmModePlane *plane = pipe->primary ? drmModeGetPlane(pipe->fd, pipe->primary) : NULL;
    bool supported = !plane;
    for (uint32_t i = 0; plane && i < plane->count_formats; i++)
        supported |= plane->formats[i] == fourcc;
    drmModeFreePlane(plane);
    return supported;
}

static uint64_t connector_value(const struct kms_pipe *pipe, const char *name)
{
    return find_property(pipe->fd, pipe->connector, DRM_MODE_OBJECT_CONNECTOR, name).value;
}

int kms_pipe_rotation(const struct kms_pipe *pipe)
{
    /* The kernel names the side of the panel that is at the top of the casing: its top, bottom,
     * left or right. The top of the picture has to go to that side. */
    static const int degrees[] = {0, 180, 270, 90};
    const uint64_t side = connector_value(pipe, "panel orientation");
    return side < COUNT_OF(degrees) ? degrees[side] : 0;
}

bool kms_pipe_has_margins(const struct kms_pipe *pipe)
{
    return connector_value(pipe, "left margin") || connector_value(pipe, "right margin") ||
           connector_value(pipe, "top margin") || connector_value(pipe, "bottom margin");
}

bool kms_pipe_link_is_bad(const struct kms_pipe *pipe)
{
    return connector_value(pipe, "link-status") == DRM_MODE_LINK_STATUS_BAD;
}
