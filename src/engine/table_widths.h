/* Shares a table's width among its columns. */
#pragma once

#include "engine/table_plan.h"

/* About how wide a text's longest line is. The engine has no fonts, so it counts characters. */
int table_estimate_width(const char *text, int font_size);

/*
 * `widths` comes with the width that each column's texts need, and is replaced. A column with a
 * width in the plan gets that. The others share the rest in proportion to their needs; if it is too
 * little, the widest give way first.
 */
void table_share_width(const struct table_plan *plan, int widths[], int count);
