/*
 * Composes a tile of a keyed crowd in one pass, from front to back. The tile starts clear, and each
 * item is painted behind what is there, in the blocks that still have a clear pixel.
 */
#pragma once

#include "render/canvas.h"

/* With less overlap than this, painting every item from back to front is faster. */
#define MIN_CROWD_DEPTH 3

static inline bool canvas_has_crowd(const struct canvas *canvas)
{
#ifdef KERNELS_X86
    const struct frame *frame = canvas->frame;
    return canvas->kernels->paint_behind && frame->crowd_pixels >= (int64_t)MIN_CROWD_DEPTH *
                                                                       frame->output.width *
                                                                       frame->output.height;
#else
    (void)canvas;
    return false; /* no tier has the kernel, so no tile pays for the test */
#endif
}

/*
 * The canvas must be at the tile. Returns false if the blocks show more than keyed and solid
 * pictures, as they are, on a colour, a grid or a backdrop. They must then be composed in another
 * way.
 */
bool canvas_compose_crowd(struct canvas *canvas, block_set blocks);
