/* What lies behind a frame's items: a colour, a backdrop or a scaled scene, and black margins. */
#pragma once

#include "render/canvas.h"

/* Paints these blocks, which are inside the output, and may paint others around them. */
void canvas_paint_background(struct canvas *canvas, block_set blocks);
