/* One scene at its place in the output, with all that the renderer keeps for that scene. */
#pragma once

#include "base/transition.h"
#include "render/backdrop.h"
#include "render/rotation.h"
#include "render/scaler.h"

struct viewport {
    struct rasterizer *rasterizer; /* borrowed */
    struct backdrop backdrop;
    struct composition scene; /* this and the scaler are used only if the scene is scaled */
    struct scaler scaler;
    struct composition screen;       /* in the output's pixels; the owner draws it */
    struct transition_layout layout; /* over the viewports behind it, in the last frame */
    uint64_t backdrop_bytes_written; /* the owner may reset it */
};

/* Returns NULL on failure. */
struct viewport *viewport_create(struct rasterizer *rasterizer, const struct rotation *rotation,
                                 struct size scene, enum fit fit, enum filter filter,
                                 struct error *error);

/* For a scene that has the size of `dest`, its place in the frame. NULL if memory ran out. */
struct viewport *viewport_create_unscaled(struct rasterizer *rasterizer,
                                          const struct rotation *rotation, struct rect dest);
void viewport_destroy(struct viewport *viewport);

/* Loads the next frame into `screen`. False if memory ran out. */
bool viewport_update(struct viewport *viewport, const struct draw_list *scene,
                     const struct draw_list *overlay);

/* Draws the tiles of the backdrop that a pass over these blocks of `screen` will read. */
void viewport_prepare(struct viewport *viewport, const struct block_map *blocks);
