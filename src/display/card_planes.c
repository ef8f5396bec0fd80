#include "display/card_planes.h"

#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "display/dumb_buffer.h"
#include "display/property.h"

static bool find_enum_value(int fd, uint32_t property_id, const char *name, uint64_t *value)
{
    bool found = false;
    drmModePropertyRes *property = property_id ? drmModeGetProperty(fd, property_id) : NULL;
    for (int i = 0; property && i < property->count_enums && !found; i++) {
        found = strcmp(property->enums[i].name, name) == 0;
        if (found)
            *value = property->enums[i].value;
    }
    drmModeFreeProperty(property);
    return found;
}

/* False if the plane lacks one of the values. */
static bool find_color_values(int fd, struct found_property encoding, struct found_property range,
                              struct color_values *values)
{
    *values = (struct color_values){.found_encoding = encoding.value, .found_range = range.value};
    return find_enum_value(fd, encoding.id, "ITU-R BT.601 YCbCr",
                           &values->encodings[VIDEO_BT601]) &&
           find_enum_value(fd, encoding.id, "ITU-R BT.709 YCbCr",
                           &values->encodings[VIDEO_BT709]) &&
           find_enum_value(fd, range.id, "YCbCr limited range", &values->limited_range) &&
           find_enum_value(fd, range.id, "YCbCr full range", &values->full_range);
}

static struct card_plane describe(int fd, const drmModePlane *source)
{
    enum {
        TYPE,
        ALPHA,
        ZPOS,
        BLEND,
        ROTATION,
        ENCODING,
        RANGE
    };
    static const char *const names[] = {
        "type", "alpha", "zpos", "pixel blend mode", "rotation", "COLOR_ENCODING", "COLOR_RANGE"};
    struct found_property found[COUNT_OF(names)];
    find_properties(fd, source->plane_id, DRM_MODE_OBJECT_PLANE, names, COUNT_OF(names), found);
    uint64_t bit;
    struct card_plane plane = {
        .info = {.id = source->plane_id,
                 .has_alpha = found[ALPHA].id != 0,
                 .can_turn_upside_down =
                     find_enum_value(fd, found[ROTATION].id, "rotate-180", &bit),
                 .is_shared = __builtin_popcount(source->possible_crtcs) > 1},
        .type = (int)found[TYPE].value,
        .possible_crtcs = source->possible_crtcs,
        .crtc = source->crtc_id,
        .has_zpos = found[ZPOS].id != 0,
        .zpos = (uint32_t)found[ZPOS].value,
    };
    for (uint32_t i = 0; i < source->count_formats; i++) {
        for (int format = 0; format < PLANE_FORMAT_COUNT; format++)
            plane.info.formats[format] |= source->formats[i] == fourcc_of(format);
    }
    /* A plane without the property takes its pixels as premultiplied. */
    if (found[BLEND].id &&
        !find_enum_value(fd, found[BLEND].id, "Pre-multiplied", &plane.premultiplied))
        plane.info.formats[PLANE_ARGB8888] = false;
    if (!find_color_values(fd, found[ENCODING], found[RANGE], &plane.colors))
        plane.info.formats[PLANE_YUV420] = plane.info.formats[PLANE_NV12] = false;
    return plane;
}

bool card_planes_read(int fd, card_plane_list *list)
{
    drmSetClientCap(fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
    drmModePlaneRes *planes = drmModeGetPlaneResources(fd);
    bool ok = true;
    for (uint32_t i = 0; ok && planes && i < planes->count_planes; i++) {
        drmModePlane *plane = drmModeGetPlane(fd, planes->planes[i]);
        ok = !plane || array_push(list, describe(fd, plane));
        drmModeFreePlane(plane);
    }
    drmModeFreePlaneResources(planes);
    return ok;
}

/* The kernel stacks planes by zpos, and then by id. Without zpos, overlays are above the primary.
 */
static uint64_t height_of(const struct card_plane *plane)
{
    const uint64_t level = plane->has_zpos ? plane->zpos : plane->type != DRM_PLANE_TYPE_PRIMARY;
    return level << 32 | plane->info.id;
}

static int compare_heights(const void *a, const void *b)
{
    return (height_of(a) > height_of(b)) - (height_of(a) < height_of(b));
}

/* The kernel does not move a plane straight from one CRTC to another. */
static bool is_usable_overlay(const struct card_plane *plane, const struct kms_pipe *pipe)
{
    return plane->type == DRM_PLANE_TYPE_OVERLAY && plane->possible_crtcs >> pipe->crtc_index & 1 &&
           (plane->crtc ? plane->crtc == pipe->crtc : pipe->has_overlays) &&
           memchr(plane->info.formats, true, sizeof plane->info.formats);
}

void card_planes_choose(card_plane_list *list, const struct kms_pipe *pipe)
{
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, compare_heights);
    size_t kept = 0;
    for (size_t i = 0; i < list->count && kept < MAX_PLANES; i++) {
        const struct card_plane plane = list->items[i];
        if (kept == 0 ? plane.info.id == pipe->primary : is_usable_overlay(&plane, pipe))
            list->items[kept++] = plane;
    }
    list->count = kept;
}
