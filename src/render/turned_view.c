#include "render/turned_view.h"

#include <stdlib.h>

/* A frame is busy if it changes at least 1/4 of the output. */
#define BUSY_DIVISOR 4

/* A scene's first frame changes everything, so only the second shows whether it is busy. */
#define FIRST_WAIT_FRAMES 2

/* Room for a picture that fills the screen, and for almost as much other art. */
#define CACHE_BYTES_PER_OUTPUT_PIXEL 8
#define MIN_CACHE_BYTES (4 << 20)
#define MAX_CACHE_BYTES (64 << 20)

void turned_view_init(struct turned_view *view, const struct placed_scene *upright,
                      const struct rotation *rotation)
{
    *view = (struct turned_view){
        .upright = rotation->degrees && !upright->screen.frame.scaler ? upright : NULL,
        .rotation = *rotation,
        .frames_to_wait = FIRST_WAIT_FRAMES,
    };
}

void turned_view_finish(struct turned_view *view)
{
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_finish(&view->stale[i]);
    placed_scene_destroy(view->placed);
    draw_list_finish(&view->scene);
    draw_list_finish(&view->overlay);
    free(view->cache);
}

static bool is_busy(const struct block_map *changed, struct rect visible)
{
    return block_map_count(changed) * BLOCK_PIXELS * BUSY_DIVISOR >=
           (int64_t)visible.width * visible.height;
}

void turned_view_count_frame(struct turned_view *view, const struct block_map *changed)
{
    if (!view->upright)
        return;
    if (!changed || !is_busy(changed, view->rotation.visible))
        view->frames_to_wait = TURNED_WAIT_FRAMES;
    else if (view->frames_to_wait > 0)
        view->frames_to_wait--;
}

static bool allocate(struct turned_view *view)
{
    const struct rotation *rotation = &view->rotation;
    struct size output = size_rotated(rect_size(rotation->visible), rotation->degrees);
    for (int i = 0; i < MAX_SURFACES; i++)
        if (!block_map_init(&view->stale[i], output))
            return false;
    int64_t bytes = (int64_t)output.width * output.height * CACHE_BYTES_PER_OUTPUT_PIXEL;
    view->cache =
        turned_cache_create(rotation->degrees, clamp64(bytes, MIN_CACHE_BYTES, MAX_CACHE_BYTES));
    const struct rotation none = rotation_of_output(output, 0);
    const struct placement *upright = &view->upright->placement;
    const struct placement turned = {
        .scene = rect_rotated(upright->scene, rotation->frame, rotation->degrees),
        .window = rect_rotated(upright->window, rotation->frame, rotation->degrees),
    };
    view->placed = placed_scene_create_unscaled(view->upright->rasterizer, &none, turned);
    return view->cache && view->placed;
}

/* If memory runs out, the view keeps none. */
static bool reserve(struct turned_view *view)
{
    if (view->placed || allocate(view))
        return true;
    turned_view_finish(view);
    turned_view_init(view, view->upright, &view->rotation);
    return false;
}

static bool turn_lists(struct turned_view *view, const struct draw_list *scene,
                       const struct draw_list *overlay)
{
    if (!list_can_be_turned(scene) || !list_can_be_turned(overlay) || !reserve(view))
        return false;
    turned_cache_begin_frame(view->cache);
    return list_turn(&view->scene, scene, rect_size(view->upright->placement.scene), view->cache) &&
           list_turn(&view->overlay, overlay, rect_size(view->rotation.visible), view->cache);
}

bool turned_view_update(struct turned_view *view, const struct draw_list *scene,
                        const struct draw_list *overlay)
{
    if (!view->upright || view->frames_to_wait > 0)
        return false;
    bool has_lists = turn_lists(view, scene, overlay);
    if (has_lists && view->cache->has_unfinished && !view->is_in_use)
        return false; /* the next frame goes on with the copies */
    view->is_in_use = has_lists && !view->cache->has_unfinished &&
                      placed_scene_update(view->placed, &view->scene, &view->overlay);
    if (!view->is_in_use)
        view->frames_to_wait = TURNED_WAIT_FRAMES;
    return view->is_in_use;
}
