/* The provider of a [data] section. Its content is read, and owned, outside the engine. */
#pragma once

#include "engine/provider.h"

struct world;

struct data_plan {
    const struct data_node *first_root; /* for a new world; NULL is empty */
};

extern const struct provider_ops data_provider_ops;

/* Replaces the content, and runs `on-change` unless the world has yet to start. */
void data_provider_set(struct world *world, size_t index, const struct data_node *root);
