/* The player's side of a display that comes and goes. */
#include "base/monotonic.h"
#include "player/state.h"

static int rotation_of(const struct display *display, int rotation)
{
    return rotation >= 0 ? rotation : display->info.rotation;
}

struct size player_screen_size(const struct display *display, int rotation)
{
    if (!display || display->info.size.width == 0)
        return DEFAULT_SCREEN;
    return size_turned(display->info.size, rotation_of(display, rotation));
}

bool screen_prepare(struct player *player, const struct scene *scene, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    const struct render_setup rendering = {
        .scene = scene->plan.size,
        .output = setup->display->info.size,
        .rotation = rotation_of(setup->display, setup->rotation),
        .fit = scene->settings.fit,
        .filter = scene->settings.filter,
        .cpu = setup->cpu,
        .threads = setup->threads,
    };
    struct renderer *renderer = renderer_create(&rendering, error);
    if (!renderer)
        return false;
    renderer_destroy(player->renderer);
    player->renderer = renderer;
    player->rendering = rendering;
    player->render_stats = renderer_stats(renderer);
    pacer_set_limits(&player->pacer,
                     player_is_live(player) ? scene->settings.fps : (struct ratio){0, 1},
                     scene->settings.max_lag);
    return true;
}

static bool light_up(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    struct ratio period_s = setup->display->info.period_s;
    player->refit_wanted = player_is_live(player);
    world_set_period(player->show.world, period_s);
    pacer_init(&player->pacer, period_s, max64(player->clock_time, setup->start));
    hud_finish(&player->hud);
    if (!hud_init(&player->hud, player_screen_size(setup->display, setup->rotation)))
        return fail_memory(error);
    return screen_prepare(player, player->show.scene, error);
}

static void announce(const struct player *player)
{
    const struct display *display = player->setup.display;
    const struct notifier *notifier = player->setup.notifier;
    if (notifier && display->state == DISPLAY_ON)
        notifier_status(notifier, "Playing on %s at %dx%d", display->info.connector,
                        display->info.size.width, display->info.size.height);
    else if (notifier && display->state == DISPLAY_WAITING)
        notifier_status(notifier, "Waiting for a screen: %s", display->obstacle.message);
    else if (notifier)
        notifier_status(notifier, display->state == DISPLAY_BLANK
                                      ? "Blanked"
                                      : "Another console has the screen");
}

bool screen_follow(struct player *player, struct error *error)
{
    timeline_catch_up(player);
    player->dark_since = player->clock_time;
    player->dark_since_ns = monotonic_ns();
    player->screen_changes++;
    renderer_destroy(player->renderer);
    player->renderer = NULL;
    player->pacer = (struct pacer){0};
    announce(player);
    return player->setup.display->state != DISPLAY_ON || light_up(player, error);
}

static void count_frame(struct player *player, int64_t refresh)
{
    const struct player_setup *setup = &player->setup;
    frame_stats_add_shown(&player->stats, pacer_frame_shown(&player->pacer, refresh),
                          setup->display->info.period_s);
    if (player->stats.frames == 1 && setup->duration != NEVER) {
        int64_t duration_ns = mul_div_floor(setup->duration, NS_PER_SECOND, FLICKS_PER_SECOND);
        player->stop_at_ns = min64(player->stop_at_ns, monotonic_ns() + duration_ns);
    }
    if (player->stats.frames == setup->frame_limit)
        player_stop(player);
}

/* The console is let go last, as whoever comes next wants the card and the keys at once. */
static void follow_console(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    bool away = console_is_away(setup->console);
    if (away != player->away) {
        player->away = away;
        timeline_catch_up(player);
        setup->display->ops->set_away(setup->display, away);
        if (setup->input)
            input_set_away(setup->input, away);
    }
    if (away)
        console_let_go(setup->console);
}

bool screen_take_events(struct player *player, struct error *error)
{
    struct display *display = player->setup.display;
    if (player->setup.console)
        follow_console(player);
    for (;;) {
        struct display_event event = display->ops->next_event(display, error);
        if (event.kind == DISPLAY_SHOWN)
            count_frame(player, event.refresh);
        else if (event.kind != DISPLAY_CHANGED)
            return event.kind == DISPLAY_QUIET;
        else if (!screen_follow(player, error))
            return false;
    }
}

void screen_set_blank(struct player *player, bool blank)
{
    struct display *display = player->setup.display;
    player->blank = blank;
    if (display->ops->set_blank)
        display->ops->set_blank(display, blank);
}
