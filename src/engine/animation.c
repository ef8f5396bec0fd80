#include "engine/animation.h"

static bool repeats(const struct animation *animation)
{
    return animation->loop == LOOP_ON || animation->loop == LOOP_FILE;
}

/* One repetition has a step for each frame. A ping-pong has more steps for the way back. */
static int64_t step_count(const struct animation *animation)
{
    if (!(animation->direction & DIRECTION_PINGPONG) || animation->count == 1)
        return animation->count;
    return 2 * (int64_t)animation->count - (repeats(animation) ? 2 : 1);
}

static uint32_t frame_of_step(const struct animation *animation, int64_t step)
{
    int64_t last = animation->count - 1;
    int64_t along = step <= last ? step : 2 * last - step;
    return animation->direction & DIRECTION_REVERSE ? last - along : along;
}

/* The total duration of the first `count` frames in playing order, from `starts`. */
static flicks leading_duration(const struct animation *animation, int64_t count)
{
    const flicks *starts = animation->starts;
    if (animation->direction & DIRECTION_REVERSE)
        return starts[animation->count] - starts[animation->count - count];
    return starts[count] - starts[0];
}

/* The age at which a step begins. With a frame_time, the step may be in a later repetition. */
static flicks step_start(const struct animation *animation, int64_t step)
{
    int64_t count = animation->count;
    if (animation->frame_time.num)
        return mul_div_floor(step, animation->frame_time.num, animation->frame_time.den);
    if (step <= count)
        return leading_duration(animation, step);
    return leading_duration(animation, count) + leading_duration(animation, count - 1) -
           leading_duration(animation, 2 * count - 1 - step);
}

flicks animation_length(const struct animation *animation)
{
    return step_start(animation, step_count(animation));
}

/* The last step that has begun by an age within the first repetition. */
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

/* The step on which LOOP_FILE rests, counted over all repetitions, or INT64_MAX if there is none.
 */
static int64_t resting_step(const struct animation *animation)
{
    if (animation->loop != LOOP_FILE || animation->pass_count == 0)
        return INT64_MAX;
    if (animation->direction & DIRECTION_PINGPONG)
        return animation->pass_count * (animation->count - 1);
    return animation->pass_count * animation->count - 1;
}

static struct shown_frame rest_on(const struct animation *animation, int64_t step)
{
    return (struct shown_frame){
        animation->frames[frame_of_step(animation, step % step_count(animation))], NEVER};
}

struct shown_frame animation_at(const struct animation *animation, flicks age)
{
    int64_t steps = step_count(animation);
    if (steps == 1 || (!repeats(animation) && age >= step_start(animation, steps - 1)))
        return rest_on(animation, steps - 1);

    flicks repetition_start = 0;
    int64_t earlier_steps = 0, step;
    if (animation->frame_time.num) {
        /* An age is rounded down to a flick, so a step that begins within that flick has begun. */
        step = mul_div_ceil(age + 1, animation->frame_time.den, animation->frame_time.num) - 1;
    } else {
        flicks length = animation_length(animation);
        repetition_start = age - age % length;
        earlier_steps = age / length * steps;
        step = search_step(animation, age - repetition_start);
    }
    if (earlier_steps + step >= resting_step(animation))
        return rest_on(animation, resting_step(animation));
    return (struct shown_frame){animation->frames[frame_of_step(animation, step % steps)],
                                add_saturated(repetition_start, step_start(animation, step + 1))};
}
