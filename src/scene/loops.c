#include "scene/loops.h"

#include <math.h>

#include "engine/group.h"
#include "engine/slideshow.h"
#include "engine/video_layer.h"

/* Lengths are in flicks, and are 0 for what does not repeat. */

static double length_of(struct ratio time)
{
    return (double)time.num / (double)time.den;
}

bool loop_divides(double length, double time)
{
    return length == 0 || fabs(remainder(time, length)) <= FLICKS_PER_MS;
}

static double tween_length(const struct tween_plan *tween)
{
    int loop = tween->timing.loop;
    return loop == TWEEN_LOOP_OFF || !tween->running
               ? 0
               : length_of(tween->timing.pass_time) * (loop == TWEEN_LOOP_PINGPONG ? 2 : 1);
}

static double timer_length(const struct timer_plan *timer)
{
    return timer->kind == TIMER_EVERY && timer->running ? length_of(timer->interval) : 0;
}

static double video_length(const struct video_plan *video)
{
    return video->loops && video->running ? (double)video->duration : 0;
}

static double slideshow_length(const struct slideshow_plan *show)
{
    const struct slide_list *list = show->first_list;
    double length = 0;
    for (size_t i = 0; i < list->files.count; i++) {
        flicks duration = list->files.items[i].duration;
        length += duration ? (double)duration : length_of(show->time);
    }
    bool is_still =
        list->files.count == 1 && !list->files.items[0].duration && show->zoom == FIXED_ONE;
    return is_still ? 0 : length;
}

/* That of the first animation that does not divide the time. */
static double group_length(const struct group_plan *group, double time)
{
    for (size_t i = 0; i < group->anim_count; i++) {
        const struct animation *animation = &group->anims[i].animation;
        if (animation->loop == LOOP_ON && animation->count > 1 &&
            !loop_divides((double)animation_length(animation), time))
            return (double)animation_length(animation);
    }
    return 0;
}

static double layer_length(const struct layer_plan *layer, double time)
{
    if (layer->ops == &video_layer_ops)
        return video_length(layer->data);
    if (layer->ops == &slideshow_ops)
        return slideshow_length(layer->data);
    return group_plan_of(layer) ? group_length(layer->data, time) : 0;
}

static double section_length(const struct plan *plan, const struct name *name, double time)
{
    if (name->space == NAMES_LAYER)
        return layer_length(&plan->layers[name->index], time);
    if (strcmp(name->kind, "tween") == 0)
        return tween_length(&plan->tweens[name->index]);
    return strcmp(name->kind, "timer") == 0 ? timer_length(&plan->timers[name->index]) : 0;
}

double loop_that_is_cut(const struct scene *scene, const struct name *name, flicks period)
{
    double scale = length_of(scene->plan.time_scale), time = (double)period * scale;
    double length = section_length(&scene->plan, name, time);
    return loop_divides(length, time) ? 0 : length / scale;
}
