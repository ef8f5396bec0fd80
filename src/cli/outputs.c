/* What the commands write: JSON and reports, and never over what is being played. */
#include <errno.h>
#include <string.h>

#include "base/pattern.h"
#include "cli/commands.h"
#include "player/report.h"

bool print_json(json_t *json, FILE *stream, struct error *error)
{
    if (!json)
        return fail_memory(error);
    bool done = json_dumpf(json, stream, JSON_STYLE | JSON_INDENT(2)) == 0 &&
                fputc('\n', stream) != EOF && fflush(stream) == 0;
    if (!done)
        error_set(error, FAULT_SYSTEM, "cannot write the JSON: %s", strerror(errno));
    json_decref(json);
    return done;
}

/* Looks among the files that a scene is made from for one that is to be written. */
struct guard {
    const struct options *options;
    struct error clash;
};

/* Numbered files start at 0 or 1, and frames at 0. */
static bool would_overwrite(const char *pattern, const char *path)
{
    char name[PATH_MAX];
    for (int number = 0; pattern && number < 2; number++)
        if (pattern_expand(pattern, number, name, sizeof name) && paths_are_one_file(name, path))
            return true;
    return false;
}

static void guard_file(void *context, const char *path)
{
    struct guard *guard = context;
    const char *report = guard->options->report;
    if (would_overwrite(guard->options->output, path) ||
        (report && paths_are_one_file(report, path)))
        error_set(&guard->clash, FAULT_INPUT,
                  "\"%s\" is a file being played; write to another name", path);
}

struct scene *open_scene_to_play(const struct options *options, struct scene_request request,
                                 struct error *error)
{
    struct guard guard = {.options = options};
    request.observer = (struct file_observer){guard_file, &guard};
    struct scene *scene = scene_open(&request, error);
    if (guard.clash.fault) {
        *error = guard.clash;
        scene_destroy(scene);
        return NULL;
    }
    return scene;
}

bool report_file_open(struct report_file *file, const struct options *options, struct error *error)
{
    const char *path = options->report;
    *file = (struct report_file){path, NULL};
    if (!path)
        return true;
    /* A broken scene may be on show too, under its error. */
    struct guard guard = {.options = options};
    if (options->scene.path)
        guard_file(&guard, options->scene.path);
    if (guard.clash.fault) {
        *error = guard.clash;
        return false;
    }
    file->stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
    return file->stream ||
           fail_system(error, "cannot write the report \"%s\": %s", path, strerror(errno));
}

bool report_file_close(struct report_file *file, const struct player *player, struct error *error)
{
    if (!file->stream)
        return true;
    bool done = !player || print_json(player_report(player), file->stream, error);
    if (!done)
        error_locate(error, "%s", file->path);
    if (file->stream != stdout)
        fclose(file->stream);
    return done;
}
