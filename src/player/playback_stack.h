/*
 * The playbacks that are on screen. The top one is the scene that is playing. Those under it are
 * outgoing: they play on, with no input and no effects, until a transition has covered them.
 */
#pragma once

#include "player/playback.h"
#include "render/renderer.h"

/* Each playback but the first comes in over those before it, by its scene's transition. */
struct playback_stack {
    struct playback *items[MAX_SCENES];
    int count;
};

static inline struct playback *playback_stack_top(const struct playback_stack *stack)
{
    return stack->items[stack->count - 1];
}

bool playback_stack_contains(const struct playback_stack *stack, const struct playback *playback);

/* Removes the oldest playback, and returns it. */
struct playback *playback_stack_take_oldest(struct playback_stack *stack);

/* How many playbacks, counted from the top, are not yet covered. */
int playback_stack_shown_count(const struct playback_stack *stack);

/* The clock time at which a transition next ends, or NEVER. */
flicks playback_stack_next_end(const struct playback_stack *stack);

/*
 * Moves the outgoing playbacks to the time of the top one, and drops their effects. Returns false
 * if it stopped early, as world_advance() does; then call it again.
 */
bool playback_stack_advance_outgoing(const struct playback_stack *stack);

/* As content_loader_dispatch() and playback_prepare_frame(), for each playback. */
bool playback_stack_dispatch_content(const struct playback_stack *stack);
int64_t playback_stack_prepare_frame(const struct playback_stack *stack, int64_t deadline_ns);

/*
 * Draws each world into a list, the top one into the first, and describes it for the renderer.
 * False if memory ran out.
 */
bool playback_stack_draw(const struct playback_stack *stack, struct draw_list lists[MAX_SCENES],
                         struct scene_frame scenes[MAX_SCENES]);
