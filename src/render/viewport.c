#include "render/viewport.h"

#include <stdlib.h>

static const struct draw_list no_list;

static bool init_scaling(struct viewport *viewport, struct size scene, enum filter filter)
{
    struct rasterizer *rasterizer = viewport->rasterizer;
    struct frame *frame = &viewport->screen.frame;
    frame->scaler = &viewport->scaler;
    return composition_init(&viewport->scene, &rasterizer->pool, scene, rect_of_size(scene)) &&
           scaler_init(&viewport->scaler, rasterizer->kernels, scene, frame->scene, frame->output,
                       filter) &&
           rasterizer_reserve_row_buffers(rasterizer, scaler_row_buffer_pixels(&viewport->scaler));
}

struct viewport *viewport_create_unscaled(struct rasterizer *rasterizer,
                                          const struct rotation *rotation, struct rect dest)
{
    struct viewport *viewport = calloc(1, sizeof *viewport);
    if (!viewport ||
        !composition_init(&viewport->screen, &rasterizer->pool, rotation->frame, dest)) {
        viewport_destroy(viewport);
        return NULL;
    }
    viewport->rasterizer = rasterizer;
    viewport->screen.frame.overlay = rotation->visible;
    viewport->layout = transition_lay_out(TRANSITION_FADE, 0, rotation->visible);
    return viewport;
}

struct viewport *viewport_create(struct rasterizer *rasterizer, const struct rotation *rotation,
                                 struct size scene, enum fit fit, enum filter filter,
                                 struct error *error)
{
    struct rect dest = fit_place(fit, scene, rect_size(rotation->visible));
    dest.x += rotation->visible.x;
    dest.y += rotation->visible.y;
    struct viewport *viewport = viewport_create_unscaled(rasterizer, rotation, dest);
    if (!viewport) {
        (void)fail_memory(error);
        return NULL;
    }
    if (size_equal(scene, rect_size(dest)) || init_scaling(viewport, scene, filter))
        return viewport;
    viewport_destroy(viewport);
    (void)fail_system(
        error,
        "out of memory for scaling a scene of %dx%d; give [scene] a smaller size, or fit = center",
        scene.width, scene.height);
    return NULL;
}

void viewport_destroy(struct viewport *viewport)
{
    if (!viewport)
        return;
    composition_finish(&viewport->screen);
    scaler_finish(&viewport->scaler);
    composition_finish(&viewport->scene);
    backdrop_finish(&viewport->backdrop);
    free(viewport);
}

static void draw_backdrop(struct viewport *viewport, const struct composition *front,
                          const struct block_map *blocks)
{
    if (front->frame.backdrop)
        viewport->backdrop_bytes_written +=
            backdrop_draw(&viewport->backdrop, viewport->rasterizer, blocks);
}

bool viewport_update(struct viewport *viewport, const struct draw_list *scene,
                     const struct draw_list *overlay)
{
    if (!viewport->screen.frame.scaler)
        return backdrop_update(&viewport->backdrop, &viewport->screen, scene, overlay);
    if (!backdrop_update(&viewport->backdrop, &viewport->scene, scene, &no_list))
        return false;
    struct block_map *changed = &viewport->scene.changed;
    scaler_map_changes(&viewport->scaler, changed, &viewport->screen.changed);
    draw_backdrop(viewport, &viewport->scene, changed);
    rasterizer_draw(
        viewport->rasterizer,
        (struct render_pass){&viewport->scene, changed, .surface = &viewport->scaler.picture});
    return composition_update(&viewport->screen, &no_list, overlay, (struct backdrop_records){0});
}

void viewport_prepare(struct viewport *viewport, const struct block_map *blocks)
{
    draw_backdrop(viewport, &viewport->screen, blocks);
}
