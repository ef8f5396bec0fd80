#include "display/scanout.h"

static bool is_whole(struct rect rect, struct size size)
{
    return rect.x == 0 && rect.y == 0 && size_equal(rect_size(rect), size);
}

static bool lies_within(struct rect rect, struct size size)
{
    return !rect_is_empty(rect) && rect.x >= 0 && rect.y >= 0 &&
           rect.width <= size.width - rect.x && rect.height <= size.height - rect.y;
}

struct scanout scanout_plain(uint32_t framebuffer, struct size screen)
{
    return (struct scanout){{{.framebuffer = framebuffer,
                              .source = rect_of_size(screen),
                              .destination = rect_of_size(screen)}}};
}

bool scanout_plane_fills(const struct scanout_plane *plane, struct size screen)
{
    return is_whole(plane->source, screen) && is_whole(plane->destination, screen) &&
           plane->transparency == 0 && !plane->is_upside_down && !plane->is_yuv;
}

static struct scanout_plane plane_of(const struct plane_state *state, uint32_t framebuffer)
{
    return (struct scanout_plane){.framebuffer = framebuffer,
                                  .source = state->source,
                                  .destination = state->destination,
                                  .transparency = state->transparency,
                                  .is_upside_down = state->is_upside_down,
                                  .colors = state->colors};
}

static struct scanout_plane plane_of_screen_buffer(const struct plane_state *state,
                                                   uint32_t framebuffer, struct size screen)
{
    struct scanout_plane plane = plane_of(state, framebuffer);
    if (rect_is_empty(plane.source))
        plane.source = rect_of_size(screen);
    if (rect_is_empty(plane.destination))
        plane.destination = rect_of_size(screen);
    return plane;
}

static bool can_show(const struct plane_info *info, const struct scanout_plane *plane,
                     struct size buffer, struct size screen)
{
    return lies_within(plane->source, buffer) && lies_within(plane->destination, screen) &&
           (plane->transparency == 0 || info->has_alpha) &&
           (!plane->is_upside_down || info->can_turn_upside_down);
}

bool scanout_init(struct scanout *scanout, const struct plane_layout *layout,
                  const struct plane_set *planes, const struct dumb_buffer *screen_buffer,
                  const struct plane_buffers *buffers)
{
    const struct size screen = screen_buffer->surface.size;
    *scanout = scanout_plain(screen_buffer->framebuffer, screen);
    if (planes->count == 0)
        return layout_is_plain(layout, screen);
    if (!layout->planes[0].buffer) {
        scanout->planes[0] =
            plane_of_screen_buffer(&layout->planes[0], screen_buffer->framebuffer, screen);
        if (!can_show(&planes->items[0], &scanout->planes[0], screen, screen))
            return false;
    }
    for (int i = 0; i < MAX_PLANES; i++) {
        const struct plane_state *state = &layout->planes[i];
        if (!state->buffer)
            continue;
        const struct plane_buffer *buffer = plane_buffers_find(buffers, state->buffer);
        if (i >= planes->count || !buffer || !planes->items[i].formats[buffer->format])
            return false;
        scanout->planes[i] = plane_of(state, buffer->dumb.framebuffer);
        scanout->planes[i].is_yuv = plane_format_is_yuv(buffer->format);
        if (!can_show(&planes->items[i], &scanout->planes[i], buffer->dumb.surface.size, screen))
            return false;
    }
    return true;
}

bool layout_is_plain(const struct plane_layout *layout, struct size screen)
{
    for (int i = 0; i < MAX_PLANES; i++) {
        if (layout->planes[i].buffer)
            return false;
    }
    const struct scanout_plane primary = plane_of_screen_buffer(&layout->planes[0], 0, screen);
    return scanout_plane_fills(&primary, screen);
}
