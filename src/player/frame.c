/* One frame, from the world to the display. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/monotonic.h"
#include "player/state.h"

static bool draw_hud(struct player *player)
{
    struct ratio period_s = player->setup.display->info.period_s;
    const struct hud_stats stats = {
        .mode = player->hud_mode,
        .fps_tenths = frame_stats_fps_tenths(&player->stats, period_s),
        .sprites = world_stats(player->show.world).sprites,
        .lag = frame_stats_recent_lag(&player->stats),
        .step = player->pacer.frames_begun > 1
                    ? player->clock_time - player->last_drawn
                    : mul_div_floor(FLICKS_PER_SECOND, period_s.num, period_s.den),
        .typed = keymap_typed(&player->keymap, monotonic_ns()),
    };
    return hud_draw(&player->hud, &stats) &&
           error_banner_draw(&player->banner, player->hud.screen, &player->hud.list) &&
           pointer_draw(&player->pointer, player->hud.screen, player->clock_time,
                        &player->hud.list);
}

static bool paint(struct player *player, struct renderer *renderer, const struct surface *surface,
                  struct damage *damage, struct error *error)
{
    static const struct draw_list nothing = {.background = COLOR_BLACK};
    if (player->blank)
        return renderer_draw(renderer, &nothing, &nothing, surface, damage, error);
    const struct player_hooks *hooks = &player->setup.hooks;
    if (!world_draw(player->show.world, &player->list) ||
        (hooks->draw && !hooks->draw(hooks->context, player->rendering.scene, &player->list)))
        return fail_memory(error);
    return renderer_draw(renderer, &player->list, &player->hud.list, surface, damage, error);
}

/* The reading until which no new frame is needed. A HUD's figures are about every refresh. */
static flicks steady_until(const struct player *player)
{
    if (!player_is_live(player) || player->hud.is_live || player->restless)
        return 0;
    return min64(add_saturated(world_steady_until(player->show.world), player->start_time),
                 pointer_steady_until(&player->pointer, player->clock_time));
}

static bool draw_frame(struct player *player, const struct surface *surface, struct error *error)
{
    struct display *display = player->setup.display;
    int64_t began_ns = monotonic_ns(), screen_changes = player->screen_changes;
    struct frame_target target = pacer_begin_frame(&player->pacer, timeline_refresh_now(player));
    const struct player_hooks *hooks = &player->setup.hooks;
    if (!timeline_advance(player, target.clock_time, error)) {
        pacer_cancel_frame(&player->pacer);
        return false;
    }
    if (hooks->before_frame && !player_is_stopping(player))
        player->restless = hooks->before_frame(hooks->context, target.lag);
    /* What happened on the way may have ended the show, or taken the display away. */
    if (player_is_live(player) && !screen_take_events(player, error))
        return false;
    if (player->screen_changes != screen_changes)
        return true;
    if (player_is_stopping(player) && player->stats.draws > 0) {
        pacer_cancel_frame(&player->pacer);
        return true;
    }

    struct damage damage;
    if (!(draw_hud(player) || fail_memory(error)) ||
        !paint(player, player->renderer, surface, &damage, error))
        return false;
    int64_t took_ns = monotonic_ns() - began_ns;
    player->last_drawn = player->clock_time;
    player->render_stats = renderer_stats(player->renderer);
    frame_stats_add_drawn(&player->stats, took_ns);
    pacer_end_frame(&player->pacer, player_is_live(player) ? took_ns : 0, steady_until(player));
    return screen_take_events(player, error) &&
           (player->screen_changes != screen_changes ||
            display->ops->present(display, &damage, target.refresh, error));
}

bool frame_tend(struct player *player, int64_t *next_ns, struct error *error)
{
    struct display *display = player->setup.display;
    if (!player->renderer) {
        *next_ns = timeline_next_event_ns(player);
        return true;
    }
    int64_t refresh = pacer_draw_from(&player->pacer);
    if (refresh > timeline_refresh_now(player)) {
        *next_ns = refresh == NEVER ? NEVER : display_time_of(display, refresh);
        return true;
    }
    const struct surface *surface = display->ops->acquire(display);
    *next_ns = surface ? 0 : NEVER;
    return !surface || draw_frame(player, surface, error);
}

static int map_frame(struct surface *frame, struct size size, struct error *error)
{
    *frame = (struct surface){.size = size, .pitch_bytes = size.width * sizeof(color)};
    size_t bytes = frame->pitch_bytes * size.height;
    int fd = memfd_create("screenshot", MFD_CLOEXEC);
    if (fd >= 0 && (errno = posix_fallocate(fd, 0, bytes)) == 0 &&
        (frame->pixels = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, fd,
                              0)) != MAP_FAILED)
        return fd;
    error_set(error, FAULT_SYSTEM, "no room for a screenshot: %s", strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

int frame_capture(struct player *player, struct surface *frame, struct error *error)
{
    if (!player->renderer && !(player->blank && player->rendering.output.width)) {
        error_set(error, FAULT_SYSTEM, "nothing is on screen; `kmsprite ctl status` says why");
        return -1;
    }
    struct render_setup rendering = player->rendering;
    rendering.threads = 1;
    struct renderer *renderer = renderer_create(&rendering, error);
    int fd = renderer ? map_frame(frame, rendering.output, error) : -1;
    struct damage damage;
    bool has_hud = player_is_live(player) || draw_hud(player) || fail_memory(error);
    if (fd >= 0 && !(has_hud && paint(player, renderer, frame, &damage, error))) {
        frame_release(fd, frame);
        fd = -1;
    }
    renderer_destroy(renderer);
    return fd;
}

void frame_release(int fd, const struct surface *frame)
{
    munmap(frame->pixels, frame->pitch_bytes * frame->size.height);
    close(fd);
}
