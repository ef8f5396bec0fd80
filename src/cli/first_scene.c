#include "cli/first_scene.h"

#include <string.h>
#include <sys/stat.h>

#include "base/pattern.h"
#include "cli/preset_check.h"
#include "player/stop.h"

/* Looks among the files that are read for one that an option would overwrite. */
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

/* The options that name one file to write. A path is NULL if its option is not given. */
struct written_files {
    struct {
        const char *option, *path;
    } items[5];
};

static struct written_files written_files(const struct options *options)
{
    return (struct written_files){{{"-o", options->frame_path},
                                   {"--report", options->report_path},
                                   {"--events", options->events_path},
                                   {"--audio", options->mix_path},
                                   {"--state", options->state_path}}};
}

/* The file need not exist yet. Devices such as /dev/null may take several outputs. */
static bool name_one_file(const char *first, const char *second)
{
    char first_normal[PATH_MAX], second_normal[PATH_MAX];
    struct stat status;
    if (stat(first, &status) == 0)
        return !S_ISCHR(status.st_mode) && paths_are_same_file(first, second);
    path_normalize(first, first_normal);
    path_normalize(second, second_normal);
    return strcmp(first_normal, second_normal) == 0;
}

static bool check_written_files_differ(const struct options *options, struct error *error)
{
    const struct written_files files = written_files(options);
    for (size_t i = 0; i < COUNT_OF(files.items); i++)
        for (size_t k = 0; files.items[i].path && k < i; k++)
            if (files.items[k].path && name_one_file(files.items[k].path, files.items[i].path))
                return fail_input(error, "%s and %s both name \"%s\"; give each its own file",
                                  files.items[k].option, files.items[i].option,
                                  files.items[i].path);
    return true;
}

static bool would_overwrite(const struct options *options, const char *path)
{
    const struct written_files files = written_files(options);
    for (size_t i = 0; i < COUNT_OF(files.items); i++)
        if (files.items[i].path && paths_are_same_file(files.items[i].path, path))
            return true;
    return frames_would_overwrite(options->frame_path, path);
}

static void check_file(void *context, const char *path, bool is_watched)
{
    struct overwrite_check *check = context;
    if (would_overwrite(check->options, path))
        error_set(&check->error, FAULT_INPUT,
                  "\"%s\" is a file being played; write to another name", path);
    if (check->next.note)
        check->next.note(check->next.context, path, is_watched);
}

/* A link that is broken is no mistake until it is followed. */
static bool collect_link(void *queue, const char *link, struct error *error)
{
    scene_queue_add_link(queue, link, error);
    return true;
}

static struct scene *open_and_check_presets(const struct options *options,
                                            struct scene_request request, struct error *error)
{
    if (options->presets.count == 0)
        return scene_open(&request, error);
    struct scene_queue queue = {0};
    struct preset_check check;
    struct scene *scene = NULL;
    request.follow_link = collect_link;
    request.link_context = &queue;
    if (preset_check_init(&check, options, error) &&
        scene_queue_add(&queue, request.path ? request.path : "", error))
        scene = scene_open(&request, error);
    if (scene) {
        preset_check_note_scene(&check, scene);
        preset_check_search(&check, &queue, 1, request);
        preset_check_warn(&check, &request.log);
    }
    preset_check_finish(&check);
    scene_queue_finish(&queue);
    return scene;
}

struct scene *first_scene_open(const struct options *options, struct scene_request request,
                               int stop_fd, bool *is_broken, struct error *error)
{
    struct overwrite_check check = {.options = options, .next = request.observer};
    request.observer = (struct file_observer){check_file, &check};
    request.cancel = stop_as_cancel(&stop_fd);
    if (options->options_file)
        check_file(&check, options->options_file, false);
    struct scene *scene = check_written_files_differ(options, &check.error)
                              ? open_and_check_presets(options, request, error)
                              : NULL;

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
