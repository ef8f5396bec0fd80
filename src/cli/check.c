/* kmsprite check */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
    int64_t sprites = scene->stats.sprites, particles = scene->stats.particles;
    int64_t frames = scene->stats.pictures;
    uint64_t buffers = (uint64_t)MAX_SURFACES * screen.width * screen.height * sizeof(color);
    const struct log out = plain_log(stdout);
    log_line(&out,
             "%s: ok; %dx%d, %zu layer%s, %" PRId64 " sprite%s, %" PRId64 " picture%s; needs %.1f "
             "MiB of memory, and %.1f MiB of display buffers at %dx%d",
             path, plan->size.width, plan->size.height, plan->layer_count,
             plural(plan->layer_count), sprites, plural(sprites), frames, plural(frames),
             mebibytes(scene->budget.used_bytes + (sprites + particles) * BYTES_PER_SPRITE),
             mebibytes(buffers), screen.width, screen.height);
}

static void print_diagnostics(const char *path, const struct diagnostics *diagnostics)
{
    const struct log log = plain_log(stderr);
    for (size_t i = 0; i < diagnostics->listed.count; i++)
        log_line(&log, "%s", diagnostics->listed.items[i].message);
    for (size_t i = 0; i < diagnostics->warnings.count; i++)
        log_line(&log, "%s", diagnostics->warnings.items[i].message);
    if (diagnostics->count > diagnostics->listed.count)
        log_line(&log, "%s: there are more mistakes; mend these first", path);
}

/* The scenes to check: those named, and all that can be reached from them, each once. */
struct tour {
    ARRAY(const char *) paths;
    struct arena arena;
};

static bool follow(void *context, const char *link, struct error *error)
{
    struct tour *tour = context;
    char path[PATH_MAX];
    path_tidy(link, path);
    struct bytes start;
    if (!file_read_start(path, 0, &start, error))
        return false;
    bytes_free(&start);
    for (size_t i = 0; i < tour->paths.count; i++)
        if (paths_are_one_file(path, tour->paths.items[i]))
            return true;
    const char *copy = arena_strndup(&tour->arena, path, strlen(path));
    return (copy && array_push(&tour->paths, copy)) || fail_memory(error);
}

static enum fault check_one(struct tour *tour, struct scene_request request)
{
    struct diagnostics diagnostics = {0};
    request.follow_link = follow;
    request.link_context = tour;
    struct scene *scene = scene_load(&request, &diagnostics);
    if (scene)
        print_summary(request.path, scene, request.screen);
    print_diagnostics(request.path, &diagnostics);
    enum fault fault = diagnostics.fault;
    diagnostics_finish(&diagnostics);
    scene_destroy(scene);
    return fault;
}

bool command_check(const struct options *options, struct error *error)
{
    if (options->operands.count == 0)
        return fail_input(error, "check needs a scene, as in `kmsprite check lobby.ini`");
    struct tour tour = {0};
    if (!array_reserve(&tour.paths, options->operands.count))
        return fail_memory(error);
    for (size_t i = 0; i < options->operands.count; i++)
        tour.paths.items[tour.paths.count++] = options->operands.items[i];

    *error = (struct error){.fault = FAULT_NONE};
    for (size_t i = 0; i < tour.paths.count; i++) {
        struct scene_request request = options->scene;
        request.path = tour.paths.items[i];
        error->fault = max64(error->fault, check_one(&tour, request));
    }
    free(tour.paths.items);
    arena_finish(&tour.arena);
    return error->fault == FAULT_NONE;
}
