/* Reads CSV as spreadsheets save it and as people type it. */
#pragma once

#include "data/data_tree.h"

/*
 * `text` is valid UTF-8. `header` is the header's row in a spreadsheet, from 1. For 0 it is the
 * first row with two filled cells, or else the first. Rows above it and empty rows are dropped.
 * NULL on failure.
 */
struct data_tree *csv_read_tree(struct bytes text, int header, struct budget *budget,
                                struct error *error);
