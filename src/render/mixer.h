/*
 * Composes the tiles of a frame that shows several scenes. Each scene is composed on the canvas as
 * usual and then mixed or moved in the cache, so a transition needs no picture of the screen.
 */
#pragma once

#include "base/transition.h"
#include "render/canvas.h"

/* A scene that comes in over the mix of those behind it. */
struct scene_mix {
    const struct composition *incoming;
    const struct scene_mix *outgoing; /* NULL if the layout has no outgoing area */
    struct transition_layout layout;
};

/* As canvas_compose(). Pixels outside the layout's areas are undefined. */
void mixer_compose(struct canvas *canvas, const struct scene_mix *mix, struct point corner,
                   block_set blocks);
