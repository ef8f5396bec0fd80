/* The layer of a [table]: one page of the rows of some data. Its plan is a struct table_plan. */
#pragma once

#include "engine/layer.h"
#include "engine/table_plan.h"

extern const struct layer_ops table_ops;
