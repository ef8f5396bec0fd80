/* One scene at its place in the output, with all that the renderer keeps for that scene. */
#pragma once

#include "base/transition.h"
#include "render/backdrop.h"
#include "render/placement.h"
#include "render/rotation.h"
#include "render/scaler.h"

struct placed_scene {
    struct rasterizer *rasterizer; /* borrowed */
    struct placement placement;    /* in the frame */
    struct point offset;           /* from that place, during a slide across a wall */
    struct backdrop backdrop;
    struct composition scene; /* this and the scaler are used only if the scene is scaled */
    struct scaler scaler;
    struct composition screen;       /* in the output's pixels; the owner draws it */
    struct transition_layout layout; /* over the scenes behind it, in the last frame */
    uint64_t backdrop_bytes_written; /* the owner may reset it */
};

/* Returns NULL on failure. */
struct placed_scene *placed_scene_create(struct rasterizer *rasterizer,
                                         const struct rotation *rotation,
                                         const struct renderer_config *config, struct error *error);

/* For a scene that has the size of its place in the frame. NULL if memory ran out. */
struct placed_scene *placed_scene_create_unscaled(struct rasterizer *rasterizer,
                                                  const struct rotation *rotation,
                                                  struct placement placement);
void placed_scene_destroy(struct placed_scene *placed);

/* Draws the next frames with the scene this far from its place. The window stays where it is. */
void placed_scene_move(struct placed_scene *placed, struct point offset);

/* Loads the next frame into `screen`. False if memory ran out. */
bool placed_scene_update(struct placed_scene *placed, const struct draw_list *scene,
                         const struct draw_list *overlay);

/* Draws the tiles of the backdrop that a pass over these blocks of `screen` will read. */
void placed_scene_prepare(struct placed_scene *placed, const struct block_map *blocks);
