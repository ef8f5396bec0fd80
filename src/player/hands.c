/* What people do at the kiosk itself. */
#include "base/monotonic.h"
#include "player/state.h"

static void take_press(struct player *player, struct key_press press)
{
    const struct player_setup *setup = &player->setup;
    int console = setup->kiosk ? 0 : controls_console_for(press);
    if (console > 0 && setup->console) {
        console_switch_to(setup->console, console);
        return;
    }
    struct action_list actions =
        controls_press(&player->controls, player->show.scene, setup->kiosk, press, monotonic_ns());
    struct error error;
    for (size_t i = 0; i < actions.count; i++)
        if (!deeds_act(player, &actions.items[i], &error))
            log_line(&setup->log, "%s", error.message);
}

void hands_take_input(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    for (struct key_press press; input_next(setup->input, &press);) {
        timeline_catch_up(player);
        timeline_wake(player);
        world_note_input(player->show.world);
        take_press(player, press);
    }
    if (setup->console)
        console_mute(setup->console, input_has_keyboard(setup->input));
}
