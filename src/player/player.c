#include "player/player.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/monotonic.h"
#include "player/controls.h"
#include "player/hud.h"
#include "player/report.h"

/* How long a stop waits for the frames on their way, so that the report can count them. */
#define LAST_FRAME_PATIENCE_NS (250 * NS_PER_MS)

struct player {
    struct player_setup setup;
    struct world *world;
    struct draw_list list;
    struct renderer *renderer;
    struct pacer pacer;
    struct meter meter;
    struct controls controls;
    struct hud hud;
    enum hud_mode hud_mode;
    size_t next_cue;
    flicks last_reading;
    int64_t stop_at_ns; /* or NEVER */
};

static void stop(struct player *player)
{
    player->stop_at_ns = min64(player->stop_at_ns, monotonic_ns());
}

static void answer_status(const struct player *player)
{
    json_t *report = player_report(player);
    char *line = json_dumps(report, JSON_STYLE);
    log_line(&player->setup.answers, "%s", line ? line : "null");
    free(line);
    json_decref(report);
}

static bool perform(void *context, const struct action *action)
{
    struct player *player = context;
    if (action->kind == ACTION_QUIT)
        stop(player);
    else if (action->kind == ACTION_STATUS)
        answer_status(player);
    else if (action->kind == ACTION_HUD)
        player->hud_mode =
            action->amount == HUD_NEXT ? (player->hud_mode + 1) % HUD_NEXT : action->amount;
    return action->kind != ACTION_QUIT;
}

static bool is_stopping(const struct player *player)
{
    return player->stop_at_ns != NEVER && player->stop_at_ns <= monotonic_ns();
}

static void act(struct player *player, const struct action *action)
{
    if (!world_act(player->world, action))
        log_line(&player->setup.log, "there is no memory for that many sprites");
}

/* A display with no pacing has a clock that only its frames move. */
static bool is_live(const struct player *player)
{
    return player->setup.display->info.pacing != PACING_NONE;
}

static int64_t refresh_now(const struct player *player)
{
    if (!is_live(player))
        return player->pacer.last_shown;
    return display_refresh_at(player->setup.display, monotonic_ns());
}

/* Sleeps until a descriptor is readable or the time has come; a past time only looks. */
static bool sleep_until(struct player *player, int64_t time_ns, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    int64_t now_ns = monotonic_ns(), wait_ns = clamp64(time_ns, now_ns, NEVER) - now_ns;
    wait_ns = min64(wait_ns, 86400 * NS_PER_SECOND);
    struct pollfd watched[] = {
        {.fd = player->stop_at_ns > now_ns ? setup->stop_fd : -1, .events = POLLIN},
        {.fd = setup->display->fd, .events = POLLIN},
        {.fd = setup->input ? input_fd(setup->input) : -1, .events = POLLIN},
    };
    struct timespec wait = {wait_ns / NS_PER_SECOND, wait_ns % NS_PER_SECOND};
    if (ppoll(watched, COUNT_OF(watched), &wait, NULL) < 0 && errno != EINTR)
        return fail_system(error, "cannot wait for events: %s", strerror(errno));
    if (watched[0].revents)
        stop(player);
    return true;
}

/* A scene with more events than a live display leaves time for falls behind, and stays alive. */
static bool advance(struct player *player, flicks reading, struct error *error)
{
    const struct script *script = &player->setup.script;
    while (!is_stopping(player)) {
        const struct cue *cue =
            player->next_cue < script->cues.count ? &script->cues.items[player->next_cue] : NULL;
        bool cued = cue && cue->reading <= reading;
        bool arrived = world_advance(player->world, cued ? cue->reading : reading);
        if (arrived ? !cued : is_live(player))
            break;
        if (arrived)
            act(player, &script->cues.items[player->next_cue++].action);
        else if (!sleep_until(player, 0, error))
            return false;
    }
    return true;
}

static void take_keys(struct player *player)
{
    const struct player_setup *setup = &player->setup;
    for (struct key_press press; input_next(setup->input, &press);) {
        world_advance(player->world, pacer_wake(&player->pacer, refresh_now(player)));
        world_note_input(player->world);
        struct action_list actions =
            controls_press(&player->controls, setup->scene, press, monotonic_ns());
        for (size_t i = 0; i < actions.count; i++)
            act(player, &actions.items[i]);
    }
    if (setup->console)
        console_mute(setup->console, input_has_keyboard(setup->input));
}

static bool take_display_events(struct player *player, struct error *error)
{
    struct display *display = player->setup.display;
    for (;;) {
        struct display_event event = display->ops->next_event(display, error);
        if (event.kind != DISPLAY_SHOWN)
            return event.kind == DISPLAY_QUIET;
        meter_shown(&player->meter, pacer_shown(&player->pacer, event.refresh),
                    display->info.period_s);
        if (player->meter.frames == 1 && player->setup.duration != NEVER) {
            int64_t ns = mul_div_floor(player->setup.duration, NS_PER_SECOND, FLICKS_PER_SECOND);
            player->stop_at_ns = min64(player->stop_at_ns, monotonic_ns() + ns);
        }
        if (player->meter.frames == player->setup.frame_limit)
            stop(player);
    }
}

