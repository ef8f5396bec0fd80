#include "player/planes/scaled_scene.h"

/* The part of the scene that the screen shows. The plane's picture holds no more than that. */
static struct rect part_in_view(const struct plane_screen *screen)
{
    const struct rect whole = rect_of_size(screen->rendering.scene);
    return rect_intersect(rect_stretched(screen->shown, screen->place, whole), whole);
}

struct plane_state scaled_scene_state(const struct plane_screen *screen)
{
    const struct size size = rect_size(part_in_view(screen));
    return plane_screen_state(screen, size, rect_of_size(size), screen->shown);
}

plane_buffer_id scaled_scene_acquire(struct scaled_scene *scene, struct display *display,
                                     const struct plane_screen *screen)
{
    const struct renderer_config rendering =
        plane_screen_rendering(screen, screen->rendering.scene, part_in_view(screen));
    struct error error;
    if (!scene->renderer && !(scene->renderer = renderer_create(&rendering, &error)))
        return 0;
    for (int i = 0; i < MAX_SURFACES; i++) {
        plane_buffer_id *buffer = &scene->buffers[i];
        if (*buffer && display->plane_ops->is_busy(display, *buffer))
            continue;
        if (!*buffer)
            *buffer = display->plane_ops->create_buffer(display, rendering.output,
                                                        (enum plane_format)screen->format);
        scene->current = i;
        return *buffer;
    }
    return 0;
}

bool scaled_scene_draw(struct scaled_scene *scene, struct display *display,
                       const struct draw_list *list, struct error *error)
{
    static const struct draw_list no_overlay;
    const struct surface *buffer =
        display->plane_ops->surface_of(display, scene->buffers[scene->current]);
    if (!buffer) /* The display has changed, and will drop this frame. */
        return true;
    struct surface surface = *buffer;
    surface.index = scene->current;
    struct damage damage;
    return renderer_draw(scene->renderer, list, &no_overlay, &surface, &damage, error);
}

void scaled_scene_finish(struct scaled_scene *scene, struct display *display)
{
    for (int i = 0; i < MAX_SURFACES; i++)
        if (scene->buffers[i])
            display->plane_ops->release_buffer(display, scene->buffers[i]);
    renderer_destroy(scene->renderer);
    *scene = (struct scaled_scene){0};
}
