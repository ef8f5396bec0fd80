#include "cli/preset_check.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

struct preset_match {
    bool is_found;
    char nearest[64]; /* a similar name, or empty */
};

bool preset_check_init(struct preset_check *check, const struct options *options,
                       struct error *error)
{
    check->presets = &options->presets;
    check->matches = calloc(options->presets.count + 1, sizeof *check->matches);
    return check->matches || fail_memory(error);
}

void preset_check_finish(struct preset_check *check)
{
    free(check->matches);
}

static void match_name(struct preset_match *match, const char *typed, const struct names *names)
{
    struct suggestion suggestion = {.typed = typed};
    for (size_t i = 0; !match->is_found && i < names->sorted.count; i++) {
        const struct name *name = &names->sorted.items[i];
        if (strcmp(name->kind, "var") != 0)
            continue;
        match->is_found = strcasecmp(name->text, typed) == 0;
        suggestion_offer(&suggestion, name->text);
    }
    if (suggestion.best && !*match->nearest)
        snprintf(match->nearest, sizeof match->nearest, "%s", suggestion.best);
}

void preset_check_note_scene(struct preset_check *check, const struct scene *scene)
{
    for (size_t i = 0; i < check->presets->count; i++)
        match_name(&check->matches[i], check->presets->items[i].name, &scene->names);
}

static bool has_found_all(const struct preset_check *check)
{
    for (size_t i = 0; i < check->presets->count; i++)
        if (!check->matches[i].is_found)
            return false;
    return true;
}

void preset_check_search(struct preset_check *check, struct scene_queue *queue, size_t first,
                         struct scene_request request)
{
    request.observer = (struct file_observer){0};
    request.log = (struct log){0};
    request.sprites = -1;
    for (size_t i = first; i < queue->paths.count && !has_found_all(check); i++) {
        struct error ignored_error;
        request.path = queue->paths.items[i];
        struct scene *scene = scene_open(&request, &ignored_error);
        if (scene)
            preset_check_note_scene(check, scene);
        scene_destroy(scene);
    }
}

void preset_check_warn(const struct preset_check *check, const struct log *log)
{
    for (size_t i = 0; i < check->presets->count; i++) {
        const char *name = check->presets->items[i].name, *nearest = check->matches[i].nearest;
        if (check->matches[i].is_found)
            continue;
        struct suggestion suggestion = {.typed = name, .best = *nearest ? nearest : NULL};
        log_line(log,
                 "warning: --set: neither the scene nor any that it links to has a variable "
                 "\"%.60s\"; %s",
                 name, suggestion_advice(&suggestion, "add a section [var %.60s]", name));
    }
}
