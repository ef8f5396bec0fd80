/* Runs the steps of a frame, which render/tile.h explains. */
#include "render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "render/turned_view.h"

struct renderer {
    struct rasterizer rasterizer;
    struct kernels kernels;
    struct renderer_config config; /* with the first scene */
    struct rotation rotation;
    struct placed_scene *scenes[MAX_SCENES]; /* oldest first */
    int scene_count;
    /* The overlay of a frame with several scenes. A lone scene draws it itself. */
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
    renderer->config = *setup;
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
        placed_scene_destroy(renderer->scenes[i]);
    turned_view_finish(&renderer->turned);
    composition_finish(&renderer->overlay);
    rasterizer_finish(&renderer->rasterizer);
    free(renderer);
}

bool renderer_add_scene(struct renderer *renderer, struct size size, enum fit fit,
                        enum filter filter, struct error *error)
{
    struct renderer_config config = renderer->config;
    config.scene = size;
    config.fit = fit;
    config.filter = filter;
    struct placed_scene *placed =
        placed_scene_create(&renderer->rasterizer, &renderer->rotation, &config, error);
    if (!placed)
        return false;
    renderer_keep_scenes(renderer, MAX_SCENES - 1);
    renderer->scenes[renderer->scene_count++] = placed;
    turned_view_finish(&renderer->turned);
    turned_view_init(&renderer->turned, placed, &renderer->rotation);
    return true;
}

void renderer_keep_scenes(struct renderer *renderer, int count)
{
    struct placed_scene **scenes = renderer->scenes;
    while (renderer->scene_count > count) {
        placed_scene_destroy(scenes[0]);
        memmove(scenes, scenes + 1, --renderer->scene_count * sizeof *scenes);
    }
}

static struct point point_sum(struct point a, struct point b)
{
    return (struct point){a.x + b.x, a.y + b.y};
}

/*
 * Finds each scene's layout for this frame. The mixer slides only pictures that lie in the output,
 * but a slide across a wall brings in other parts of the scenes. There the scenes themselves are
 * moved, and the layouts say only which of them shows where.
 */
static void lay_out(struct renderer *renderer, const struct scene_frame *scenes,
                    struct transition_layout layouts[MAX_SCENES])
{
    const bool is_in_wall =
        !rect_is_empty(renderer->config.part) || renderer->config.whole.width > 0;
    struct point pushed = {0}; /* by the slides of the scenes in front */
    for (int i = renderer->scene_count - 1; i >= 0; i--) {
        struct placed_scene *placed = renderer->scenes[i];
        const struct rect wall = rect_moved(placed->placement.wall, pushed.x, pushed.y);
        layouts[i] =
            transition_lay_out(scenes[i].kind, i > 0 ? scenes[i].progress : FIXED_ONE, wall);
        if (!is_in_wall)
            continue;
        placed_scene_move(placed, point_sum(pushed, layouts[i].incoming.offset));
        pushed = point_sum(pushed, layouts[i].outgoing.offset);
        layouts[i] = transition_areas_in(layouts[i], wall, renderer->rotation.visible);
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
 * Gives each scene its layout for this frame, and describes it in `mixes`. Moves all changes
 * that can be seen to the newest scene, and returns its map.
 */
static struct block_map *mix_scenes(struct renderer *renderer,
                                    const struct transition_layout *layouts,
                                    struct scene_mix mixes[MAX_SCENES])
{
    const struct rect whole = renderer->rotation.visible;
    struct block_map *behind = NULL;
    bool slides = false;
    for (int i = 0; i < renderer->scene_count; i++) {
        struct placed_scene *placed = renderer->scenes[i];
        struct block_map *changed = &placed->screen.changed;
        const struct transition_layout layout = layouts[i];
        if (behind) {
            block_map_clip(changed, box_of_rect(layout.incoming.area));
            block_map_clip(behind, box_of_rect(layout.outgoing.area));
            block_map_add_map(changed, behind);
            block_map_clear(behind);
        }
        add_layout_changes(changed, &placed->layout, &layout);
        slides |= transition_is_sliding(&placed->layout) || transition_is_sliding(&layout);
        placed->layout = layout;
        mixes[i] = (struct scene_mix){
            &placed->screen, rect_is_empty(layout.outgoing.area) ? NULL : &mixes[i - 1], layout};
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
        if (!placed_scene_update(renderer->scenes[i], scenes[i].list,
                                 is_alone ? overlay : &no_list))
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

static void draw_pass(struct renderer *renderer, struct placed_scene *const *scenes,
                      struct render_pass pass)
{
    for (int i = 0; i < renderer->scene_count; i++) {
        placed_scene_prepare(scenes[i], pass.blocks);
        renderer->backdrop_bytes_written += scenes[i]->backdrop_bytes_written;
        scenes[i]->backdrop_bytes_written = 0;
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
    struct composition *screen = &turned->placed->screen;
    set_way(renderer, true, &screen->changed);
    take_damage(&screen->changed, turned->stale, damage);
    draw_pass(renderer, &turned->placed,
              (struct render_pass){screen, &turned->stale[surface->index], .surface = surface});
    renderer->turned_frames++;
}

static void draw_upright(struct renderer *renderer, const struct transition_layout *layouts,
                         const struct surface *surface, struct damage *damage)
{
    struct scene_mix mixes[MAX_SCENES];
    struct block_map *changed = mix_scenes(renderer, layouts, mixes);
    block_map_add_map(changed, &renderer->overlay.changed);
    block_map_clear(&renderer->overlay.changed);
    set_way(renderer, false, changed);
    turned_view_count_frame(&renderer->turned, renderer->scene_count == 1 ? changed : NULL);
    take_damage(changed, renderer->stale, damage);
    rotation_transform_damage(&renderer->rotation, damage);

    struct render_pass pass = {&renderer->scenes[0]->screen, &renderer->stale[surface->index],
                               .surface = surface, .degrees = renderer->rotation.degrees};
    if (renderer->scene_count > 1) {
        pass.composition = &renderer->overlay;
        pass.mix = &mixes[renderer->scene_count - 1];
    }
    draw_pass(renderer, renderer->scenes, pass);
}

bool renderer_draw_scenes(struct renderer *renderer, const struct scene_frame *scenes,
                          const struct draw_list *overlay, const struct surface *surface,
                          struct damage *damage, struct error *error)
{
    if (surface->format == FORMAT_RGB565 &&
        !rasterizer_reserve_packed_caches(&renderer->rasterizer))
        return fail_memory(error);
    struct transition_layout layouts[MAX_SCENES];
    lay_out(renderer, scenes, layouts);
    if (renderer->scene_count == 1 && turned_view_update(&renderer->turned, scenes->list, overlay))
        draw_turned(renderer, surface, damage);
    else if (update_scenes(renderer, scenes, overlay))
        draw_upright(renderer, layouts, surface, damage);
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
    struct canvas_totals totals = rasterizer_totals(&renderer->rasterizer);
    return (struct render_stats){
        .cpu = renderer->kernels.name,
        .threads = renderer->rasterizer.pool.size,
        .bytes_written = renderer->bytes_written,
        .backdrop_bytes_written = renderer->backdrop_bytes_written,
        .turned_frames = renderer->turned_frames,
        .packed_tiles = totals.packed_tiles,
        .sprite_bytes_written = totals.sprite_bytes,
        .grid_bytes_written = totals.grid_bytes,
    };
}
