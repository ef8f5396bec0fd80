/* What a canvas does with an item of a transformed batch. `number` is the item's in the frame. */
#pragma once

#include "render/canvas.h"

/* The blocks in which the item may have pixels on open ones. */
block_set canvas_visible_samples(const struct canvas *canvas, const struct placed_batch *batch,
                                 uint32_t number);

/* Closes those of its visible blocks that the item wholly hides. */
void canvas_occlude_samples(struct canvas *canvas, const struct placed_batch *batch,
                            uint32_t number, block_set blocks);

/* Paints some of its visible blocks. A joined item is only added to the sampler's sum. */
void canvas_paint_samples(struct canvas *canvas, const struct placed_batch *batch, uint32_t number,
                          block_set blocks);

/* Paints the sum of the batch `canvas->summed`, and sets that to NULL. */
void canvas_paint_sum(struct canvas *canvas);
