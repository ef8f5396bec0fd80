#include "player/scene_views.h"

#include <string.h>

const struct scene_view *scene_views_add(struct scene_views *views, const struct scene *scene)
{
    scene_views_keep(views, MAX_SCENES - 1);
    views->items[views->count] = (struct scene_view){scene->plan.size, scene->settings};
    return &views->items[views->count++];
}

void scene_views_keep(struct scene_views *views, int count)
{
    if (views->count <= count)
        return;
    memmove(views->items, views->items + views->count - count, count * sizeof views->items[0]);
    views->count = count;
}

struct ratio scene_views_fps(const struct scene_views *views)
{
    struct ratio highest = {0, 1};
    for (int i = 0; i < views->count; i++) {
        struct ratio fps = views->items[i].settings.fps;
        if (fps.num == 0)
            return fps;
        if (fps.num * highest.den > highest.num * fps.den)
            highest = fps;
    }
    return highest;
}

struct renderer_config scene_view_apply(struct renderer_config rendering,
                                        const struct scene_view *view)
{
    rendering.scene = view->size;
    rendering.fit = view->settings.fit;
    rendering.filter = view->settings.filter;
    return rendering;
}

bool scene_view_add_to(struct renderer *renderer, const struct scene_view *view,
                       struct error *error)
{
    return renderer_add_scene(renderer, view->size, view->settings.fit, view->settings.filter,
                              error);
}

struct renderer *scene_views_create_renderer(struct renderer_config rendering,
                                             const struct scene_views *views, struct error *error)
{
    rendering = scene_view_apply(rendering, &views->items[0]);
    struct renderer *renderer = renderer_create(&rendering, error);
    for (int i = 1; renderer && i < views->count; i++) {
        if (!scene_view_add_to(renderer, &views->items[i], error)) {
            renderer_destroy(renderer);
            return NULL;
        }
    }
    return renderer;
}
