/* Reads the columns and cells of a table from its data. `rows` is a list, or NULL. */
#pragma once

#include "engine/table_plan.h"

int table_column_count(const struct table_plan *plan, const struct data_node *rows);

/* These replace the contents of `out`, and return false if memory ran out. */
bool table_cell_text(const struct table_plan *plan, const struct data_node *rows, int column,
                     struct scope scope, struct text_buffer *out);
bool table_title(const struct table_plan *plan, const struct data_node *rows, int column,
                 struct scope scope, struct text_buffer *out);

/* Fails, and names the nearest column, if the data has rows or a header and lacks this column. */
bool table_check_column(const struct column_use *use, const struct data_node *rows,
                        struct error *error);

/* Fails if the file, `root`, has been read, and the plan's path has led to no list in it. */
bool table_check_rows(const struct table_plan *plan, const struct data_node *root,
                      const struct data_node *rows, struct error *error);
