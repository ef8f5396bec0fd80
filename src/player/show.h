/* A scene with the world that plays it. */
#pragma once

#include "engine/world.h"
#include "scene/scene.h"

/* All zeros is no show. */
struct show {
    struct scene *scene;
    struct world *world;
};

/* What it takes to start one, on any thread. */
struct show_order {
    struct scene_request request;
    struct ratio period_s;
    struct world_host host;
};

/* Takes over the scene, or loads the order's if that is NULL. On failure nothing is left. */
bool show_init(struct show *show, struct scene *scene, const struct show_order *order,
               struct error *error);
void show_finish(struct show *show);
