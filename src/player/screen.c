#include "player/screen.h"

#include "base/monotonic.h"

/* A frame that is this late is stuck. */
#define STUCK_NS (100 * NS_PER_MS)

static void stop(struct screen *screen)
{
    renderer_destroy(screen->renderer);
    screen->renderer = NULL;
    compositor_finish(&screen->compositor);
    hud_finish(&screen->hud);
    screen->surface = NULL;
}

void screen_finish(struct screen *screen)
{
    stop(screen);
    error_banner_finish(&screen->banner);
}

bool screen_start(struct screen *screen, const struct scene_views *views, enum plane_mode planes,
                  struct error *error)
{
    const struct renderer_config *rendering = &screen->rendering;
    stop(screen);
    if (!hud_init(&screen->hud, size_rotated(rendering->output, rendering->rotation)))
        return fail_memory(error);
    if (!(screen->renderer = scene_views_create_renderer(*rendering, views, error)))
        return false;
    screen_follow_views(screen, views, planes);
    return true;
}

void screen_follow_views(struct screen *screen, const struct scene_views *views,
                         enum plane_mode planes)
{
    screen->rendering = scene_view_apply(screen->rendering, &views->items[views->count - 1]);
    screen->render_stats = renderer_stats(screen->renderer);
    /* The scenes of a transition are mixed tile by tile, which planes cannot do. */
    compositor_start(&screen->compositor, screen->display, &screen->rendering,
                     views->count == 1 ? planes : PLANES_OFF);
}

struct display_event screen_next_event(struct screen *screen, struct error *error)
{
    const struct display_event event = screen->display->ops->next_event(screen->display, error);
    if (event.kind == DISPLAY_SHOWN) {
        screen->in_flight--;
        screen->frames_shown++;
    } else if (event.kind == DISPLAY_REFUSED) {
        compositor_refused(&screen->compositor);
        /* An open frame is dropped too, since it may have the layout that was refused. */
        screen->surface = NULL;
        screen->in_flight = 0;
        screen->is_behind = true;
    } else if (event.kind == DISPLAY_CHANGED) {
        stop(screen);
        screen->in_flight = 0;
    }
    return event;
}

bool screen_is_stuck(const struct screen *screen, int64_t now_ns)
{
    return screen->in_flight > 0 && now_ns >= screen->stuck_ns;
}

bool screen_begin_frame(struct screen *screen)
{
    screen->surface = screen->display->ops->acquire(screen->display);
    return screen->surface;
}

bool screen_begin_frame_near(struct screen *screen, int64_t time_ns)
{
    const struct display *display = screen->display;
    const struct ratio period_s = display->info.period_s;
    const int64_t period_ns = mul_div_floor(NS_PER_SECOND, period_s.num, period_s.den);
    const int64_t now_ns = monotonic_ns();
    if (screen_is_stuck(screen, now_ns))
        return false;
    int64_t earliest = display_refresh_at(display, now_ns) + 1 + screen->in_flight;
    if (screen->in_flight > 0) {
        earliest = max64(earliest, screen->refresh + 1);
        /* Over half a period, so that a time midway between two refreshes drops no frames. */
        if (display_time_of(display, earliest) > time_ns + period_ns * 3 / 4)
            return false;
    }
    if (!screen_begin_frame(screen))
        return false;
    screen->refresh = max64(earliest, display_refresh_at(display, time_ns + period_ns / 2));
    return true;
}

/* What a frame is drawn from. */
struct frame_lists {
    struct scene_frame scenes[MAX_SCENES];
    const struct draw_list *overlay;
};

/* The overlays refer to pictures that may have been freed since the last frame. */
static bool rebuild_overlays(struct screen *screen, const struct screen_content *content)
{
    struct hud *hud = &screen->hud;
    return hud_draw(hud, &content->hud) &&
           error_banner_draw(&screen->banner, hud->screen, &hud->list) &&
           (!content->pointer ||
            pointer_draw(content->pointer, hud->screen, content->clock_time, &hud->list)) &&
           dimmer_draw(content->dimmer, screen->display, hud->screen, &hud->list);
}

static bool list_frame(struct screen *screen, const struct screen_content *content,
                       struct frame_lists *lists, struct error *error)
{
    static const struct draw_list black = {.background = COLOR_BLACK};
    const bool has_overlays = content->scenes && screen_is_on(screen);
    for (int i = 0; i < MAX_SCENES; i++)
        lists->scenes[i] =
            content->scenes ? content->scenes[i] : (struct scene_frame){.list = &black};
    lists->overlay = has_overlays ? &screen->hud.list : &black;
    return !has_overlays || rebuild_overlays(screen, content) || fail_memory(error);
}

bool screen_draw_frame(struct screen *screen, const struct screen_content *content,
                       struct error *error)
{
    if (!screen->surface)
        return true;
    struct frame_lists lists;
    if (!list_frame(screen, content, &lists, error) ||
        !compositor_draw(&screen->compositor, screen->renderer, lists.scenes, lists.overlay,
                         screen->surface, error))
        return false;
    screen->bytes_written += screen->compositor.bytes_written;
    screen->render_stats = renderer_stats(screen->renderer);
    screen->is_behind = false;
    return true;
}

bool screen_present_frame(struct screen *screen, struct error *error)
{
    if (!screen->surface)
        return true;
    screen->surface = NULL;
    screen->in_flight++;
    bool done = compositor_present(&screen->compositor, screen->refresh, error);
    screen->stuck_ns =
        max64(monotonic_ns(), display_time_of(screen->display, screen->refresh)) + STUCK_NS;
    return done;
}

bool screen_capture(struct screen *screen, const struct scene_views *views,
                    const struct screen_content *content, int rotation,
                    const struct surface *surface, struct error *error)
{
    struct renderer_config rendering = screen->rendering;
    rendering.output = surface->size;
    rendering.rotation = rotation;
    rendering.threads = 1;
    struct renderer *renderer = scene_views_create_renderer(rendering, views, error);
    struct frame_lists lists;
    struct damage damage;
    bool done =
        renderer && list_frame(screen, content, &lists, error) &&
        renderer_draw_scenes(renderer, lists.scenes, lists.overlay, surface, &damage, error);
    renderer_destroy(renderer);
    return done;
}
