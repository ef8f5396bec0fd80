#include "render/placed_scene.h"

#include <stdlib.h>

static const struct draw_list no_list;

/* Tells the frames and the scaler where the scene is now. */
static void apply_place(struct placed_scene *placed)
{
    struct rect place = rect_moved(placed->placement.scene, placed->offset.x, placed->offset.y);
    struct rect shown = rect_intersect(place, placed->placement.window);
    struct frame *frame = &placed->screen.frame;
    frame->scene = rect_is_empty(shown) ? (struct rect){0} : shown;
    frame->origin = (struct point){place.x, place.y};
    if (frame->scaler) {
        struct point first = scaler_place(&placed->scaler, frame->origin);
        placed->scene.frame.origin = (struct point){-first.x, -first.y};
    }
}

static bool init_scaling(struct placed_scene *placed, struct size scene, enum filter filter)
{
    struct rasterizer *rasterizer = placed->rasterizer;
    struct scaler *scaler = &placed->scaler;
    struct frame *frame = &placed->screen.frame;
    if (!scaler_init(scaler, rasterizer->kernels, scene, &placed->placement, frame->output,
                     filter) ||
        !composition_init(&placed->scene, &rasterizer->pool, scaler->picture.size,
                          rect_of_size(scaler->picture.size)))
        return false;
    frame->scaler = scaler;
    apply_place(placed);
    return rasterizer_reserve_row_buffers(rasterizer, scaler_row_buffer_pixels(scaler));
}

struct placed_scene *placed_scene_create_unscaled(struct rasterizer *rasterizer,
                                                  const struct rotation *rotation,
                                                  struct placement placement)
{
    struct placed_scene *placed = calloc(1, sizeof *placed);
    if (!placed ||
        !composition_init(&placed->screen, &rasterizer->pool, rotation->frame, (struct rect){0})) {
        placed_scene_destroy(placed);
        return NULL;
    }
    placed->rasterizer = rasterizer;
    placed->placement = placement;
    placed->screen.frame.overlay = rotation->visible;
    placed->layout = transition_lay_out(TRANSITION_FADE, 0, rotation->visible);
    apply_place(placed);
    return placed;
}

struct placed_scene *placed_scene_create(struct rasterizer *rasterizer,
                                         const struct rotation *rotation,
                                         const struct renderer_config *config, struct error *error)
{
    const struct size scene = config->scene;
    const struct placement placement = placement_moved(
        placement_of(config), (struct point){rotation->visible.x, rotation->visible.y});
    struct placed_scene *placed = placed_scene_create_unscaled(rasterizer, rotation, placement);
    if (!placed) {
        (void)fail_memory(error);
        return NULL;
    }
    if (size_equal(scene, rect_size(placement.scene)) || rect_is_empty(placement.window) ||
        init_scaling(placed, scene, config->filter))
        return placed;
    placed_scene_destroy(placed);
    (void)fail_system(
        error,
        "out of memory for scaling a scene of %dx%d; give [scene] a smaller size, or fit = center",
        scene.width, scene.height);
    return NULL;
}

void placed_scene_destroy(struct placed_scene *placed)
{
    if (!placed)
        return;
    composition_finish(&placed->screen);
    scaler_finish(&placed->scaler);
    composition_finish(&placed->scene);
    backdrop_finish(&placed->backdrop);
    free(placed);
}

void placed_scene_move(struct placed_scene *placed, struct point offset)
{
    if (offset.x == placed->offset.x && offset.y == placed->offset.y)
        return;
    placed->offset = offset;
    apply_place(placed);
    block_map_add_box(&placed->screen.changed, box_of_rect(placed->placement.window));
    if (placed->screen.frame.scaler)
        composition_invalidate(&placed->scene);
}

/* The backdrop is a picture of the scene at its own place, so a scene that has moved has none. */
static bool update_front(struct placed_scene *placed, struct composition *front,
                         const struct draw_list *scene, const struct draw_list *overlay)
{
    if (placed->offset.x == 0 && placed->offset.y == 0 && !rect_is_empty(front->frame.scene))
        return backdrop_update(&placed->backdrop, front, scene, overlay);
    front->frame.backdrop = NULL;
    return composition_update(front, scene, overlay, (struct backdrop_records){0});
}

static void draw_backdrop(struct placed_scene *placed, const struct composition *front,
                          const struct block_map *blocks)
{
    if (front->frame.backdrop)
        placed->backdrop_bytes_written +=
            backdrop_draw(&placed->backdrop, placed->rasterizer, blocks);
}

static bool draw_scaler_picture(struct placed_scene *placed, const struct draw_list *scene)
{
    if (!update_front(placed, &placed->scene, scene, &no_list))
        return false;
    struct block_map *changed = &placed->scene.changed;
    scaler_map_changes(&placed->scaler, changed, &placed->screen.changed);
    draw_backdrop(placed, &placed->scene, changed);
    rasterizer_draw(placed->rasterizer, (struct render_pass){&placed->scene, changed,
                                                             .surface = &placed->scaler.picture});
    return true;
}

bool placed_scene_update(struct placed_scene *placed, const struct draw_list *scene,
                         const struct draw_list *overlay)
{
    const struct frame *frame = &placed->screen.frame;
    if (rect_is_empty(frame->scene))
        scene = &no_list;
    else if (frame->scaler && !draw_scaler_picture(placed, scene))
        return false;
    if (frame->scaler)
        return composition_update(&placed->screen, &no_list, overlay, (struct backdrop_records){0});
    return update_front(placed, &placed->screen, scene, overlay);
}

void placed_scene_prepare(struct placed_scene *placed, const struct block_map *blocks)
{
    draw_backdrop(placed, &placed->screen, blocks);
}
