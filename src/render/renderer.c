/* The steps of a frame. render/tile.h explains them. */
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "render/canvas.h"
#include "render/history.h"

struct renderer {
    struct canvas canvas;
    struct kernels kernels;
    struct frame frame;
    struct bins bins;
    struct history history;
    struct block_map changed;             /* since the frame before */
    struct block_map stale[MAX_SURFACES]; /* since each surface was last drawn */
    color background;                     /* of the frame before; 0 if there was none */
    uint64_t bytes_written;
};

static bool init_maps(struct renderer *renderer, struct size output)
{
    for (int i = 0; i < MAX_SURFACES; i++)
        if (!block_map_init(&renderer->stale[i], output))
            return false;
    return block_map_init(&renderer->changed, output);
}

static struct rect centre(struct size scene, struct size output)
{
    return (struct rect){floor_div(output.width - scene.width, 2),
                         floor_div(output.height - scene.height, 2), scene.width, scene.height};
}

struct renderer *renderer_create(const struct render_setup *setup, struct error *error)
{
    struct kernels kernels;
    if (!kernels_choose(&kernels, setup->cpu, error))
        return NULL;

    struct renderer *renderer = aligned_alloc(_Alignof(struct renderer), sizeof *renderer);
    if (renderer)
        memset(renderer, 0, sizeof *renderer);
    if (!renderer || !init_maps(renderer, setup->output)) {
        renderer_destroy(renderer);
        (void)fail_memory(error);
        return NULL;
    }
    renderer->kernels = kernels;
    renderer->frame.output = setup->output;
    renderer->frame.scene = centre(setup->scene, setup->output);
    renderer->canvas.kernels = &renderer->kernels;
    renderer->canvas.frame = &renderer->frame;
    renderer->canvas.bins = &renderer->bins;
    return renderer;
}

void renderer_destroy(struct renderer *renderer)
{
    if (!renderer)
        return;
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_finish(&renderer->stale[i]);
    block_map_finish(&renderer->changed);
    history_finish(&renderer->history);
    bins_finish(&renderer->bins);
    frame_finish(&renderer->frame);
    free(renderer);
}

/* The one walk over all items: a few at a time, so that their footprints stay in the cache. */
static void survey_items(struct renderer *renderer)
{
    struct footprint footprints[HISTORY_STEP];
    for (size_t i = 0; i < renderer->frame.layers.count; i++) {
        const struct layer *layer = &renderer->frame.layers.items[i];
        for (uint32_t first = layer->first; first < layer->end; first += HISTORY_STEP) {
            uint32_t count = min64(layer->end - first, HISTORY_STEP);
            layer_footprints(layer, first, count, footprints);
            bins_add(&renderer->bins, footprints, count);
            history_add(&renderer->history, footprints, count);
        }
        history_end_layer(&renderer->history);
    }
    bins_end(&renderer->bins);
}

static void find_changes(struct renderer *renderer)
{
    const struct frame *frame = &renderer->frame;
    block_map_clear(&renderer->changed);
    history_compare(&renderer->history, &renderer->changed);
    if (frame->background != renderer->background) {
        struct rect area = rect_of_size(frame->output);
        if (renderer->background != 0)
            area = rect_intersect(area, frame->scene);
        block_map_add_box(&renderer->changed, box_of_rect(area));
        renderer->background = frame->background;
    }
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_add_map(&renderer->stale[i], &renderer->changed);
}

/* Returns the bytes written. */
static size_t draw_row(struct canvas *canvas, const struct block_map *stale, int row,
                       const struct surface *surface)
{
    size_t bytes = 0;
    for (int column = 0; column < stale->grid.width; column++) {
        block_set blocks = block_map_row(stale, row)[column];
        if (!blocks)
            continue;
        canvas_compose(canvas, (struct point){column * TILE_WIDTH, row * TILE_HEIGHT}, blocks);
        bytes += canvas_store(canvas, surface, blocks);
    }
    return bytes;
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *scene,
                   const struct draw_list *overlay, const struct surface *surface,
                   struct damage *damage, struct error *error)
{
    if (!frame_load(&renderer->frame, scene, overlay) ||
        !bins_begin(&renderer->bins, &renderer->frame) ||
        !history_begin(&renderer->history, &renderer->frame))
        return fail_memory(error);
    survey_items(renderer);
    find_changes(renderer);
    block_map_outline(&renderer->changed, damage);

    struct block_map *stale = &renderer->stale[surface->index];
    for (int row = 0; row < stale->grid.height; row++)
        if (stale->row_in_use[row])
            renderer->bytes_written += draw_row(&renderer->canvas, stale, row, surface);
    renderer->kernels.flush();
    block_map_clear(stale);
    return true;
}

struct render_facts renderer_facts(const struct renderer *renderer)
{
    return (struct render_facts){renderer->kernels.name, 1, renderer->bytes_written};
}
