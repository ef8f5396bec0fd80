#include "engine/animation.h"

/* A play is a row of steps: one for each frame, and for a ping-pong more for the way back. */
static int64_t step_count(const struct animation *animation)
{
    if (!(animation->direction & DIRECTION_PINGPONG) || animation->count == 1)
        return animation->count;
    return 2 * (int64_t)animation->count - (animation->loop == LOOP_ON ? 2 : 1);
}

static uint32_t frame_of_step(const struct animation *animation, int64_t step)
{
    int64_t last = animation->count - 1;
    int64_t along = step <= last ? step : 2 * last - step;
    return animation->direction & DIRECTION_REVERSE ? last - along : along;
}

/* The own times of the first `count` frames in playing order. */
static flicks first_frames(const struct animation *animation, int64_t count)
{
    const flicks *starts = animation->starts;
    if (animation->direction & DIRECTION_REVERSE)
        return starts[animation->count] - starts[animation->count - count];
    return starts[count] - starts[0];
}

/* The age at which a step begins. With one time for all, steps count on through later plays. */
static flicks step_start(const struct animation *animation, int64_t step)
{
    int64_t count = animation->count;
    if (animation->frame_time.num)
        return mul_div_floor(step, animation->frame_time.num, animation->frame_time.den);
    if (step <= count)
        return first_frames(animation, step);
    return first_frames(animation, count) + first_frames(animation, count - 1) -
           first_frames(animation, 2 * count - 1 - step);
}

flicks animation_length(const struct animation *animation)
{
    return step_start(animation, step_count(animation));
}

/* The last step that has begun by an age within the first play. */
static int64_t search_step(const struct animation *animation, flicks age)
{
    int64_t low = 0, high = step_count(animation) - 1;
    while (low < high) {
        int64_t middle = (low + high + 1) / 2;
        if (step_start(animation, middle) <= age)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

struct shown_frame animation_at(const struct animation *animation, flicks age)
{
    int64_t steps = step_count(animation);
    if (steps == 1 || (animation->loop != LOOP_ON && age >= step_start(animation, steps - 1)))
        return (struct shown_frame){animation->frames[frame_of_step(animation, steps - 1)], NEVER};

    flicks earlier_plays = 0;
    int64_t step;
    if (animation->frame_time.num) {
        /* An age is rounded down to a flick, so a step that begins within that flick has begun. */
        step = mul_div_ceil(age + 1, animation->frame_time.den, animation->frame_time.num) - 1;
    } else {
        earlier_plays = age - age % animation_length(animation);
        step = search_step(animation, age - earlier_plays);
    }
    return (struct shown_frame){animation->frames[frame_of_step(animation, step % steps)],
                                add_saturated(earlier_plays, step_start(animation, step + 1))};
}
