/*
 * Holds as much of the composed scene as the output needs, at the scene's own size, and scales it
 * into output tiles one axis at a time.
 */
#pragma once

#include "base/fit.h"
#include "render/block_map.h"
#include "render/kernels.h"
#include "render/placement.h"
#include "render/sampling.h"

struct scaler {
    const struct kernels *kernels;
    struct surface picture; /* in ordinary memory; the owner draws it */
    enum scale_method method;
    struct sampling x_axis, y_axis;
};

/* The struct must be zeroed. False if memory ran out; scaler_finish() is safe either way. */
bool scaler_init(struct scaler *scaler, const struct kernels *kernels, struct size scene,
                 const struct placement *placement, struct size output, enum filter filter);
void scaler_finish(struct scaler *scaler);

/*
 * Puts the scaled scene's top left corner at this pixel of the output. Returns the pixel of the
 * scene with which `picture` must then start. It must be called before the functions below.
 */
struct point scaler_place(struct scaler *scaler, struct point corner);

/* Adds to `output` every block that depends on a block in `scene`, which is a map of `picture`. */
void scaler_map_changes(const struct scaler *scaler, const struct block_map *scene,
                        struct block_map *output);

/* The size of the buffer that each thread needs for scaler_paint(). */
size_t scaler_row_buffer_pixels(const struct scaler *scaler);

/*
 * Paints a box of whole blocks in the tile at `corner`. Each block must touch the scene. Pixels in
 * the margin are undefined. Writes only to the tile and to `row_buffer`.
 */
void scaler_paint(const struct scaler *scaler, struct tile_pixels *tile, struct point corner,
                  struct box box, uint32_t *row_buffer);
