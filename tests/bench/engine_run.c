#include <stdlib.h>

#include "base/random.h"
#include "bench.h"
#include "engine/group.h"
#include "engine/map_layer.h"
#include "engine/world.h"

#define REFRESH_HZ 60
#define WARM_UP_FRAMES 5

struct engine_run {
    const struct scenario *scenario;
    struct picture *picture, *second_photo;
    struct lettering *lettering;
    struct sprite_anim anim;
    struct tile_map map;
    struct map_plan map_plan;
    struct group_plan group;
    struct layer_plan layers[2];
    struct plan plan;
    struct world *world;
    struct draw_list list, second_list;
    struct renderer *renderer;
    struct surface screens[BUFFERS];
    int64_t frame;
};

/* Frees the bitmap. */
static struct picture *picture_of(struct bitmap bitmap)
{
    struct rect whole = {0, 0, bitmap.width, bitmap.height};
    struct picture *picture =
        require(picture_create(&bitmap, whole, (struct point){0}), "a picture");
    free(bitmap.pixels);
    return picture;
}

static struct layer_plan *add_layer(struct engine_run *run, const struct layer_ops *ops,
                                    const void *data)
{
    struct layer_plan *layer = &run->layers[run->plan.layer_count];
    *layer = (struct layer_plan){
        .ops = ops,
        .data = data,
        .order = run->plan.layer_count++,
        .visible = true,
        .opacity = FIXED_ONE,
        .scale = {FIXED_ONE, FIXED_ONE},
        .tint = COLOR_WHITE,
    };
    return layer;
}

static void add_tiles(struct tile_map *map, const struct background_tiles *background)
{
    size_t count = background->tile_count;
    map->variants.items = require(calloc(count + 1, sizeof *map->variants.items), "tile variants");
    map->frames.items = require(calloc(count, sizeof *map->frames.items), "frames");
    map->pictures.items = require(calloc(count, sizeof(struct picture *)), "pictures");
    map->frames.count = map->pictures.count = count;
    map->variants.count = count + 1;
    for (uint32_t i = 0; i < count; i++) {
        map->pictures.items[i] = picture_of(tile_bitmap(background, i));
        map->frames.items[i] =
            (struct tile_frame){NEVER, rect_of_size(background->tile), background->tile, {{i}}};
        map->variants.items[i + 1] = (struct tile_variant){i, 1};
    }
}

static void plan_background(struct engine_run *run, const struct background_tiles *background)
{
    struct tile_map *map = &run->map;
    struct size tile = background->tile, scene = run->plan.size;
    map->cells = (struct size){(scene.width + tile.width - 1) / tile.width,
                               (scene.height + tile.height - 1) / tile.height};
    map->size = map->native_size =
        (struct size){map->cells.width * tile.width, map->cells.height * tile.height};
    add_tiles(map, background);

    int cells = map->cells.width * map->cells.height;
    struct tile_grid grid = {
        .cells = map->cells,
        .step = tile,
        .variants = require(calloc(cells, sizeof(uint32_t)), "cells"),
        .bounds = rect_of_size(tile),
        .tint = COLOR_WHITE,
    };
    struct random random = {1};
    for (int i = 0; i < cells; i++)
        grid.variants[i] = random_between(&random, 1, background->tile_count);
    require(array_push(&map->grids, grid) ? map : NULL, "a map");

    struct velocity velocity = {{-3 * background->scrolls, -background->scrolls},
                                {.divisor = 1, .per_frame = true}};
    run->map_plan = (struct map_plan){map, map->cells, map->size, velocity};
    add_layer(run, &map_layer_ops, &run->map_plan);
}

static void finish_background(struct tile_map *map)
{
    for (size_t i = 0; i < map->pictures.count; i++)
        picture_destroy(map->pictures.items[i]);
    for (size_t i = 0; i < map->grids.count; i++)
        free(map->grids.items[i].variants);
    free(map->pictures.items);
    free(map->grids.items);
    free(map->frames.items);
    free(map->variants.items);
}

static void plan_sprites(struct engine_run *run, const struct scenario *scenario)
{
    static const uint32_t only_frame = 0;
    run->picture = picture_of(sprite_bitmap(scenario->kind));
    run->anim = (struct sprite_anim){
        .animation = {.frames = &only_frame, .count = 1, .frame_time = {FLICKS_PER_SECOND, 1}},
        .size = {scenario->kind->side, scenario->kind->side},
    };
    struct layer_plan *layer = add_layer(run, &group_ops, &run->group);
    layer->placement.random = true;
    layer->tint = scenario->tint ? scenario->tint : COLOR_WHITE;
    run->group = (struct group_plan){
        .pictures = &run->picture,
        .picture_count = 1,
        .anims = &run->anim,
        .anim_count = 1,
        .count = scenario->count,
        .max = scenario->count,
        .speed = {1, 3, {.divisor = 1, .per_frame = true}},
        .edge = EDGE_BOUNCE,
        .collision_mask = scenario->collides,
    };
}

