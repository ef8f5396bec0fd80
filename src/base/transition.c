#include "base/transition.h"

static const struct movement {
    struct point direction;
    bool moves_pictures; /* or only the edge between them */
} movements[TRANSITION_KIND_COUNT] = {
    [TRANSITION_SLIDE_LEFT] = {{-1, 0}, true}, [TRANSITION_SLIDE_RIGHT] = {{1, 0}, true},
    [TRANSITION_SLIDE_UP] = {{0, -1}, true},   [TRANSITION_SLIDE_DOWN] = {{0, 1}, true},
    [TRANSITION_WIPE_LEFT] = {{-1, 0}, false}, [TRANSITION_WIPE_RIGHT] = {{1, 0}, false},
    [TRANSITION_WIPE_UP] = {{0, -1}, false},   [TRANSITION_WIPE_DOWN] = {{0, 1}, false},
};

/* The part whose area is what stays inside `whole` when that is moved by `distance`. */
static struct transition_part moved_part(struct rect whole, struct movement movement, int distance)
{
    struct point offset = {movement.direction.x * distance, movement.direction.y * distance};
    return (struct transition_part){rect_intersect(rect_moved(whole, offset.x, offset.y), whole),
                                    movement.moves_pictures ? offset : (struct point){0}};
}

struct transition_layout transition_lay_out(enum transition_kind kind, fixed progress,
                                            struct rect whole)
{
    const struct transition_part all = {.area = whole};
    const struct movement movement = movements[kind];
    int length =
        kind == TRANSITION_FADE ? 0xff : size_along(rect_size(whole), !movement.direction.x);
    int done = mul_div_round(progress, length, FIXED_ONE);
    if (done == 0)
        return (struct transition_layout){.outgoing = all, .opacity = 0xff};
    if (done == length)
        return (struct transition_layout){.incoming = all, .opacity = 0xff};
    if (kind == TRANSITION_FADE)
        return (struct transition_layout){all, all, done};
    return (struct transition_layout){moved_part(whole, movement, done),
                                      moved_part(whole, movement, done - length), 0xff};
}

/* Where an edge of an area is in `view`. An edge of the whole counts as the view's own. */
static int edge_in_view(int edge, int axis, struct rect whole, struct rect view)
{
    const int first = rect_from(view, axis), end = first + rect_along(view, axis);
    if (edge == rect_from(whole, axis))
        return first;
    return edge == rect_from(whole, axis) + rect_along(whole, axis) ? end
                                                                    : clamp64(edge, first, end);
}

static struct transition_part part_in_view(struct rect area, struct rect whole, struct rect view)
{
    if (rect_is_empty(area))
        return (struct transition_part){0};
    const int x = edge_in_view(area.x, 0, whole, view), y = edge_in_view(area.y, 1, whole, view);
    return (struct transition_part){
        .area = {x, y, edge_in_view(area.x + area.width, 0, whole, view) - x,
                 edge_in_view(area.y + area.height, 1, whole, view) - y}};
}

struct transition_layout transition_areas_in(struct transition_layout layout, struct rect whole,
                                             struct rect view)
{
    return (struct transition_layout){part_in_view(layout.outgoing.area, whole, view),
                                      part_in_view(layout.incoming.area, whole, view),
                                      layout.opacity};
}
