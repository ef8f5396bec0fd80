#include "cli/first_scene.h"

#include "base/pattern.h"
#include "player/stop.h"

/* Looks among the files that are read for one that -o or --report would overwrite. */
struct overwrite_check {
    const struct options *options;
    struct file_observer next; /* is told of each file too */
    struct error error;
};

/* A scene's numbered files start at 0 or 1, so those two numbers are compared. */
static bool frames_would_overwrite(const char *frames, const char *path)
{
    struct pattern pattern;
    char name[PATH_MAX];
    if (!frames || !pattern_parse(&pattern, frames))
        return false;
    for (int number = 0; number < 2; number++)
        if (pattern_expand(&pattern, number, name) && paths_are_same_file(name, path))
            return true;
    return false;
}

static void check_file(void *context, const char *path, bool is_watched)
{
    struct overwrite_check *check = context;
    const struct options *options = check->options;
    if (frames_would_overwrite(options->frame_path, path) ||
        (options->report_path && paths_are_same_file(options->report_path, path)))
        error_set(&check->error, FAULT_INPUT,
                  "\"%s\" is a file being played; write to another name", path);
    if (check->next.note)
        check->next.note(check->next.context, path, is_watched);
}

struct scene *first_scene_open(const struct options *options, struct scene_request request,
                               int stop_fd, bool *is_broken, struct error *error)
{
    struct overwrite_check check = {.options = options, .next = request.observer};
    request.observer = (struct file_observer){check_file, &check};
    request.cancel = stop_as_cancel(&stop_fd);
    if (options->options_file)
        check_file(&check, options->options_file, false);
    struct scene *scene = scene_open(&request, error);

    bool broken = false;
    if (check.error.fault) {
        *error = check.error;
    } else if (!scene && !cancel_check(request.cancel, error)) {
        error_set(error, FAULT_NONE, "stopped while the scene was loading; nothing was written");
    } else if (options->options_file_error.fault || !scene) {
        *error = options->options_file_error.fault ? options->options_file_error : *error;
        broken = true;
    } else {
        return scene;
    }
    if (is_broken)
        *is_broken = broken;
    scene_destroy(scene);
    return NULL;
}
