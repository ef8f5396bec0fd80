/*
 * A fade between two large opaque pictures, such as photos. Where nothing lies over them, their
 * rows are mixed straight into the surface. That reads memory in order, and is about three times as
 * fast as composing tiles. The pixels are the same.
 */
#pragma once

#include "render/rasterizer.h"

/*
 * Draws those tiles in a row of the pass to which this applies, if any, and removes them from the
 * pass's blocks. The pass must have a mix. Returns the bytes written.
 */
size_t direct_fade_draw_row(struct canvas *canvas, const struct render_pass *pass, int row);
