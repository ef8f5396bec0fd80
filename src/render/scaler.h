/* Holds the scene's finished picture, and scales it into the output's tiles, an axis at a time. */
#pragma once

#include "base/fit.h"
#include "render/block_map.h"
#include "render/kernels.h"
#include "render/sampling.h"

struct scaler {
    const struct kernels *kernels;
    struct surface picture; /* in ordinary memory; the owner draws it */
    enum scale_method method;
    struct sampling x_axis, y_axis;
};

/* Starts from all zeros. False if memory ran out; it is safe to finish even then. */
bool scaler_init(struct scaler *scaler, const struct kernels *kernels, struct size scene,
                 struct rect dest, struct size output, enum filter filter);
void scaler_finish(struct scaler *scaler);

/* Adds the output's blocks that are made from any of these of the scene's. */
void scaler_map_changes(const struct scaler *scaler, const struct block_map *scene,
                        struct block_map *output);

/* Memory for one caller of scaler_paint() at a time; free() releases it. NULL if there is none. */
uint32_t *scaler_create_row_buffer(const struct scaler *scaler);

/*
 * Paints a box of whole blocks, each of which touches the scene, in the tile with this corner.
 * Pixels of the margin get any value. Writes only to the tile and the row_buffer.
 */
void scaler_paint(const struct scaler *scaler, struct tile_pixels *tile, struct point corner,
                  struct box box, uint32_t *row_buffer);
