/*
 * Finds out whether a frame's first items make a grid. A grid is the frame's background: the cell
 * at any pixel follows from its position, so its items need no bins, blits or occlusion.
 */
#pragma once

#include "render/frame.h"

/*
 * Sets the frame's `grid`. Its cells are 16 to 128 pixels wide, and may come row by row or column
 * by column, from any corner.
 */
void frame_find_grid(struct frame *frame);
