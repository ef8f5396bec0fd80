/*
 * Draws the tiles that show only a few sprites (frame_sprites.h) over the background.
 * Such a tile needs no list of blits and no occlusion: one kernel places and paints all of a
 * batch's items in it. The pixels are the same as from canvas.h.
 */
#pragma once

#include "render/rasterizer.h"

/*
 * Draws those tiles in a row of the pass, if any, and removes them from the pass's blocks. Returns
 * the bytes written.
 */
size_t sprite_row_draw(struct canvas *canvas, const struct render_pass *pass, int row);
