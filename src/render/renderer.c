/* Runs the steps of a frame, which render/tile.h explains. */
#include "render/renderer.h"

#include <stdlib.h>

#include "render/backdrop.h"
#include "render/rasterizer.h"
#include "render/rotation.h"
#include "render/scaler.h"

struct renderer {
    struct rasterizer rasterizer;
    struct kernels kernels;
    struct rotation rotation;
    struct backdrop backdrop;
    struct composition scene; /* this and the scaler are used only if the scene is scaled */
    struct scaler scaler;
    struct composition screen;
    struct block_map stale[MAX_SURFACES]; /* blocks that changed since each surface was drawn */
    uint64_t bytes_written, backdrop_bytes_written;
};

static const struct draw_list no_list;

static bool init_screen(struct renderer *renderer, struct rect dest)
{
    struct size output = renderer->rotation.frame;
    renderer->screen.frame.overlay = renderer->rotation.visible;
    for (int i = 0; i < MAX_SURFACES; i++)
        if (!block_map_init(&renderer->stale[i], output))
            return false;
    return composition_init(&renderer->screen, &renderer->rasterizer.pool, output, dest);
}

static bool init_scaling(struct renderer *renderer, const struct renderer_config *setup,
                         struct rect dest)
{
    if (!composition_init(&renderer->scene, &renderer->rasterizer.pool, setup->scene,
                          rect_of_size(setup->scene)) ||
        !scaler_init(&renderer->scaler, &renderer->kernels, setup->scene, dest,
                     renderer->rotation.frame, setup->filter))
        return false;
    renderer->screen.frame.scaler = &renderer->scaler;
    return rasterizer_add_row_buffers(&renderer->rasterizer, &renderer->scaler);
}

static bool init_renderer(struct renderer *renderer, const struct renderer_config *setup,
                          struct error *error)
{
    struct size scene = setup->scene;
    renderer->rotation = rotation_of_output(setup->output, setup->rotation);
    struct rect dest = fit_place(setup->fit, scene, size_rotated(setup->output, setup->rotation));
    dest.x += renderer->rotation.visible.x;
    dest.y += renderer->rotation.visible.y;
    if (!kernels_choose(&renderer->kernels, setup->cpu, error))
        return false;
    if (!rasterizer_init(&renderer->rasterizer, &renderer->kernels, setup->threads) ||
        !init_screen(renderer, dest))
        return fail_memory(error);
    if (size_equal(scene, (struct size){dest.width, dest.height}) ||
        init_scaling(renderer, setup, dest))
        return true;
    return fail_system(
        error,
        "out of memory for scaling a scene of %dx%d; give [scene] a smaller size, or fit = center",
        scene.width, scene.height);
}

struct renderer *renderer_create(const struct renderer_config *setup, struct error *error)
{
    struct renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        (void)fail_memory(error);
        return NULL;
    }
    if (init_renderer(renderer, setup, error))
        return renderer;
    renderer_destroy(renderer);
    return NULL;
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_finish(&renderer->stale[i]);
    composition_finish(&renderer->screen);
    scaler_finish(&renderer->scaler);
    composition_finish(&renderer->scene);
    backdrop_finish(&renderer->backdrop);
    rasterizer_finish(&renderer->rasterizer);
    free(renderer);
}

/* Draws a pass, after the tiles of the backdrop that it reads. Returns the bytes written. */
static size_t draw_pass(struct renderer *renderer, struct render_pass pass)
{
    if (pass.composition->frame.backdrop)
        renderer->backdrop_bytes_written +=
            backdrop_draw(&renderer->backdrop, &renderer->rasterizer, pass.blocks);
    return rasterizer_draw(&renderer->rasterizer, pass);
}

static bool update_screen(struct renderer *renderer, const struct draw_list *scene,
                          const struct draw_list *overlay)
{
    if (!renderer->screen.frame.scaler)
        return backdrop_update(&renderer->backdrop, &renderer->screen, scene, overlay);
    if (!backdrop_update(&renderer->backdrop, &renderer->scene, scene, &no_list))
        return false;
    scaler_map_changes(&renderer->scaler, &renderer->scene.changed, &renderer->screen.changed);
    draw_pass(renderer, (struct render_pass){&renderer->scene, &renderer->scene.changed,
                                             .surface = &renderer->scaler.picture});
    return composition_update(&renderer->screen, &no_list, overlay, (struct backdrop_records){0});
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *scene,
                   const struct draw_list *overlay, const struct surface *surface,
                   struct damage *damage, struct error *error)
{
    if (!update_screen(renderer, scene, overlay))
        return fail_memory(error);
    struct block_map *changed = &renderer->screen.changed;
    block_map_to_damage(changed, damage);
    rotation_transform_damage(&renderer->rotation, damage);
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_add_map(&renderer->stale[i], changed);
    block_map_clear(changed);

    struct render_pass pass = {&renderer->screen, &renderer->stale[surface->index],
                               .surface = surface, .degrees = renderer->rotation.degrees};
    renderer->bytes_written += draw_pass(renderer, pass);
    return true;
}

struct render_stats renderer_stats(const struct renderer *renderer)
{
    return (struct render_stats){renderer->kernels.name, renderer->rasterizer.pool.size,
                                 renderer->bytes_written, renderer->backdrop_bytes_written};
}
