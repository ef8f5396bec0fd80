/* Actions as people write them. */
#pragma once

#include "scene/scene.h"

/* Who gives an action. Only a caller can be answered. */
enum action_source {
    FROM_SCENE,
    FROM_CALLER,
};

bool action_parse(struct scene *scene, const char *text, enum action_source source,
                  struct action *action, struct error *error);

/*
 * Lets go of what a caller's action holds, once it has been done or dropped and before the scene
 * is destroyed. A scene looks after its own actions.
 */
void action_release(struct action *action);

/* With no scene at hand: whether the text is this verb and a file, whose name `path` then gets. */
bool action_names_file(const char *text, const char *verb, char path[PATH_MAX]);
