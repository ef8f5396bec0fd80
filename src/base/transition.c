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
    int done = fixed_round(progress * length);
    if (done == 0)
        return (struct transition_layout){.outgoing = all, .opacity = 0xff};
    if (done == length)
        return (struct transition_layout){.incoming = all, .opacity = 0xff};
    if (kind == TRANSITION_FADE)
        return (struct transition_layout){all, all, done};
    return (struct transition_layout){moved_part(whole, movement, done),
                                      moved_part(whole, movement, done - length), 0xff};
}
