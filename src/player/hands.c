/* What people do at the kiosk itself. */
#include "base/monotonic.h"
#include "player/state.h"

static void take_press(struct player *player, struct key_press press)
{
    const struct player_setup *setup = &player->setup;
    if (setup->hooks.take_press && setup->hooks.take_press(setup->hooks.context, press))
        return;
    int console = setup->kiosk ? 0 : keymap_console_for(press);
    if (console > 0 && setup->console) {
        console_switch_to(setup->console, console);
        return;
    }
    struct action_list actions =
        keymap_press(&player->keymap, player->show.scene, setup->kiosk, press, monotonic_ns());
    struct error error;
    for (size_t i = 0; i < actions.count; i++)
        if (!deeds_act(player, &actions.items[i], &error))
            log_line(&setup->log, "%s", error.message);
}

static void take_pointing(struct player *player, const struct pointing *pointing)
{
    static const enum touch_phase phases[] = {
        [POINTING_DOWN] = TOUCH_DOWN,
        [POINTING_DRAG] = TOUCH_MOVE,
        [POINTING_UP] = TOUCH_UP,
    };
    const struct render_setup *rendering = &player->rendering;
    if (rendering->output.width == 0) /* there has never been a screen to point at */
        return;
    pointer_update(&player->pointer, pointing, player->setup.touch, rendering, player->clock_time);
    if (pointing->phase != POINTING_HOVER)
        world_touch(player->show.world, phases[pointing->phase],
                    pointer_in_scene(&player->pointer, rendering));
}

void player_take_input(struct player *player, const struct input_report *report)
{
    timeline_catch_up(player);
    player_request_frame(player);
    if (!report->is_key && report->pointing.phase == POINTING_CANCEL) {
        world_touch(player->show.world, TOUCH_CANCEL, (struct point){-1, -1});
        return;
    }
    world_note_input(player->show.world);
    if (report->is_key)
        take_press(player, report->press);
    else
        take_pointing(player, &report->pointing);
}

void hands_take_input(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    for (struct input_report report; input_next(setup->input, &report);)
        player_take_input(player, &report);
    if (setup->console)
        console_mute(setup->console, input_has_keyboard(setup->input));
}
