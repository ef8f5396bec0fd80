/* A layer that holds others. Its plan is a struct container_plan. */
#pragma once

#include "engine/layer.h"

/* Its `draw` adds no batch. It leaves the builder in the state in which the children are drawn. */
extern const struct layer_ops container_ops;

/* Maps the coordinates of the container's children to the scene's. NULL stands for the scene. */
struct transform container_to_scene(struct layer *container);
