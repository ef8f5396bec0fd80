/* Cutting a sheet into equal frames. */
#pragma once

#include "image/frame_set.h"

bool grid_is_given(const struct grid *grid);

/* Works out the values that were not given, and checks that the grid fits the sheet. */
bool grid_complete(struct grid *grid, struct size sheet, struct error *error);

/* Of a complete grid. */
struct rect grid_cell(const struct grid *grid, int index);
