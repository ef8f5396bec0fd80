/* From one show to the next: reloads, and screens of another size. */
#include <stdio.h>
#include <string.h>

#include "player/state.h"

struct show_order shows_order(struct player *player, const char *path)
{
    const struct player_setup *setup = &player->setup;
    struct show_order order = {
        setup->request, setup->display->info.period_s, {deeds_perform, player, deeds_note_timer}};
    order.request.path = *path ? path : NULL;
    if (!setup->request.path ? *path : !paths_are_one_file(path, setup->request.path))
        order.request.sprites = -1; /* which was said of the first scene */
    if (player_is_live(player))
        order.request.screen = player_screen_size(setup->display, setup->rotation);
    return order;
}

void shows_want(struct player *player, const char *path)
{
    if (!path && !*player->path && player->show.scene->text.data)
        return; /* it came from memory, so there is no file to read again */
    if (path)
        path_tidy(path, player->next_path);
    else
        memcpy(player->next_path, player->path, sizeof player->path);
    player->loads_wanted++;
}

enum hud_mode shows_hud_mode(const struct player *player)
{
    return player->setup.hud >= 0 ? player->setup.hud : player->show.scene->settings.hud;
}

/* Leaves in *show whichever of the two is not to be played. */
static bool swap_in(struct player *player, struct show *show, const char *path, struct error *error)
{
    if (player->renderer && !screen_prepare(player, show->scene, error))
        return false;
    struct show old = player->show;
    player->show = *show;
    *show = old;
    snprintf(player->path, sizeof player->path, "%s", path ? path : "");
    player->hud_mode = shows_hud_mode(player);
    player->keymap = (struct keymap){0};
    error_banner_set(&player->banner, "");
    return true;
}

bool shows_load_now(struct player *player, struct error *error)
{
    const struct show_order order = shows_order(player, player->next_path);
    /* Scenes that call for each other at once still let time pass. */
    flicks age = max64(world_stats(player->show.world).clock_time, SHORTEST_INTERVAL);
    struct show show;
    player->loads_begun = player->loads_wanted;
    bool done =
        show_init(&show, NULL, &order, error) && swap_in(player, &show, player->next_path, error);
    show_finish(&show);
    if (done)
        player->start_time = add_saturated(player->start_time, age);
    return done;
}

bool player_load(struct player *player, const char *path, struct bytes text, struct error *error)
{
    struct show_order order = shows_order(player, path ? path : "");
    order.request.text = text;
    /* A load under way is out of date now, and may be reading the text of the show that is to go.
     */
    stagehand_abandon(&player->stagehand);
    player->loads_begun = player->loads_wanted;
    player->refit_wanted |= player->refitting;
    player->refitting = false;

    struct show show;
    bool done = show_init(&show, NULL, &order, error) && swap_in(player, &show, path, error);
    show_finish(&show);
    if (done)
        player->start_time = NEVER;
    return done;
}

static void end_load(struct player *player, struct show show, struct error *error)
{
    bool done = show.scene && swap_in(player, &show, player->stagehand.order.request.path, error);
    if (done) {
        player->start_time = NEVER;
        /* The screen may have changed in the meantime. */
        world_set_period(player->show.world, player->setup.display->info.period_s);
        player->refit_wanted = true;
        player_request_frame(player);
    } else {
        log_line(&player->setup.log, "%s; the old scene plays on", error->message);
        if (player->setup.hooks.note_mistake)
            player->setup.hooks.note_mistake(player->setup.hooks.context, error);
        if (*player->banner.text)
            player_show_error(player, error);
    }
    if (player->setup.control)
        control_socket_finish_load(player->setup.control, player->loads_begun, done ? NULL : error);
    if (show.scene)
        stagehand_clear_away(&player->stagehand, show);
}

/* Until that is done the old layout is scaled, so a scene that loads slowly stalls nothing. */
static void begin_refit(struct player *player)
{
    const struct scene *scene = player->show.scene;
    struct show_order order = shows_order(player, player->path);
    player->refit_wanted = false;
    player->refitting =
        !scene->settings.size.width && !size_equal(scene->plan.size, order.request.screen);
    /* From the text that is playing, whatever has been done to the file since. */
    order.request.text = scene->text;
    if (player->refitting)
        stagehand_load(&player->stagehand, &order);
}

static void end_refit(struct player *player, struct show show, struct error *error)
{
    player->refitting = false;
    if (show.scene && (!player->renderer || screen_prepare(player, show.scene, error))) {
        struct show old = player->show;
        world_copy_state(show.world, old.world);
        player->show = show;
        show = old;
        player_request_frame(player);
    } else {
        log_line(&player->setup.log, "%s; the scene is scaled to the new screen instead",
                 error->message);
    }
    if (show.scene)
        stagehand_clear_away(&player->stagehand, show);
}

void shows_tend(struct player *player)
{
    struct show show;
    struct error error;
    if (stagehand_collect(&player->stagehand, &show, &error))
        (player->refitting ? end_refit : end_load)(player, show, &error);
    if (player->stagehand.busy)
        return;
    if (player->loads_wanted > player->loads_begun) {
        const struct show_order order = shows_order(player, player->next_path);
        player->loads_begun = player->loads_wanted;
        stagehand_load(&player->stagehand, &order);
    } else if (player->refit_wanted && player->renderer) {
        begin_refit(player);
    }
}
