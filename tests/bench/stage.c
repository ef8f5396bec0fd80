#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "bench.h"
#include "engine/world.h"

#define REFRESH_HZ 60
#define BUFFERS 2

static int hard_outline(double radius, double distance)
{
    return distance <= radius ? 255 : 0;
}

static int soft_outline(double radius, double distance)
{
    return clamp64(lround(255 * (radius - distance) / 1.5), 0, 255);
}

static int fading(double radius, double distance)
{
    return max64(lround(200 * (1 - distance / radius)), 0);
}

const struct sprite_kind sprite_kinds[] = {
    {"keyed", 32, hard_outline, true},
    {"edge", 64, soft_outline, false},
    {"glow", 32, fading, false},
};

void *need(void *pointer, const char *what)
{
    if (!pointer) {
        fprintf(stderr, "bench: could not make %s\n", what);
        exit(FAULT_SYSTEM);
    }
    return pointer;
}

/* Clear pixels are black, and no others are, so that black can be the colour key. */
struct bitmap sprite_bitmap(const struct sprite_kind *kind)
{
    int side = kind->side;
    struct bitmap bitmap = {side, side, need(calloc(side, side * sizeof(color)), "a sprite")};
    struct random random = {1};
    double radius = side / 2.0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            uint32_t alpha = kind->alpha(radius, hypot(x + 0.5 - radius, y + 0.5 - radius));
            if (alpha != 0)
                bitmap_row(&bitmap, y)[x] = alpha << 24 | random_between(&random, 1, 0xffffff);
        }
    }
    return bitmap;
}

uint32_t *screen_create(void)
{
    return need(aligned_alloc(4096, SCREEN_PITCH_BYTES * SCREEN_HEIGHT), "a screen");
}

struct stage {
    struct picture *picture;
    struct look look;
    struct layer_plan layer;
    struct plan plan;
    struct world *world;
    struct draw_list list;
    struct renderer *renderer;
    uint32_t *screens[BUFFERS];
    int64_t frame;
};

static void plan_stage(struct stage *stage, struct size sprite, int count)
{
    static const uint32_t only_frame = 0;
    stage->look = (struct look){
        .animation = {.frames = &only_frame, .count = 1, .frame_time = {FLICKS_PER_SECOND, 1}},
        .size = sprite,
    };
    stage->layer = (struct layer_plan){
        .kind = LAYER_GROUP,
        .placement.random = true,
        .visible = true,
        .opacity = FIXED_ONE,
        .tint = COLOR_WHITE,
        .group = {.pictures = &stage->picture,
                  .picture_count = 1,
                  .looks = &stage->look,
                  .look_count = 1,
                  .count = count,
                  .max = count,
                  .speed = {1, 3, {.divisor = 1, .per_frame = true}},
                  .edge = EDGE_BOUNCE},
    };
    stage->plan = (struct plan){
        .size = {SCREEN_WIDTH, SCREEN_HEIGHT},
        .background = 0xff203040,
        .time_scale = {1, 1},
        .seed = 1,
        .layers = &stage->layer,
        .layer_count = 1,
    };
}

static _Noreturn void give_up(const struct error *error)
{
    fprintf(stderr, "bench: %s\n", error->message);
    exit(error->fault);
}

struct stage *stage_create(const struct bitmap *sprite, int count)
{
    struct stage *stage = need(calloc(1, sizeof *stage), "a stage");
    struct size size = {sprite->width, sprite->height};
    stage->picture =
        need(picture_create(sprite, rect_of_size(size), (struct point){0}), "a picture");
    plan_stage(stage, size, count);
    stage->world =
        need(world_create(&stage->plan, (struct ratio){1, REFRESH_HZ}, (struct world_host){0}),
             "a world");
    for (int i = 0; i < BUFFERS; i++)
        stage->screens[i] = screen_create();

    struct error error;
    struct render_setup setup = {stage->plan.size, stage->plan.size, FIT_CENTER,
                                 .cpu = getenv("KMSPRITE_CPU")};
    stage->renderer = renderer_create(&setup, &error);
    if (!stage->renderer)
        give_up(&error);
    return stage;
}

void stage_destroy(struct stage *stage)
{
    for (int i = 0; i < BUFFERS; i++)
        free(stage->screens[i]);
    renderer_destroy(stage->renderer);
    draw_list_finish(&stage->list);
    world_destroy(stage->world);
    picture_destroy(stage->picture);
    free(stage);
}

const uint32_t *stage_play_frame(struct stage *stage)
{
    static const struct draw_list no_overlay;
    int buffer = ++stage->frame % BUFFERS;
    struct surface surface = {(uint8_t *)stage->screens[buffer], stage->plan.size,
                              SCREEN_PITCH_BYTES, FORMAT_XRGB8888, buffer};
    struct damage damage;
    struct error error;

    while (!world_advance(stage->world, stage->frame * (FLICKS_PER_SECOND / REFRESH_HZ)))
        continue;
    need(world_draw(stage->world, &stage->list) ? stage : NULL, "a draw list");
    if (!renderer_draw(stage->renderer, &stage->list, &no_overlay, &surface, &damage, &error))
        give_up(&error);
    return stage->screens[buffer];
}

const struct draw_list *stage_list(const struct stage *stage)
{
    return &stage->list;
}

struct render_facts stage_facts(const struct stage *stage)
{
    return renderer_facts(stage->renderer);
}
