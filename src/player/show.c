#include "player/show.h"

bool show_init(struct show *show, struct scene *scene, const struct show_order *order,
               struct error *error)
{
    *show = (struct show){.scene = scene ? scene : scene_open(&order->request, error)};
    if (!show->scene)
        return false;
    show->world = world_create(&show->scene->plan, order->period_s, order->host);
    if (show->world)
        return true;
    show_finish(show);
    return fail_memory(error);
}

void show_finish(struct show *show)
{
    world_destroy(show->world);
    scene_destroy(show->scene);
    *show = (struct show){0};
}
