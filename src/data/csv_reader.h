/* Reads CSV as spreadsheets save it and as people type it. */
#pragma once

#include "data/data_tree.h"

/*
 * `text` is valid UTF-8. The header is the first row with two filled cells, or else the first.
 * Rows above it and empty rows are dropped. NULL on failure.
 */
struct data_tree *csv_read_tree(struct bytes text, struct budget *budget, struct error *error);
