#include "input/knob.h"

#include <stdlib.h>

#include "base/integer.h"
#include "input/input.h"

/* An encoder sends an event for each step. This bounds the work for one that jumps. */
#define MAX_STEPS_PER_EVENT 32

/* Adds the device's axes of one type to *count, and stores the last of them in `knob`. */
static void find_axes(const struct libevdev *evdev, int type, struct knob *knob, int *count)
{
    for (int axis = 0; axis <= libevdev_event_type_get_max(type); axis++) {
        /* A high-resolution wheel repeats what the plain wheel axis says. */
        const bool is_copy =
            type == EV_REL && (axis == REL_WHEEL_HI_RES || axis == REL_HWHEEL_HI_RES);
        if (libevdev_has_event_code(evdev, type, axis) && !is_copy) {
            *knob = (struct knob){.type = type, .axis = axis};
            ++*count;
        }
    }
}

void knob_init(struct knob *knob, const struct libevdev *evdev)
{
    int count = 0;
    find_axes(evdev, EV_REL, knob, &count);
    find_axes(evdev, EV_ABS, knob, &count);
    /* Later absolute axes belong to sensors, and ABS_MISC to the vendor nodes of USB devices. */
    if (count != 1 || (knob->type == EV_ABS && knob->axis > ABS_BRAKE))
        *knob = (struct knob){0};
    else if (knob->type == EV_ABS)
        knob->position = libevdev_get_event_value(evdev, EV_ABS, knob->axis);
}

bool knob_is_present(const struct libevdev *evdev)
{
    struct knob knob;
    knob_init(&knob, evdev);
    return knob.type != 0;
}

/* evdev does not say whether an axis rolls over. A jump of more than half its range is taken as
 * one step across the end. */
static int64_t absolute_steps(const struct input_absinfo *range, int from, int to)
{
    const int64_t change = (int64_t)to - from;
    if (llabs(change) > 1 && 2 * llabs(change) > (int64_t)range->maximum - range->minimum)
        return change > 0 ? -1 : 1;
    return change;
}

void knob_handle_event(struct knob *knob, const struct libevdev *evdev,
                       const struct input_event *event)
{
    if (!knob->type || event->type != knob->type || event->code != knob->axis)
        return;
    int64_t steps = event->value;
    if (knob->type == EV_ABS) {
        steps =
            absolute_steps(libevdev_get_abs_info(evdev, knob->axis), knob->position, event->value);
        knob->position = event->value;
    }
    knob->steps = clamp64(steps, -MAX_STEPS_PER_EVENT, MAX_STEPS_PER_EVENT);
}

int knob_next_press(struct knob *knob)
{
    if (knob->steps == 0)
        return 0;
    const bool up = knob->steps > 0;
    knob->steps += up ? -1 : 1;
    return up ? KEY_KNOB_UP : KEY_KNOB_DOWN;
}
