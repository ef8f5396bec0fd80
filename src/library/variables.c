/* The scene's variables, and the state file that keeps them. */
#include "library/library.h"

int kmsprite_set_variable(struct kmsprite *player, const char *name, const char *value)
{
    bool done = library_need_open(player) && library_need_text(player, name, "variable's name") &&
                (value || fail_input(&player->error, "the value is NULL")) &&
                player_set_variable(player->player, name, value, &player->error);
    library_request_frame(player);
    return done ? 0 : -1;
}

const char *kmsprite_get_variable(struct kmsprite *player, const char *name)
{
    return library_need_open(player) && library_need_text(player, name, "variable's name")
               ? player_get_variable(player->player, name, &player->error)
               : NULL;
}

int kmsprite_open_state(struct kmsprite *player, const char *path)
{
    if (!library_need_open(player) || !library_need_text(player, path, "state file's path"))
        return -1;
    if (player->state_store || player_stats(player->player).variables > 0) {
        (void)fail_input(&player->error, "open one state file, before a scene is loaded");
        return -1;
    }
    player->state_store = state_store_open(path, player->setup.log, &player->error);
    player_set_state_store(player->player, player->state_store);
    return player->state_store ? 0 : -1;
}

int kmsprite_save_state(struct kmsprite *player)
{
    bool done =
        library_need_open(player) &&
        (player->state_store || fail_input(&player->error, "call kmsprite_open_state() first")) &&
        player_save_state(player->player, &player->error);
    return done ? 0 : -1;
}
