/* Runs the steps of a frame, which render/tile.h explains. */
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "render/turned_view.h"

struct renderer {
    struct rasterizer rasterizer;
    struct kernels kernels;
    struct rotation rotation;
    struct viewport *viewports[MAX_SCENES]; /* oldest first */
    int scene_count;
    /* The overlay of a frame with several scenes. A lone scene's viewport draws it itself. */
    struct composition overlay;
    struct block_map stale[MAX_SURFACES]; /* blocks that changed since each surface was drawn */
    struct turned_view turned;            /* of the newest scene */
    bool was_turned;                      /* the last frame was drawn from `turned` */
    uint64_t bytes_written, backdrop_bytes_written, turned_frames;
};

static const struct draw_list no_list;

static bool init_screen(struct renderer *renderer)
{
    struct size output = renderer->rotation.frame;
    renderer->overlay.frame.overlay = renderer->rotation.visible;
    renderer->overlay.frame.keeps_pixels = true;
    renderer->overlay.background = COLOR_BLACK; /* so that its first frame is not all damage */
    for (int i = 0; i < MAX_SURFACES; i++)
        if (!block_map_init(&renderer->stale[i], output))
            return false;
    return composition_init(&renderer->overlay, &renderer->rasterizer.pool, output,
                            rect_of_size(output));
}

static bool init_renderer(struct renderer *renderer, const struct renderer_config *setup,
                          struct error *error)
{
    renderer->rotation = rotation_of_output(setup->output, setup->rotation);
    if (!kernels_choose(&renderer->kernels, setup->cpu, error))
        return false;
    if (!rasterizer_init(&renderer->rasterizer, &renderer->kernels, setup->threads) ||
        !init_screen(renderer))
        return fail_memory(error);
    return renderer_add_scene(renderer, setup->scene, setup->fit, setup->filter, error);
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
    for (int i = 0; i < renderer->scene_count; i++)
        viewport_destroy(renderer->viewports[i]);
    turned_view_finish(&renderer->turned);
    composition_finish(&renderer->overlay);
    rasterizer_finish(&renderer->rasterizer);
    free(renderer);
}

bool renderer_add_scene(struct renderer *renderer, struct size size, enum fit fit,
                        enum filter filter, struct error *error)
{
    struct viewport *viewport =
        viewport_create(&renderer->rasterizer, &renderer->rotation, size, fit, filter, error);
    if (!viewport)
        return false;
    renderer_keep_scenes(renderer, MAX_SCENES - 1);
    renderer->viewports[renderer->scene_count++] = viewport;
    turned_view_finish(&renderer->turned);
    turned_view_init(&renderer->turned, viewport, &renderer->rotation);
    return true;
}

void renderer_keep_scenes(struct renderer *renderer, int count)
{
    struct viewport **viewports = renderer->viewports;
    while (renderer->scene_count > count) {
        viewport_destroy(viewports[0]);
        memmove(viewports, viewports + 1, --renderer->scene_count * sizeof *viewports);
    }
}

/* Adds the blocks in which a fade or a wipe has moved on. */
static void add_layout_changes(struct block_map *changed, const struct transition_layout *before,
                               const struct transition_layout *now)
{
    if (now->opacity != 0xff && now->opacity == before->opacity)
        return;
    block_map_add_box(changed,
                      box_of_rect(rect_intersect(before->outgoing.area, now->incoming.area)));
    block_map_add_box(changed,
                      box_of_rect(rect_intersect(before->incoming.area, now->outgoing.area)));
}

/*
 * Gives each viewport its layout for this frame, and describes it in `mixes`. Moves all changes
 * that can be seen to the newest viewport, and returns its map.
 */
static struct block_map *lay_out(struct renderer *renderer, const struct scene_frame *scenes,
                                 struct scene_mix mixes[MAX_SCENES])
{
    const struct rect whole = renderer->rotation.visible;
    struct block_map *behind = NULL;
    bool slides = false;
    for (int i = 0; i < renderer->scene_count; i++) {
        struct viewport *viewport = renderer->viewports[i];
        struct block_map *changed = &viewport->screen.changed;
        const struct transition_layout layout =
            transition_lay_out(scenes[i].kind, behind ? scenes[i].progress : FIXED_ONE, whole);
        if (behind) {
            block_map_clip(changed, box_of_rect(layout.incoming.area));
            block_map_clip(behind, box_of_rect(layout.outgoing.area));
            block_map_add_map(changed, behind);
            block_map_clear(behind);
        }
        add_layout_changes(changed, &viewport->layout, &layout);
        slides |= transition_is_sliding(&viewport->layout) || transition_is_sliding(&layout);
        viewport->layout = layout;
        mixes[i] = (struct scene_mix){
            &viewport->screen, rect_is_empty(layout.outgoing.area) ? NULL : &mixes[i - 1], layout};
        behind = changed;
    }
    /* A sliding scene is read at other tiles than those drawn, so all of its backdrop is due. */
    if (slides)
        block_map_add_box(behind, box_of_rect(whole));
    return behind;
}

