#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "bench.h"
#include "engine/group.h"
#include "engine/map_layer.h"
#include "engine/world.h"

#define REFRESH_HZ 60
#define BUFFERS 2

struct stage {
    const struct scenario *scenario;
    struct picture *picture;
    struct sprite_anim anim;
    struct tile_map map;
    struct map_plan map_plan;
    struct group_plan group;
    struct layer_plan layers[2];
    struct plan plan;
    struct world *world;
    struct draw_list list;
    struct renderer *renderer;
    struct surface screens[BUFFERS];
    int64_t frame;
};

/* Frees the bitmap. */
static struct picture *picture_of(struct bitmap bitmap)
{
    struct rect whole = {0, 0, bitmap.width, bitmap.height};
    struct picture *picture = need(picture_create(&bitmap, whole, (struct point){0}), "a picture");
    free(bitmap.pixels);
    return picture;
}

static struct layer_plan *add_layer(struct stage *stage, const struct layer_ops *ops,
                                    const void *data)
{
    struct layer_plan *layer = &stage->layers[stage->plan.layer_count];
    *layer = (struct layer_plan){
        .ops = ops,
        .data = data,
        .order = stage->plan.layer_count++,
        .visible = true,
        .opacity = FIXED_ONE,
        .tint = COLOR_WHITE,
    };
    return layer;
}

static void add_tiles(struct tile_map *map, const struct ground *ground)
{
    size_t count = ground->tile_count;
    map->variants.items = need(calloc(count + 1, sizeof *map->variants.items), "looks");
    map->frames.items = need(calloc(count, sizeof *map->frames.items), "frames");
    map->pictures.items = need(calloc(count, sizeof(struct picture *)), "pictures");
    map->frames.count = map->pictures.count = count;
    map->variants.count = count + 1;
    for (uint32_t i = 0; i < count; i++) {
        map->pictures.items[i] = picture_of(tile_bitmap(ground, i));
        map->frames.items[i] =
            (struct tile_frame){NEVER, rect_of_size(ground->tile), ground->tile, {{i}}};
        map->variants.items[i + 1] = (struct tile_variant){i, 1};
    }
}

static void plan_ground(struct stage *stage, const struct ground *ground)
{
    struct tile_map *map = &stage->map;
    struct size tile = ground->tile, scene = stage->plan.size;
    map->cells = (struct size){(scene.width + tile.width - 1) / tile.width,
                               (scene.height + tile.height - 1) / tile.height};
    map->size = map->native_size =
        (struct size){map->cells.width * tile.width, map->cells.height * tile.height};
    add_tiles(map, ground);

    int cells = map->cells.width * map->cells.height;
    struct tile_grid grid = {
        .cells = map->cells,
        .step = tile,
        .variants = need(calloc(cells, sizeof(uint32_t)), "cells"),
        .bounds = rect_of_size(tile),
        .tint = COLOR_WHITE,
    };
    struct random random = {1};
    for (int i = 0; i < cells; i++)
        grid.variants[i] = random_between(&random, 1, ground->tile_count);
    need(array_push(&map->grids, grid) ? map : NULL, "a map");

    struct velocity velocity = {{-3 * ground->scrolls, -ground->scrolls},
                                {.divisor = 1, .per_frame = true}};
    stage->map_plan = (struct map_plan){map, map->cells, map->size, velocity};
    add_layer(stage, &map_layer_ops, &stage->map_plan);
}

static void finish_ground(struct tile_map *map)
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

static void plan_sprites(struct stage *stage, const struct scenario *scenario)
{
    static const uint32_t only_frame = 0;
    stage->picture = picture_of(sprite_bitmap(scenario->kind));
    stage->anim = (struct sprite_anim){
        .animation = {.frames = &only_frame, .count = 1, .frame_time = {FLICKS_PER_SECOND, 1}},
        .size = {scenario->kind->side, scenario->kind->side},
    };
    struct layer_plan *layer = add_layer(stage, &group_ops, &stage->group);
    layer->placement.random = true;
    layer->tint = scenario->tint ? scenario->tint : COLOR_WHITE;
    stage->group = (struct group_plan){
        .pictures = &stage->picture,
        .picture_count = 1,
        .anims = &stage->anim,
        .anim_count = 1,
        .count = scenario->count,
        .max = scenario->count,
        .speed = {1, 3, {.divisor = 1, .per_frame = true}},
        .edge = EDGE_BOUNCE,
        .collision_mask = scenario->collides,
    };
}

static _Noreturn void give_up(const struct error *error)
{
    fprintf(stderr, "bench: %s\n", error->message);
    exit(error->fault);
}

struct stage *stage_create(const struct scenario *scenario, int threads)
{
    struct stage *stage = need(calloc(1, sizeof *stage), "a stage");
    stage->scenario = scenario;
    stage->plan = (struct plan){
        .size = scenario_size(scenario),
        .background = 0xff203040,
        .time_scale = {1, 1},
        .seed = 1,
        .layers = stage->layers,
    };
    if (scenario->ground.tile_count > 0)
        plan_ground(stage, &scenario->ground);
    plan_sprites(stage, scenario);
    stage->world =
        need(world_create(&stage->plan, (struct ratio){1, REFRESH_HZ}, (struct world_host){0}),
             "a world");
    for (int i = 0; i < BUFFERS; i++) {
        stage->screens[i] = screen_create(scenario->format);
        stage->screens[i].index = i;
    }

    struct error error;
    struct render_setup setup = {
        .scene = stage->plan.size,
        .output = SCREEN_SIZE,
        .fit = FIT_CONTAIN,
        .rotation = scenario_rotation(scenario),
        .threads = threads,
        .cpu = getenv("KMSPRITE_CPU"),
    };
    stage->renderer = renderer_create(&setup, &error);
    if (!stage->renderer)
        give_up(&error);
    return stage;
}

void stage_destroy(struct stage *stage)
{
    for (int i = 0; i < BUFFERS; i++)
        free(stage->screens[i].pixels);
    renderer_destroy(stage->renderer);
    draw_list_finish(&stage->list);
    world_destroy(stage->world);
    finish_ground(&stage->map);
    picture_destroy(stage->picture);
    free(stage);
}

/* A scene's fades end, and a benchmark's must go on for as long as it is timed. */
static void fade_sprites(struct draw_list *list, int64_t frame)
{
    for (size_t i = list->batches.items[list->batches.count - 1].first; i < list->items.count; i++)
        list->items.items[i].opacity = 254 - (i + frame) % 192;
}

const struct surface *stage_play_frame(struct stage *stage)
{
    static const struct draw_list no_overlay;
    const struct surface *surface = &stage->screens[++stage->frame % BUFFERS];
    struct damage damage;
    struct error error;

    while (!world_advance(stage->world, stage->frame * (FLICKS_PER_SECOND / REFRESH_HZ)))
        continue;
    need(world_draw(stage->world, &stage->list) ? stage : NULL, "a draw list");
    if (stage->scenario->tint)
        fade_sprites(&stage->list, stage->frame);
    if (!renderer_draw(stage->renderer, &stage->list, &no_overlay, surface, &damage, &error))
        give_up(&error);
    return surface;
}

const struct draw_list *stage_list(const struct stage *stage)
{
    return &stage->list;
}

struct render_stats stage_stats(const struct stage *stage)
{
    return renderer_stats(stage->renderer);
}
