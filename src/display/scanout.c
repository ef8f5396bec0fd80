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
    return (struct scanout){{{framebuffer, rect_of_size(screen), rect_of_size(screen), 0}}};
}

bool scanout_plane_fills(const struct scanout_plane *plane, struct size screen)
{
    return is_whole(plane->source, screen) && is_whole(plane->destination, screen) &&
           plane->transparency == 0;
}

static struct scanout_plane plane_of_screen_buffer(const struct plane_state *state,
                                                   uint32_t framebuffer, struct size screen)
{
    const struct rect whole = rect_of_size(screen);
    return (struct scanout_plane){framebuffer, rect_is_empty(state->source) ? whole : state->source,
                                  rect_is_empty(state->destination) ? whole : state->destination,
                                  state->transparency};
}

static bool can_show(const struct plane_info *info, const struct scanout_plane *plane,
                     struct size buffer, struct size screen)
{
    return lies_within(plane->source, buffer) && lies_within(plane->destination, screen) &&
           (plane->transparency == 0 || info->has_alpha);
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
        scanout->planes[i] = (struct scanout_plane){buffer->dumb.framebuffer, state->source,
                                                    state->destination, state->transparency};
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
