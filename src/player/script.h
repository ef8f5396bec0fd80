/* Actions that a caller has laid down for certain times. */
#pragma once

#include "scene/scene.h"

struct cue {
    flicks reading;
    size_t order;
    struct action action;
};

/* By time, and at one time in the order given. All zeros is an empty script. */
struct script {
    ARRAY(struct cue) cues;
};

/* Each line is "TIME ACTION". Finish the script either way. */
bool script_init(struct script *script, struct scene *scene, const char *const *lines, size_t count,
                 struct error *error);
void script_finish(struct script *script);
