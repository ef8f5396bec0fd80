#include "cli/probe_planes.h"

#include <stdio.h>
#include <string.h>

#include "cli/json_file.h"

static const char *const format_names[PLANE_FORMAT_COUNT] = {
    [PLANE_XRGB8888] = "xrgb8888", [PLANE_RGB565] = "rgb565", [PLANE_ARGB8888] = "argb8888",
    [PLANE_YUV420] = "yuv420",     [PLANE_NV12] = "nv12",
};

static const char *type_name(const struct card_plane *plane)
{
    if (plane->type == DRM_PLANE_TYPE_PRIMARY)
        return "primary";
    return plane->type == DRM_PLANE_TYPE_CURSOR ? "cursor" : "overlay";
}

static bool are_alike(const struct card_plane *a, const struct card_plane *b)
{
    return a->type == b->type && a->has_zpos == b->has_zpos &&
           a->info.has_alpha == b->info.has_alpha && a->info.is_shared == b->info.is_shared &&
           memcmp(a->info.formats, b->info.formats, sizeof a->info.formats) == 0;
}

/* Counts the planes before the index `end` that are like this one. */
static size_t count_alike(const card_plane_list *planes, size_t end, const struct card_plane *plane)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += are_alike(&planes->items[i], plane);
    return count;
}

static void print_kind(const struct card_plane *plane, size_t count, const struct log *out)
{
    char formats[64] = "";
    for (int i = 0, length = 0; i < PLANE_FORMAT_COUNT; i++) {
        if (plane->info.formats[i])
            length += snprintf(formats + length, sizeof formats - length, " %s", format_names[i]);
    }
    log_line(out, "    %zu %s plane%s %s%s%s%s", count, type_name(plane), count == 1 ? "" : "s",
             *formats ? formats : " other formats", plane->info.has_alpha ? ", alpha" : "",
             plane->has_zpos ? ", zpos" : "", plane->info.is_shared ? ", shared" : "");
}

void print_planes(const card_plane_list *planes, const struct log *out)
{
    for (size_t i = 0; i < planes->count; i++) {
        const struct card_plane *plane = &planes->items[i];
        if (count_alike(planes, i, plane) == 0)
            print_kind(plane, count_alike(planes, planes->count, plane), out);
    }
}

static json_t *json_plane(const struct card_plane *plane)
{
    json_t *formats = json_array();
    for (int i = 0; i < PLANE_FORMAT_COUNT; i++) {
        if (plane->info.formats[i])
            formats = json_append(formats, json_string(format_names[i]));
    }
    return json_pack("{sI ss so sb so sb}", "id", (json_int_t)plane->info.id, "type",
                     type_name(plane), "formats", formats, "alpha", plane->info.has_alpha, "zpos",
                     plane->has_zpos ? json_integer(plane->zpos) : json_null(), "shared",
                     plane->info.is_shared);
}

json_t *json_planes(const card_plane_list *planes)
{
    json_t *array = json_array();
    for (size_t i = 0; i < planes->count; i++)
        array = json_append(array, json_plane(&planes->items[i]));
    return array;
}
