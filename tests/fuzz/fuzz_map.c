/* Any bytes as a Tiled map, in either syntax, and as a CSV map. One that loads is drawn. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embed.h"
#include "engine/world.h"
#include "scene/scene.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

EMBED(tiles, "assets/builtin/ball.png")

static const char *const scenes[] = {
    "[map m]\nfile = map\nsize = fill\nvelocity = 7, 0\nbackground = on\ntext = on\n",
    "[image i]\nfile = tiles.png\nframe-size = 4x4\n[map m]\nfile = map\ntiles = i\n",
};

static void write_file(const char *path, const void *data, size_t size)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
        abort();
}

static void draw(const struct scene *scene)
{
    struct draw_list list = {0};
    struct world *world = world_create(&scene->plan, (struct ratio){1, 60});
    if (world && world_advance(world, LONGEST_TIME / 7))
        world_draw(world, &list);
    world_destroy(world);
    draw_list_finish(&list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_file("tiles.png", tiles().data, tiles().size);
    write_file("map", data, size);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        write_file("scene.ini", scenes[i], strlen(scenes[i]));
        const struct scene_request request = {
            .path = "scene.ini", .screen = {61, 47}, .sprites = -1, .max_memory = 2 << 20};
        struct diagnostics diagnostics = {0};
        struct scene *scene = scene_load(&request, &diagnostics);
        if (scene)
            draw(scene);
        else if (diagnostics.fault == FAULT_NONE)
            abort();
        scene_destroy(scene);
        diagnostics_finish(&diagnostics);
    }
    return 0;
}
