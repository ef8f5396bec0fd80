#include "player/typing.h"

#include <linux/input-event-codes.h>

#include "engine/text_input.h"
#include "input/us_layout.h"

/* Its index among the providers, or -1. */
static int first_input(const struct scene *scene)
{
    for (size_t i = 0; i < scene->plan.provider_count; i++)
        if (scene->plan.providers[i].ops == &text_input_ops)
            return i;
    return -1;
}

static bool is_bound(const struct scene *scene, int code)
{
    for (size_t i = 0; i < scene->binding_count; i++)
        if (scene->bindings[i].code == code)
            return true;
    return false;
}

bool typing_takes_key(const struct scene *scene, struct key_press press)
{
    return (us_layout_character(press) || key_is_enter(press.code) ||
            press.code == KEY_BACKSPACE) &&
           !(press.ctrl && press.code == KEY_C) && !is_bound(scene, press.code) &&
           first_input(scene) >= 0;
}

bool typing_press(struct playback *playback, struct key_press press)
{
    const struct scene *scene = playback_scene(playback);
    struct world *world = playback_world(playback);
    int input = first_input(scene);
    if (input >= 0 && press.follows_loss)
        text_input_note_loss(world, input);
    if (press.repeat || press.ctrl || press.alt || !typing_takes_key(scene, press))
        return true;
    if (key_is_enter(press.code))
        return text_input_enter(world, input);
    if (press.code == KEY_BACKSPACE)
        text_input_erase(world, input);
    else
        text_input_type(world, input, (char[]){us_layout_character(press), '\0'});
    return true;
}
