/* What an output remembers of the scenes on screen, so that it can make a renderer for them. */
#pragma once

#include "render/renderer.h"
#include "scene/scene.h"

struct scene_view {
    struct size size;
    struct scene_settings settings;
};

/* Oldest first. All zeros is empty. */
struct scene_views {
    struct scene_view items[MAX_SCENES];
    int count;
};

/* As renderer_add_scene() and renderer_keep_scenes(). */
const struct scene_view *scene_views_add(struct scene_views *views, const struct scene *scene);
void scene_views_keep(struct scene_views *views, int count);

/* The highest of the scenes' caps, or 0 if one has none. */
struct ratio scene_views_fps(const struct scene_views *views);

/* Returns the configuration with this scene's size, fit and filter. */
struct renderer_config scene_view_apply(struct renderer_config rendering,
                                        const struct scene_view *view);

bool scene_view_add_to(struct renderer *renderer, const struct scene_view *view,
                       struct error *error);

/* A renderer that has all the scenes. The configuration's own scene is ignored. NULL on failure. */
struct renderer *scene_views_create_renderer(struct renderer_config rendering,
                                             const struct scene_views *views, struct error *error);