static bool draw_hud(struct player *player, flicks reading)
{
    struct ratio period_s = player->setup.display->info.period_s;
    const struct hud_figures figures = {
        .mode = player->hud_mode,
        .fps_tenths = meter_fps_tenths(&player->meter, period_s),
        .sprites = world_facts(player->world).sprites,
        .lag = meter_lag(&player->meter),
        .step = player->meter.draws > 0
                    ? reading - player->last_reading
                    : mul_div_floor(FLICKS_PER_SECOND, period_s.num, period_s.den),
        .typed = controls_typed(&player->controls, monotonic_ns()),
    };
    player->last_reading = reading;
    return hud_draw(&player->hud, &figures);
}

static bool draw_frame(struct player *player, const struct surface *surface, struct error *error)
{
    struct display *display = player->setup.display;
    int64_t began_ns = monotonic_ns();
    struct aim aim = pacer_aim(&player->pacer, refresh_now(player));
    if (!advance(player, aim.reading, error))
        return false;
    if (is_stopping(player) && player->meter.draws > 0) {
        pacer_cancel(&player->pacer);
        return true;
    }
    if (!world_draw(player->world, &player->list) || !draw_hud(player, aim.reading))
        return fail_memory(error);
    struct damage damage;
    if (!renderer_draw(player->renderer, &player->list, &player->hud.list, surface, &damage, error))
        return false;

    int64_t took_ns = monotonic_ns() - began_ns;
    bool may_rest = is_live(player) && player->hud.list.items.count == 0;
    meter_drawn(&player->meter, took_ns);
    pacer_drawn(&player->pacer, is_live(player) ? took_ns : 0,
                may_rest ? world_steady_until(player->world) : 0);
    return take_display_events(player, error) &&
           display->ops->present(display, &damage, aim.refresh, error);
}

/* When the next frame is to be drawn, or NEVER if that waits on an event. */
static int64_t next_frame_ns(const struct player *player)
{
    int64_t refresh = pacer_draw_from(&player->pacer);
    if (refresh == NEVER)
        return NEVER;
    return refresh <= refresh_now(player) ? 0 : display_time_of(player->setup.display, refresh);
}

bool player_run(struct player *player, struct error *error)
{
    struct display *display = player->setup.display;
    for (;;) {
        if (!take_display_events(player, error))
            return false;
        if (player->setup.input)
            take_keys(player);

        int64_t now_ns = monotonic_ns(), wake_ns = next_frame_ns(player);
        if (now_ns >= player->stop_at_ns) {
            wake_ns = player->stop_at_ns + LAST_FRAME_PATIENCE_NS;
            if (pacer_in_flight(&player->pacer) == 0 || now_ns >= wake_ns)
                break;
        } else {
            const struct surface *surface =
                wake_ns <= now_ns ? display->ops->acquire(display) : NULL;
            if (surface && !draw_frame(player, surface, error))
                return false;
            wake_ns = min64(surface ? 0 : wake_ns > now_ns ? wake_ns : NEVER, player->stop_at_ns);
        }
        if (!sleep_until(player, wake_ns, error))
            return false;
    }
    if (is_live(player))
        world_advance(player->world, pacer_wake(&player->pacer, refresh_now(player)));
    return true;
}

static bool equip(struct player *player, struct error *error)
{
    const struct player_setup *setup = &player->setup;
    const struct display_info *info = &setup->display->info;
    const struct scene *scene = setup->scene;
    const struct pacer_setup pacing = {
        .period_s = info->period_s,
        .fps = is_live(player) ? scene->settings.fps : (struct ratio){0, 1},
        .max_lag = scene->settings.max_lag,
        .start = setup->start,
    };
    pacer_init(&player->pacer, &pacing);
    player->world =
        world_create(&scene->plan, info->period_s, (struct world_host){perform, player});
    if (!player->world || !hud_init(&player->hud, info->size))
        return fail_memory(error);
    const struct render_setup rendering = {
        .scene = scene->plan.size,
        .output = info->size,
        .fit = scene->settings.fit,
        .filter = scene->settings.filter,
        .cpu = setup->cpu,
    };
    player->renderer = renderer_create(&rendering, error);
    return player->renderer;
}

struct player *player_create(const struct player_setup *setup, struct error *error)
{
    struct player *player = calloc(1, sizeof *player);
    if (!player) {
        (void)fail_memory(error);
        return NULL;
    }
    player->setup = *setup;
    player->hud_mode = setup->hud >= 0 ? setup->hud : setup->scene->settings.hud;
    player->stop_at_ns = NEVER;
    if (equip(player, error))
        return player;
    player_destroy(player);
    return NULL;
}

void player_destroy(struct player *player)
{
    if (!player)
        return;
    renderer_destroy(player->renderer);
    hud_finish(&player->hud);
    draw_list_finish(&player->list);
    world_destroy(player->world);
    free(player);
}

json_t *player_report(const struct player *player)
{
    return report_create(&player->setup.display->info, renderer_facts(player->renderer),
                         world_facts(player->world), &player->meter);
}
