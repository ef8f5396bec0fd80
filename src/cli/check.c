/* kmsprite check */
#include <inttypes.h>

#include "cli/commands.h"

/* In the engine, the draw list and the renderer together. */
#define BYTES_PER_SPRITE 64

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const char *path, const struct scene *scene, struct size screen)
{
    const struct plan *plan = &scene->plan;
    int64_t sprites = 0, frames = 0;
    for (size_t i = 0; i < plan->layer_count; i++)
        sprites += plan->layers[i].kind == LAYER_GROUP ? plan->layers[i].group.count : 0;
    for (size_t i = 0; i < scene->reel_count; i++)
        frames += scene->reels[i].pictures.count;
    uint64_t buffers = (uint64_t)MAX_SURFACES * screen.width * screen.height * sizeof(color);
    const struct log out = plain_log(stdout);
    log_line(&out,
             "%s: ok; %dx%d, %zu layer%s, %" PRId64 " sprite%s, %" PRId64 " picture%s; needs %.1f "
             "MiB of memory, and %.1f MiB of display buffers at %dx%d",
             path, plan->size.width, plan->size.height, plan->layer_count,
             plural(plan->layer_count), sprites, plural(sprites), frames, plural(frames),
             mebibytes(scene->budget.used_bytes + sprites * BYTES_PER_SPRITE), mebibytes(buffers),
             screen.width, screen.height);
}

static void print_mistakes(const char *path, const struct mistakes *mistakes)
{
    const struct log log = plain_log(stderr);
    for (size_t i = 0; i < mistakes->listed.count; i++)
        log_line(&log, "%s", mistakes->listed.items[i].message);
    if (mistakes->count > mistakes->listed.count)
        log_line(&log, "%s: there are more mistakes; mend these first", path);
}

bool command_check(const struct options *options, struct error *error)
{
    if (options->operands.count == 0)
        return fail_input(error, "check needs a scene, as in `kmsprite check lobby.ini`");

    *error = (struct error){.fault = FAULT_NONE};
    for (size_t i = 0; i < options->operands.count; i++) {
        struct scene_request request = options->scene;
        request.path = options->operands.items[i];
        struct mistakes mistakes = {0};
        struct scene *scene = scene_load(&request, &mistakes);
        if (scene)
            print_summary(request.path, scene, request.screen);
        print_mistakes(request.path, &mistakes);
        error->fault = max64(error->fault, mistakes.fault);
        mistakes_finish(&mistakes);
        scene_destroy(scene);
    }
    return error->fault == FAULT_NONE;
}
