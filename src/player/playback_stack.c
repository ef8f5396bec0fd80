#include "player/playback_stack.h"

#include <string.h>

bool playback_stack_contains(const struct playback_stack *stack, const struct playback *playback)
{
    for (int i = 0; i < stack->count; i++)
        if (stack->items[i] == playback)
            return true;
    return false;
}

struct playback *playback_stack_take_oldest(struct playback_stack *stack)
{
    struct playback *oldest = stack->items[0];
    memmove(stack->items, stack->items + 1, --stack->count * sizeof stack->items[0]);
    return oldest;
}

/* The clock time that the newest playback has reached, among those that have started. */
static flicks present_time(const struct playback_stack *stack)
{
    for (int i = stack->count; i-- > 0;)
        if (playback_has_started(stack->items[i]))
            return playback_clock_time(stack->items[i]);
    return 0;
}

static const struct transition *transition_of(const struct playback *playback)
{
    return &playback_scene(playback)->settings.transition;
}

static flicks transition_end(const struct playback *playback)
{
    return add_saturated(playback_start_time(playback), transition_of(playback)->time);
}

int playback_stack_shown_count(const struct playback_stack *stack)
{
    int oldest = stack->count - 1;
    while (oldest > 0 && present_time(stack) < transition_end(stack->items[oldest]))
        oldest--;
    return stack->count - oldest;
}

flicks playback_stack_next_end(const struct playback_stack *stack)
{
    flicks end = NEVER;
    for (int i = 1; i < stack->count; i++)
        end = min64(end, transition_end(stack->items[i]));
    return end;
}

bool playback_stack_advance_outgoing(const struct playback_stack *stack)
{
    const struct playback *top = playback_stack_top(stack);
    bool has_arrived = true;
    for (int i = 0; i < stack->count - 1 && playback_has_started(top); i++) {
        struct playback *playback = stack->items[i];
        if (!playback_has_started(playback)) /* it was replaced before its first frame */
            playback_start(playback, playback_start_time(top));
        has_arrived &= playback_advance(playback, playback_clock_time(top));
        for (struct effect effect; world_next_effect(playback_world(playback), &effect);)
            continue;
    }
    return has_arrived;
}

bool playback_stack_dispatch_content(const struct playback_stack *stack)
{
    bool delivered = false;
    for (int i = 0; i < stack->count; i++)
        delivered |= content_loader_dispatch(playback_content(stack->items[i]));
    return delivered;
}

int64_t playback_stack_prepare_frame(const struct playback_stack *stack, int64_t deadline_ns)
{
    int64_t dropped = 0;
    for (int i = stack->count; i-- > 0;)
        dropped += playback_prepare_frame(stack->items[i], deadline_ns);
    return dropped;
}

bool playback_stack_draw(const struct playback_stack *stack, struct draw_list lists[MAX_SCENES],
                         struct scene_frame scenes[MAX_SCENES])
{
    flicks now = present_time(stack);
    for (int i = 0; i < stack->count; i++) {
        const struct playback *playback = stack->items[i];
        const struct transition *transition = transition_of(playback);
        struct draw_list *list = &lists[stack->count - 1 - i];
        if (!world_draw(playback_world(playback), list))
            return false;
        flicks passed = playback_has_started(playback) ? now - playback_start_time(playback) : 0;
        scenes[i] =
            (struct scene_frame){list, transition->kind, transition_progress(transition, passed)};
    }
    return true;
}
