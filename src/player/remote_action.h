/* The limits on an action that comes from a remote sender. */
#pragma once

#include "engine/action.h"
#include "scene/confinement.h"

/* Refuses what a remote action may not do, and makes its path start from the scene's folder. */
bool remote_action_confine(struct action *action, struct confinement *confinement,
                           struct error *error);
