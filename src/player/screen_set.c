#include "player/screen_set.h"

#include "base/monotonic.h"

void screen_set_init(struct screen_set *set, const struct output_config *config,
                     const struct scene *scene)
{
    const struct display_list displays = output_config_displays(config);
    *set = (struct screen_set){.config = config, .count = displays.count};
    for (int i = 0; i < set->count; i++)
        set->items[i].display = displays.items[i];
    scene_views_add(&set->views, scene);
}

void screen_set_finish(struct screen_set *set)
{
    for (int i = 0; i < set->count; i++)
        screen_finish(&set->items[i]);
}

static bool have_same_place(const struct renderer_config *a, const struct renderer_config *b)
{
    return size_equal(a->whole, b->whole) && a->origin.x == b->origin.x &&
           a->origin.y == b->origin.y;
}

bool screen_set_arrange(struct screen_set *set, struct error *error)
{
    struct renderer_config renderings[MAX_DISPLAYS];
    output_config_arrange(set->config, renderings);
    for (int i = 0; i < set->count; i++) {
        struct screen *screen = &set->items[i];
        if (screen_is_on(screen) && have_same_place(&screen->rendering, &renderings[i]))
            continue;
        screen->rendering = renderings[i];
        if (screen->display->state == DISPLAY_ON &&
            !screen_start(screen, &set->views, set->config->planes, error))
            return false;
    }
    return true;
}

/* A scene cannot be taken back from a renderer, so only one is added to, when all else is done. */
static bool prepare_renderers(struct screen_set *set, const struct scene_views *views,
                              enum scene_change change, struct renderer **renderers,
                              struct error *error)
{
    struct renderer *kept =
        change == CHANGE_TRANSITION ? set->items[screen_set_main(set)].renderer : NULL;
    for (int i = 0; i < set->count; i++) {
        const struct screen *screen = &set->items[i];
        if (screen_is_on(screen) && screen->renderer != kept &&
            !(renderers[i] = scene_views_create_renderer(screen->rendering, views, error)))
            return false;
    }
    return !kept || scene_view_add_to(kept, &views->items[views->count - 1], error);
}

bool screen_set_change_scene(struct screen_set *set, const struct scene *scene,
                             enum scene_change change, struct error *error)
{
    struct scene_views views = set->views;
    if (change != CHANGE_TRANSITION)
        views.count = change == CHANGE_RELAYOUT ? views.count - 1 : 0;
    scene_views_add(&views, scene);
    struct renderer *renderers[MAX_DISPLAYS] = {0};
    if (!prepare_renderers(set, &views, change, renderers, error)) {
        for (int i = 0; i < set->count; i++)
            renderer_destroy(renderers[i]);
        return false;
    }
    set->views = views;
    for (int i = 0; i < set->count; i++) {
        struct screen *screen = &set->items[i];
        if (renderers[i]) {
            renderer_destroy(screen->renderer);
            screen->renderer = renderers[i];
        }
        if (screen_is_on(screen))
            screen_follow_views(screen, &views, set->config->planes);
    }
    return true;
}

void screen_set_keep_scenes(struct screen_set *set, int count)
{
    scene_views_keep(&set->views, count);
    for (int i = 0; i < set->count; i++) {
        struct screen *screen = &set->items[i];
        if (!screen_is_on(screen))
            continue;
        renderer_keep_scenes(screen->renderer, count);
        screen_follow_views(screen, &set->views, set->config->planes);
    }
}

static int rank_as_main(const struct screen *screen)
{
    if (screen_is_on(screen))
        return 3;
    if (screen->display->info.size.width == 0)
        return 0;
    return screen->display->state == DISPLAY_WAITING ? 1 : 2;
}

int screen_set_main(const struct screen_set *set)
{
    int best = 0;
    for (int i = 1; i < set->count; i++)
        if (rank_as_main(&set->items[i]) > rank_as_main(&set->items[best]))
            best = i;
    return best;
}

int screen_set_choose_clock(const struct screen_set *set)
{
    const int64_t now_ns = monotonic_ns();
    for (int i = 0; i < set->count; i++)
        if (screen_is_on(&set->items[i]) && !screen_is_stuck(&set->items[i], now_ns))
            return i;
    return screen_set_main(set);
}

/* Draws a screen of a row or a column at its place in a picture of them all. */
static bool capture_at_place(struct screen_set *set, struct screen *screen,
                             const struct screen_content *content, struct surface surface,
                             struct error *error)
{
    const struct renderer_config *rendering = &screen->rendering;
    surface.size = size_rotated(rendering->output, rendering->rotation);
    if (surface.size.width == 0)
        return true;
    surface.pixels +=
        rendering->origin.y * surface.pitch_bytes + rendering->origin.x * sizeof(color);
    return screen_capture(screen, &set->views, content, 0, &surface, error);
}

bool screen_set_capture(struct screen_set *set, const struct screen_content *contents,
                        struct screenshot *screenshot, struct error *error)
{
    const int index = screen_set_main(set);
    const struct renderer_config *rendering = &set->items[index].rendering;
    if (rendering->whole.width == 0)
        return screenshot_init(screenshot, rendering->output, error) &&
               screen_capture(&set->items[index], &set->views, &contents[index],
                              rendering->rotation, &screenshot->surface, error);
    bool done = screenshot_init(screenshot, rendering->whole, error);
    for (int i = 0; done && i < set->count; i++)
        done = capture_at_place(set, &set->items[i], &contents[i], screenshot->surface, error);
    return done;
}
