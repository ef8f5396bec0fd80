#include "player/planes/screen.h"

#include "render/placement.h"
#include "render/rotation.h"

/*
 * What all planes together may read. Up to the Raspberry Pi 3 the driver refuses more than 1.5 GiB
 * a second. Later boards refuse nothing, and show a broken picture when their memory falls behind.
 */
#define MAX_READ_BYTES_PER_SECOND (INT64_C(1280) << 20)

/* Takes the overlays from the bottom up, as long as they can blend. */
static void add_overlays(struct plane_screen *screen, const struct plane_set *planes, int max_count)
{
    screen->has_alpha = screen->can_turn_upside_down = true;
    for (int format = 0; format < PLANE_FORMAT_COUNT; format++)
        screen->formats[format] = true;
    for (int i = 1; i < max_count && planes->items[i].formats[PLANE_ARGB8888]; i++) {
        screen->overlay_count++;
        screen->has_alpha &= planes->items[i].has_alpha;
        screen->can_turn_upside_down &= planes->items[i].can_turn_upside_down;
        for (int format = 0; format < PLANE_FORMAT_COUNT; format++)
            screen->formats[format] &= planes->items[i].formats[format];
    }
}

static enum plane_obstacle find_obstacle(const struct plane_screen *screen,
                                         const struct plane_set *planes, enum plane_mode mode)
{
    if (mode == PLANES_OFF)
        return OBSTACLE_PLANES_OFF;
    if (planes->count < 2 || !planes->items[1].formats[PLANE_ARGB8888])
        return OBSTACLE_NO_OVERLAYS;
    return screen->is_scaled && !screen->may_scale ? OBSTACLE_SCALED_SCENE : OBSTACLE_NONE;
}

struct plane_screen plane_screen_of(const struct display_info *info,
                                    const struct renderer_config *rendering, enum plane_mode mode)
{
    const struct plane_set *planes = &info->planes;
    struct plane_screen screen = {
        .rendering = *rendering,
        .size = size_rotated(rendering->output, rendering->rotation),
        .max_size = size_rotated(planes->max_size, rendering->rotation),
        .may_scale = mode == PLANES_ALL && planes->count > 0,
        .max_read_bytes =
            mul_div_floor(MAX_READ_BYTES_PER_SECOND, info->period_s.num, info->period_s.den),
    };
    const struct placement placement = placement_of(rendering);
    screen.place = placement.scene;
    screen.shown = placement_shown(&placement);
    screen.is_scaled = !size_equal(rect_size(screen.place), rendering->scene);
    /* Hardware always smooths what it scales. */
    if (screen.is_scaled && rendering->filter == FILTER_NEAREST)
        screen.may_scale = false;
    screen.obstacle = find_obstacle(&screen, planes, mode);
    if (!screen.obstacle)
        add_overlays(&screen, planes,
                     mode == PLANES_ALL ? planes->count : min64(planes->count, AUTO_PLANES));
    return screen;
}

struct renderer_config plane_screen_rendering(const struct plane_screen *screen, struct size scene,
                                              struct rect part)
{
    const struct renderer_config *own = &screen->rendering;
    return (struct renderer_config){
        .scene = scene,
        .output = size_rotated(rect_size(part), own->rotation),
        .rotation = own->rotation,
        .threads = own->threads,
        .cpu = own->cpu,
        .part = part,
    };
}

struct rect plane_screen_place(const struct plane_screen *screen, struct rect in_scene)
{
    return rect_stretched(in_scene, rect_of_size(screen->rendering.scene), screen->place);
}

struct plane_state plane_screen_state(const struct plane_screen *screen, struct size picture,
                                      struct rect source, struct rect destination)
{
    int degrees = screen->rendering.rotation;
    return (struct plane_state){.source = rect_rotated(source, picture, degrees),
                                .destination = rect_rotated(destination, screen->size, degrees)};
}

/* A plane that shrinks its picture must read several rows in the time of one. */
int64_t plane_read_bytes(const struct plane_state *state, enum plane_format format)
{
    int64_t rows_per_row = mul_div_ceil(state->source.height, 1, state->destination.height);
    return plane_picture_bytes(rect_size(state->source), format) * rows_per_row;
}

int64_t plane_picture_bytes(struct size size, enum plane_format format)
{
    if (plane_format_is_yuv(format))
        return size_area(size) * 3 / 2;
    return size_area(size) * (format == PLANE_RGB565 ? 2 : 4);
}

static int stretched(int length, int from, int to)
{
    const int64_t limit = 1 << 28; /* so that sums of a few coordinates fit in an int */
    return clamp64(floor_div(2 * (int64_t)length * to + from, 2 * (int64_t)from), -limit, limit);
}

struct rect rect_stretched(struct rect part, struct rect from, struct rect to)
{
    if (rect_is_empty(part))
        return (struct rect){0};
    if (size_equal(rect_size(from), rect_size(to)))
        return rect_moved(part, to.x - from.x, to.y - from.y);
    return (struct rect){
        to.x + stretched(part.x - from.x, from.width, to.width),
        to.y + stretched(part.y - from.y, from.height, to.height),
        max64(stretched(part.width, from.width, to.width), 1),
        max64(stretched(part.height, from.height, to.height), 1),
    };
}
