/* Any bytes as a scene file. One that loads is played, for a moment and after a jump. */
#include <stdio.h>
#include <stdlib.h>

#include "engine/group.h"
#include "engine/world.h"
#include "input/input.h"
#include "player/effects.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
}

/* Collisions cost in step with the time jumped, so a scene that has them stays young. */
static flicks longest_jump(const struct plan *plan)
{
    for (size_t i = 0; i < plan->layer_count; i++) {
        const struct group_plan *group = group_plan_of(&plan->layers[i]);
        if (group && group->collision_mask)
            return group->count > 50 ? 1 : FLICKS_PER_SECOND / 10;
    }
    return LONGEST_TIME;
}

static bool advance(struct world *world, flicks clock_time)
{
    for (int calls = 0; calls < 25; calls++) {
        if (world_advance(world, clock_time))
            return true;
        while (world_next_effect(world, &(struct effect){0})) {
        }
    }
    return false;
}

static void play(const struct scene *scene)
{
    struct draw_list list = {0};
    struct world *world = world_create(&scene->plan, (struct ratio){1, 60});
    const flicks end = longest_jump(&scene->plan);
    for (flicks clock_time = 0; world && clock_time < end; clock_time = 3 * clock_time + 9999999)
        if (!advance(world, clock_time) || !world_draw(world, &list) || list.items.count > 999)
            break;
    world_destroy(world);
    draw_list_finish(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("scene.ini", data, size);
    const struct scene_request request = {
        .path = "scene.ini",
        .screen = {64, 48},
        .sprites = -1,
        .max_memory = 8 << 20,
        .find_key = input_find_key,
        .effects = effect_types,
    };
    struct diagnostics diagnostics = {0};
    struct scene *scene = scene_load(&request, &diagnostics);
    if (scene)
        play(scene);
    else if (diagnostics.fault == FAULT_NONE)
        abort();
    scene_destroy(scene);
    diagnostics_finish(&diagnostics);
    return 0;
}
