/* kmsprite check: loads scenes, and prints their errors or the memory that they need. */
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/commands.h"
#include "cli/setup.h"

/* An estimate of what one sprite takes in the engine, the draw list and the renderer together. */
#define BYTES_PER_SPRITE 64

static double mebibytes(uint64_t bytes)
{
    return (double)bytes / (1 << 20);
}

/* The peak while loading, rounded up so that --max-memory can take it, or what playing takes. */
static double needed_mebibytes(const struct budget *budget, int64_t sprites)
{
    return fmax(ceil(mebibytes(budget->peak_bytes * 10)) / 10,
                mebibytes(budget->used_bytes + sprites * BYTES_PER_SPRITE));
}

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_summary(const char *path, const struct scene *scene, struct size screen)
{
    const struct plan *plan = &scene->plan;
    int64_t sprites = scene->stats.sprites;
    int64_t particles = scene->stats.particles + scene->stats.burst_particles;
    int64_t frames = scene->stats.pictures;
    uint64_t buffers = (uint64_t)MAX_SURFACES * screen.width * screen.height * sizeof(color);
    const struct log out = plain_log(stdout);
    log_line(&out,
             "%s: ok; %dx%d, %zu layer%s, %" PRId64 " sprite%s, %" PRId64 " picture%s; needs %.1f "
             "MiB of memory, and %.1f MiB of display buffers at %dx%d",
             path, plan->size.width, plan->size.height, plan->layer_count,
             plural(plan->layer_count), sprites, plural(sprites), frames, plural(frames),
             needed_mebibytes(&scene->budget, sprites + particles), mebibytes(buffers),
             screen.width, screen.height);
}

static void print_installed_fonts(const char *path, const struct scene *scene)
{
    const struct log out = plain_log(stdout);
    const struct installed_font *font;
    for (size_t i = 0; (font = font_library_installed(scene->text_cache.fonts, i)); i++)
        log_line(&out, "%s: uses the installed font %s %s: %s", path, font->family, font->style,
                 font->path);
}

static void print_diagnostics(const char *path, const struct diagnostics *diagnostics)
{
    const struct log log = plain_log(stderr);
    for (size_t i = 0; i < diagnostics->listed.count; i++)
        log_line(&log, "%s", diagnostics->listed.items[i].message);
    for (size_t i = 0; i < diagnostics->warnings.count; i++)
        log_line(&log, "%s", diagnostics->warnings.items[i].message);
    if (diagnostics->count - diagnostics->repeats > diagnostics->listed.count)
        log_line(&log, "%s: there are more mistakes; fix these first", path);
}

/* The scenes to check: those on the command line, then each one that they link to, once. */
struct scene_queue {
    ARRAY(const char *) paths;
    json_t *files; /* a hash set of their "DEVICE:INODE" */
    struct arena arena;
};

/* *is_new tells whether no earlier path led to the same file. False if memory ran out. */
static bool remember_file(struct scene_queue *queue, const char *path, bool *is_new)
{
    struct stat status;
    *is_new = true;
    if (stat(path, &status) != 0)
        return true;
    char key[48];
    snprintf(key, sizeof key, "%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    *is_new = !json_object_get(queue->files, key);
    return json_object_set_new(queue->files, key, json_null()) == 0;
}

static bool queue_link(void *context, const char *link, struct error *error)
{
    struct scene_queue *queue = context;
    char path[PATH_MAX];
    path_normalize(link, path);
    struct bytes start;
    if (!file_read_start(path, 0, &start, error))
        return false;
    bytes_free(&start);
    bool is_new;
    if (!remember_file(queue, path, &is_new))
        return fail_memory(error);
    if (!is_new)
        return true;
    const char *copy = arena_strndup(&queue->arena, path, strlen(path));
    return (copy && array_push(&queue->paths, copy)) || fail_memory(error);
}

static bool queue_operands(struct scene_queue *queue, const struct options *options,
                           struct error *error)
{
    for (size_t i = 0; i < options->operands.count; i++) {
        const char *path = options->operands.items[i];
        bool is_new;
        if (!remember_file(queue, path, &is_new) || !array_push(&queue->paths, path))
            return fail_memory(error);
    }
    return true;
}

static enum fault check_scene(struct scene_queue *queue, struct scene_request request)
{
    struct diagnostics diagnostics = {0};
    request.follow_link = queue_link;
    request.link_context = queue;
    struct scene *scene = scene_load(&request, &diagnostics);
    if (scene) {
        print_summary(request.path, scene, request.screen);
        print_installed_fonts(request.path, scene);
    }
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
    struct scene_queue queue = {.files = json_object()};
    *error = (struct error){.fault = FAULT_NONE};
    bool queued = queue_operands(&queue, options, error);
    for (size_t i = 0; queued && i < queue.paths.count; i++) {
        struct scene_request request = options->scene;
        request.path = queue.paths.items[i];
        error->fault = max64(error->fault, check_scene(&queue, request));
    }
    free(queue.paths.items);
    json_decref(queue.files);
    arena_finish(&queue.arena);
    return error->fault == FAULT_NONE;
}