static bool update_scenes(struct renderer *renderer, const struct scene_frame *scenes,
                          const struct draw_list *overlay)
{
    bool is_alone = renderer->scene_count == 1;
    for (int i = 0; i < renderer->scene_count; i++)
        if (!viewport_update(renderer->viewports[i], scenes[i].list, is_alone ? overlay : &no_list))
            return false;
    if (is_alone && renderer->overlay.tracker.now.batches.count == 0)
        return true;
    return composition_update(&renderer->overlay, &no_list, is_alone ? &no_list : overlay,
                              (struct backdrop_records){0});
}

/* Reports the changes, and moves them to the stale blocks of every surface. */
static void take_damage(struct block_map *changed, struct block_map stale[MAX_SURFACES],
                        struct damage *damage)
{
    block_map_to_damage(changed, damage);
    for (int i = 0; i < MAX_SURFACES; i++)
        block_map_add_map(&stale[i], changed);
    block_map_clear(changed);
}

static void draw_pass(struct renderer *renderer, struct viewport *const *viewports,
                      struct render_pass pass)
{
    for (int i = 0; i < renderer->scene_count; i++) {
        viewport_prepare(viewports[i], pass.blocks);
        renderer->backdrop_bytes_written += viewports[i]->backdrop_bytes_written;
        viewports[i]->backdrop_bytes_written = 0;
    }
    renderer->bytes_written += rasterizer_draw(&renderer->rasterizer, pass);
}

/*
 * A frame is drawn in one of two ways: upright, or from turned art. Each compares it only with its
 * own last frame, so the whole output counts as changed when the way changes.
 */
static void set_way(struct renderer *renderer, bool is_turned, struct block_map *changed)
{
    if (is_turned != renderer->was_turned)
        block_map_add_box(changed, box_of_rect(rect_of_size(changed->output)));
    renderer->was_turned = is_turned;
}

static void draw_turned(struct renderer *renderer, const struct surface *surface,
                        struct damage *damage)
{
    struct turned_view *turned = &renderer->turned;
    struct composition *screen = &turned->viewport->screen;
    set_way(renderer, true, &screen->changed);
    take_damage(&screen->changed, turned->stale, damage);
    draw_pass(renderer, &turned->viewport,
              (struct render_pass){screen, &turned->stale[surface->index], .surface = surface});
    renderer->turned_frames++;
}

static void draw_upright(struct renderer *renderer, const struct scene_frame *scenes,
                         const struct surface *surface, struct damage *damage)
{
    struct scene_mix mixes[MAX_SCENES];
    struct block_map *changed = lay_out(renderer, scenes, mixes);
    block_map_add_map(changed, &renderer->overlay.changed);
    block_map_clear(&renderer->overlay.changed);
    set_way(renderer, false, changed);
    turned_view_count_frame(&renderer->turned, renderer->scene_count == 1 ? changed : NULL);
    take_damage(changed, renderer->stale, damage);
    rotation_transform_damage(&renderer->rotation, damage);

    struct render_pass pass = {&renderer->viewports[0]->screen, &renderer->stale[surface->index],
                               .surface = surface, .degrees = renderer->rotation.degrees};
    if (renderer->scene_count > 1) {
        pass.composition = &renderer->overlay;
        pass.mix = &mixes[renderer->scene_count - 1];
    }
    draw_pass(renderer, renderer->viewports, pass);
}

bool renderer_draw_scenes(struct renderer *renderer, const struct scene_frame *scenes,
                          const struct draw_list *overlay, const struct surface *surface,
                          struct damage *damage, struct error *error)
{
    if (surface->format == FORMAT_RGB565 &&
        !rasterizer_reserve_packed_caches(&renderer->rasterizer))
        return fail_memory(error);
    if (renderer->scene_count == 1 && turned_view_update(&renderer->turned, scenes->list, overlay))
        draw_turned(renderer, surface, damage);
    else if (update_scenes(renderer, scenes, overlay))
        draw_upright(renderer, scenes, surface, damage);
    else
        return fail_memory(error);
    return true;
}

bool renderer_draw(struct renderer *renderer, const struct draw_list *scene,
                   const struct draw_list *overlay, const struct surface *surface,
                   struct damage *damage, struct error *error)
{
    const struct scene_frame scenes[MAX_SCENES] = {{.list = scene}};
    return renderer_draw_scenes(renderer, scenes, overlay, surface, damage, error);
}

struct task_runner *renderer_task_runner(struct renderer *renderer)
{
    return &renderer->rasterizer.pool.runner;
}

struct render_stats renderer_stats(const struct renderer *renderer)
{
    return (struct render_stats){
        renderer->kernels.name,  renderer->rasterizer.pool.size,
        renderer->bytes_written, renderer->backdrop_bytes_written,
        renderer->turned_frames, rasterizer_packed_tiles(&renderer->rasterizer)};
}
