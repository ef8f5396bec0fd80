/* A layer that acts when a finger comes down on it and is lifted there. */
#pragma once

#include "engine/layer.h"

extern const struct layer_ops button_ops;
