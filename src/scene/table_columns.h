/* The keys of a [table] that have an item for each column. */
#pragma once

#include "engine/table_plan.h"
#include "scene/parser.h"

/* Reads `columns`, `header` and `column-align`. */
void table_columns_read(struct scene_parser *parser, const struct section *section,
                        struct table_plan *plan);

/*
 * Reads `widths`, after the columns. plan->width is what a percentage is of. If the section gives
 * no width and each column has one in pixels, plan->width becomes their sum.
 */
void table_widths_read(struct scene_parser *parser, const struct section *section,
                       struct table_plan *plan);
