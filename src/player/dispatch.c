#include "player/dispatch.h"

#include "base/monotonic.h"
#include "player/typing.h"

bool dispatch_key(struct playback *playback, struct keymap *keymap, struct console *console,
                  struct key_press press)
{
    int console_number = keymap_console_for(keymap, press);
    if (console_number > 0 && console) {
        console_switch_to(console, console_number);
        return true;
    }
    struct action_list actions = keymap_press(keymap, playback, press, monotonic_ns());
    struct world *world = playback_world(playback);
    world_begin_actions(world);
    bool done = typing_press(playback, press);
    for (size_t i = 0; i < actions.count; i++)
        done &= world_run_action(world, &actions.items[i]);
    world_end_actions(world);
    return done;
}

static void dispatch_touch(struct world *world, const struct player_hooks *hooks,
                           enum touch_phase phase, struct point at)
{
    bool is_kept = hooks->on_touch && hooks->on_touch(hooks->context, phase, at);
    world_touch(world, is_kept ? TOUCH_CANCEL : phase, at);
    if (is_kept && phase != TOUCH_CANCEL)
        world_note_input(world);
}

void dispatch_pointing(struct playback *playback, struct output *output,
                       const struct player_hooks *hooks, const struct pointing *pointing)
{
    static const enum touch_phase phases[] = {
        [POINTING_DOWN] = TOUCH_DOWN,
        [POINTING_DRAG] = TOUCH_MOVE,
        [POINTING_UP] = TOUCH_UP,
    };
    struct world *world = playback_world(playback);
    /* A layer that nobody can see takes no touch, and one in progress ends without its action. */
    if (pointing->phase == POINTING_CANCEL || !output_is_visible(output)) {
        dispatch_touch(world, hooks, TOUCH_CANCEL, (struct point){-1, -1});
        if (pointing->phase != POINTING_CANCEL)
            world_note_input(world);
        return;
    }
    struct point position = output_move_pointer(output, pointing);
    if (pointing->phase == POINTING_HOVER)
        world_note_input(world);
    else
        dispatch_touch(world, hooks, phases[pointing->phase], position);
}
