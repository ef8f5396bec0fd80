/* Cuts a sheet into frames of equal size. */
#pragma once

#include "image/frame_set.h"

bool grid_is_given(const struct grid *grid);

/* Works out the values that were not given, and checks that the grid fits the sheet. */
bool grid_complete(struct grid *grid, struct size sheet, struct error *error);

/* Returns a frame's rectangle. The grid must have passed grid_complete(). */
struct rect grid_cell(const struct grid *grid, int index);
