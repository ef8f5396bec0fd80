/*
 * Finds a frame's batches of sprites: translucent or small keyed pictures that are painted as they
 * are, and that only the scene's edges clip. See sprite_row.h.
 */
#pragma once

#include "render/frame.h"

/*
 * Sets the frame's `max_sprites`, and each batch's `sprite_mode`. It judges a batch by a few of its
 * items. Where the others differ, that costs time but changes no pixel.
 */
void frame_find_sprites(struct frame *frame);
