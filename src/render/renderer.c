/* The steps of a frame. render/tile.h explains them. */
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "render/backdrop.h"
#include "render/canvas.h"
#include "render/rotation.h"
#include "render/scaler.h"
#include "render/store.h"

struct renderer {
    struct canvas canvas;
    struct kernels kernels;
    struct rotation rotation;
    struct backdrop backdrop;
    struct composition scene; /* this and the scaler are used only if the scene is scaled */
    struct scaler scaler;
    struct composition screen;
    struct block_map stale[MAX_SURFACES]; /* since each surface was last drawn */
    uint64_t bytes_written;
};

static const struct draw_list no_list;

static bool init_screen(struct renderer *renderer, struct rect place)
{
    struct size output = renderer->rotation.frame;
    renderer->screen.frame.overlay = renderer->rotation.seen;
    for (int i = 0; i < MAX_SURFACES; i++)
        if (!block_map_init(&renderer->stale[i], output))
            return false;
    return composition_init(&renderer->screen, output, place);
}

static bool init_scaling(struct renderer *renderer, const struct render_setup *setup,
                         struct rect place)
{
    if (!composition_init(&renderer->scene, setup->scene, rect_of_size(setup->scene)) ||
        !scaler_init(&renderer->scaler, &renderer->kernels, setup->scene, place,
                     renderer->rotation.frame, setup->filter))
        return false;
    renderer->screen.frame.scaler = &renderer->scaler;
    renderer->canvas.scratch = scaler_create_scratch(&renderer->scaler);
    return renderer->canvas.scratch;
}

static bool init_renderer(struct renderer *renderer, const struct render_setup *setup,
                          struct error *error)
{
    struct size scene = setup->scene;
    renderer->rotation = rotation_of_output(setup->output, setup->rotation);
    struct rect place = fit_place(setup->fit, scene, size_turned(setup->output, setup->rotation));
    place.x += renderer->rotation.seen.x;
    place.y += renderer->rotation.seen.y;
    renderer->canvas.kernels = &renderer->kernels;
    if (!kernels_choose(&renderer->kernels, setup->cpu, error))
        return false;
    if (!init_screen(renderer, place))
        return fail_memory(error);
    if (size_equal(scene, (struct size){place.width, place.height}) ||
        init_scaling(renderer, setup, place))
        return true;
    return fail_system(
        error,
        "out of memory for scaling a scene of %dx%d; give [scene] a smaller size, or fit = center",
        scene.width, scene.height);
}

struct renderer *renderer_create(const struct render_setup *setup, struct error *error)
{
    struct renderer *renderer = aligned_alloc(_Alignof(struct renderer), sizeof *renderer);
    if (!renderer) {
        (void)fail_memory(error);
        return NULL;
    }
    memset(renderer, 0, sizeof *renderer);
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
    free(renderer->canvas.scratch);
    free(renderer);
}

/* Blocks to compose, and where they go: to a surface, or else to a backdrop's tiles. */
struct pass {
    const struct composition *composition;
    struct block_map *blocks;
    const struct surface *surface;
    int degrees; /* by which the surface is turned */
    struct tile_pixels *tiles;
};

/* Writes only to the canvas and to this row's part of the target. Returns a surface's bytes. */
static size_t draw_row(struct canvas *canvas, const struct pass *pass, int row)
{
    const struct frame *frame = &pass->composition->frame;
    size_t bytes = 0;
    for (int column = 0; column < pass->blocks->grid.width; column++) {
        block_set blocks = block_map_row(pass->blocks, row)[column];
        struct point corner = {column * TILE_WIDTH, row * TILE_HEIGHT};
        if (!blocks)
            continue;
        if (pass->surface)
            blocks = store_widen(blocks, pass->surface->format, pass->degrees);
        canvas_compose(canvas, pass->composition, corner, blocks);
        if (pass->surface)
            bytes += store_canvas(canvas, pass->surface, pass->degrees, blocks);
        else if (!rect_is_empty(rect_intersect(canvas->place, frame->scene)))
            canvas->kernels->copy(&pass->tiles[frame_backdrop_index(frame, corner)],
                                  &canvas->pixels, blocks);
    }
    return bytes;
}

/* Empties the pass's set of blocks. */
static size_t draw_pass(struct renderer *renderer, struct pass pass)
{
    size_t bytes = 0;
    for (int row = 0; row < pass.blocks->grid.height; row++)
        if (pass.blocks->row_in_use[row])
            bytes += draw_row(&renderer->canvas, &pass, row);
    renderer->kernels.flush();
    block_map_clear(pass.blocks);
    return bytes;
}

/* Gives a composition the scene, with its still part as the backdrop. */
static bool update_scene(struct renderer *renderer, struct composition *composition,
                         const struct draw_list *scene, const struct draw_list *overlay)
{
    struct backdrop *backdrop = &renderer->backdrop;
    struct draw_list rest = backdrop_update(backdrop, scene, composition);
    if (backdrop->batch_count > 0)
        draw_pass(renderer, (struct pass){&backdrop->composition, &backdrop->composition.changed,
                                          .tiles = backdrop->tiles});
    return composition_update(composition, &rest, overlay);
}

static bool update_screen(struct renderer *renderer, const struct draw_list *scene,
                          const struct draw_list *overlay)
{
    if (!renderer->screen.frame.scaler)
        return update_scene(renderer, &renderer->screen, scene, overlay);
    if (!update_scene(renderer, &renderer->scene, scene, &no_list))
        return false;
    scaler_map_changes(&renderer->scaler, &renderer->scene.changed, &renderer->screen.changed);
    draw_pass(renderer, (struct pass){&renderer->scene, &renderer->scene.changed,
                                      .surface = &renderer->scaler.picture});
    return composition_update(&renderer->screen, &no_list, overlay);
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *scene,
                   const struct draw_list *overlay, const struct surface *surface,
                   struct damage *damage, struct error *error)
{
    if (!update_screen(renderer, scene, overlay))
        return fail_memory(error);
    struct block_map *changed = &renderer->screen.changed;
    block_map_outline(changed, damage);
    rotation_turn_damage(&renderer->rotation, damage);
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_add_map(&renderer->stale[i], changed);
    block_map_clear(changed);

    struct pass pass = {&renderer->screen, &renderer->stale[surface->index], .surface = surface,
                        .degrees = renderer->rotation.degrees};
    renderer->bytes_written += draw_pass(renderer, pass);
    return true;
}

struct render_facts renderer_facts(const struct renderer *renderer)
{
    return (struct render_facts){renderer->kernels.name, 1, renderer->bytes_written};
}