static void add_photo(struct draw_list *list, struct picture *const *photo, bool still)
{
    struct draw_batch batch = {.id = draw_batch_id(0, 0),
                               .pictures = photo,
                               .picture_count = 1,
                               .clip = rect_of_size(SCREEN_SIZE),
                               .tint = 0xffffff,
                               .still = still};
    struct draw_item *item = require(draw_list_begin_batch(list, batch, 1), "a draw list");
    *item = (struct draw_item){.opacity = 255};
    draw_list_end_batch(list, 1);
}

struct engine_run *engine_run_create(const struct scenario *scenario, int threads)
{
    struct engine_run *run = require(calloc(1, sizeof *run), "the engine");
    run->scenario = scenario;
    run->plan = (struct plan){
        .size = scenario_size(scenario),
        .background = 0xff203040,
        .time_scale = {1, 1},
        .seed = 1,
        .layers = run->layers,
    };
    if (scenario->background.tile_count > 0)
        plan_background(run, &scenario->background);
    if (scenario->kind)
        plan_sprites(run, scenario);
    else if (scenario->live)
        run->lettering = scenario->live->create();
    else
        run->picture = picture_of(photo_bitmap(0));
    run->world = require(world_create(&run->plan, (struct ratio){1, REFRESH_HZ}), "a world");
    for (int i = 0; i < BUFFERS; i++) {
        run->screens[i] = screen_create(scenario->format);
        run->screens[i].index = i;
    }

    struct error error;
    struct renderer_config setup = {
        .scene = run->plan.size,
        .output = SCREEN_SIZE,
        .fit = FIT_CONTAIN,
        .rotation = scenario_rotation(scenario),
        .threads = threads,
        .cpu = getenv("KMSPRITE_CPU"),
    };
    run->renderer = renderer_create(&setup, &error);
    if (!run->renderer)
        exit_with_error(&error);
    run->list.runner = renderer_task_runner(run->renderer);
    if (scenario->motion == MOTION_FADE) {
        run->second_photo = picture_of(photo_bitmap(1));
        add_photo(&run->second_list, &run->second_photo, true);
        if (!renderer_add_scene(run->renderer, setup.scene, setup.fit, setup.filter, &error))
            exit_with_error(&error);
    }
    return run;
}

void engine_run_destroy(struct engine_run *run)
{
    for (int i = 0; i < BUFFERS; i++)
        free(run->screens[i].pixels);
    renderer_destroy(run->renderer);
    draw_list_finish(&run->list);
    draw_list_finish(&run->second_list);
    world_destroy(run->world);
    finish_background(&run->map);
    picture_destroy(run->picture);
    picture_destroy(run->second_photo);
    if (run->lettering)
        run->scenario->live->destroy(run->lettering);
    free(run);
}

/* Changes the list directly, because a scene's own fades would end during the timing. */
static void apply_effects(struct engine_run *run)
{
    const struct scenario *scenario = run->scenario;
    struct draw_list *list = &run->list;
    if (scenario->live)
        scenario->live->draw(run->lettering, list, run->frame);
    else if (!scenario->kind)
        add_photo(list, &run->picture, scenario->motion != MOTION_ZOOM);
    list->batches.items[list->batches.count - 1].blend = scenario->blend;
    if (scenario->tint)
        fade_sprites(list, run->frame);
    if (scenario->kind && scenario->motion == MOTION_SPIN)
        spin_sprites(list, scenario->kind->side, run->frame);
    if (scenario->motion == MOTION_ZOOM)
        zoom_photo(list, run->frame);
}

const struct surface *engine_run_frame(struct engine_run *run)
{
    static const struct draw_list no_overlay;
    const struct surface *surface = &run->screens[++run->frame % BUFFERS];
    struct damage damage;
    struct error error;

    while (!world_advance(run->world, run->frame * (FLICKS_PER_SECOND / REFRESH_HZ)))
        continue;
    require(world_draw(run->world, &run->list) ? run : NULL, "a draw list");
    apply_effects(run);
    struct scene_frame frames[] = {
        {.list = &run->list}, {&run->second_list, TRANSITION_FADE, fade_progress_at(run->frame)}};
    if (!renderer_draw_scenes(run->renderer, frames, &no_overlay, surface, &damage, &error))
        exit_with_error(&error);
    return surface;
}

const struct surface *engine_run_warm_up(struct engine_run *run)
{
    for (int i = 1; i < WARM_UP_FRAMES; i++)
        engine_run_frame(run);
    return engine_run_frame(run);
}

const struct draw_list *engine_run_list(const struct engine_run *run)
{
    return &run->list;
}

uint8_t engine_run_fade_opacity(const struct engine_run *run)
{
    return fixed_round(255 * fade_progress_at(run->frame));
}

struct render_stats engine_run_stats(const struct engine_run *run)
{
    return renderer_stats(run->renderer);
}
