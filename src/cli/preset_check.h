/* Finds each --set whose variable is in no scene that can be reached. */
#pragma once

#include "cli/options.h"
#include "cli/scene_queue.h"

struct preset_check {
    const preset_array *presets;
    struct preset_match *matches; /* one for each */
};

bool preset_check_init(struct preset_check *check, const struct options *options,
                       struct error *error);
void preset_check_finish(struct preset_check *check);

void preset_check_note_scene(struct preset_check *check, const struct scene *scene);

/*
 * Loads and notes the queue's scenes from `first` on, and those that they link to, while any
 * variable is still missing.
 */
void preset_check_search(struct preset_check *check, struct scene_queue *queue, size_t first,
                         struct scene_request request);

/* Logs one line for each variable that no scene had. */
void preset_check_warn(const struct preset_check *check, const struct log *log);
