/* kmsprite check: loads scenes, and prints their errors or the memory that they need. */
#include <inttypes.h>
#include <math.h>

#include "cli/commands.h"
#include "cli/preset_check.h"
#include "cli/setup.h"
#include "cli/sync_check.h"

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

/* For what a load only logs, such as the files that a slideshow skips. */
static void print_warning(void *path, const char *line)
{
    const struct log log = plain_log(stderr);
    log_line(&log, "%s: warning: %s", (const char *)path, line);
}

/* The first scene that has loaded under --viewport, whose size the others should have. */
struct wall_size {
    const char *path;
    struct size size;
};

static void warn_of_other_size(struct wall_size *wall, const char *path, struct size size)
{
    const struct log log = plain_log(stderr);
    if (!wall->path)
        *wall = (struct wall_size){path, size};
    if (size.width != wall->size.width || size.height != wall->size.height)
        log_line(&log,
                 "%s: warning: its size is %dx%d, and that of %s is %dx%d; --viewport is the same "
                 "rectangle in each, so give the scenes of a wall one size",
                 path, size.width, size.height, wall->path, wall->size.width, wall->size.height);
}

static enum fault check_scene(struct scene_queue *queue, struct preset_check *presets,
                              struct wall_size *wall, struct scene_request request)
{
    struct diagnostics diagnostics = {0};
    request.log = (struct log){print_warning, (void *)request.path};
    request.follow_link = scene_queue_add_link;
    request.link_context = queue;
    struct scene *scene = scene_load(&request, &diagnostics);
    if (scene) {
        print_summary(request.path, scene, request.screen);
        print_installed_fonts(request.path, scene);
        preset_check_note_scene(presets, scene);
        if (!rect_is_empty(request.viewport))
            warn_of_other_size(wall, request.path, scene->settings.size);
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
    struct scene_queue queue = {0};
    struct preset_check presets;
    struct wall_size wall = {0};
    *error = (struct error){.fault = FAULT_NONE};
    bool queued = preset_check_init(&presets, options, error);
    for (size_t i = 0; queued && i < options->operands.count; i++)
        queued = scene_queue_add(&queue, options->operands.items[i], error);
    for (size_t i = 0; queued && i < queue.paths.count; i++) {
        struct scene_request request = options->scene;
        request.path = queue.paths.items[i];
        error->fault = max64(error->fault, check_scene(&queue, &presets, &wall, request));
    }
    const struct log log = plain_log(stderr);
    if (error->fault == FAULT_NONE)
        preset_check_warn(&presets, &log);
    for (size_t i = 0; options->sync_period && !error->fault && i < options->operands.count; i++)
        (void)sync_check(options, options->operands.items[i], error);
    preset_check_finish(&presets);
    scene_queue_finish(&queue);
    return error->fault == FAULT_NONE;
}
