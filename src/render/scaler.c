#include "render/scaler.h"

#include <stdlib.h>

static enum scale_method choose_method(struct size scene, struct rect dest, enum filter filter)
{
    if (filter == FILTER_NEAREST)
        return SCALE_NEAREST;
    return dest.width < scene.width || dest.height < scene.height ? SCALE_BOX : SCALE_LINEAR;
}

bool scaler_init(struct scaler *scaler, const struct kernels *kernels, struct size scene,
                 const struct placement *placement, struct size output, enum filter filter)
{
    const struct rect dest = placement->scene, window = placement->window;
    const struct scale_axis x_axis = {scene.width, output.width, dest.x,
                                      dest.width,  window.x,     window.width};
    const struct scale_axis y_axis = {scene.height, output.height, dest.y,
                                      dest.height,  window.y,      window.height};
    scaler->kernels = kernels;
    scaler->method = choose_method(scene, dest, filter);
    if (!sampling_init(&scaler->x_axis, x_axis, scaler->method) ||
        !sampling_init(&scaler->y_axis, y_axis, scaler->method))
        return false;

    /*
     * A stride that is not a multiple of a cache line turns streaming stores off. The picture then
     * stays in the cache, from which it is read next.
     */
    const struct size size = {scaler->x_axis.span, scaler->y_axis.span};
    size_t stride = ((size.width + LINE_WIDTH - 1) & -LINE_WIDTH) + SCALE_PADDING;
    size_t pitch_bytes = stride * sizeof(uint32_t);
    scaler->picture = (struct surface){
        .pixels = calloc(size.height, pitch_bytes),
        .size = size,
        .pitch_bytes = pitch_bytes,
    };
    return scaler->picture.pixels;
}

struct point scaler_place(struct scaler *scaler, struct point corner)
{
    sampling_place(&scaler->x_axis, corner.x);
    sampling_place(&scaler->y_axis, corner.y);
    return (struct point){scaler->x_axis.first, scaler->y_axis.first};
}

void scaler_finish(struct scaler *scaler)
{
    free(scaler->picture.pixels);
    sampling_finish(&scaler->x_axis);
    sampling_finish(&scaler->y_axis);
}

void scaler_map_changes(const struct scaler *scaler, const struct block_map *scene,
                        struct block_map *output)
{
    const struct sampling *x_axis = &scaler->x_axis, *y_axis = &scaler->y_axis;
    for (int row = 0; row < scene->grid.height; row++) {
        for (int column = 0; scene->row_in_use[row] && column < scene->grid.width; column++) {
            block_set blocks = block_map_row(scene, row)[column];
            if (!blocks)
                continue;
            struct box box = blocks_bounds(blocks);
            int x = column * TILE_WIDTH, y = row * TILE_HEIGHT;
            struct box affected = {sampling_find(x_axis, x + box.left - x_axis->taps + 1),
                                   sampling_find(y_axis, y + box.top - y_axis->taps + 1),
                                   sampling_find(x_axis, x + box.right),
                                   sampling_find(y_axis, y + box.bottom)};
            block_map_add_box(output, affected);
        }
    }
}

/* The buffer holds one row of the scene, and the taps past its last pixel. */
size_t scaler_row_buffer_pixels(const struct scaler *scaler)
{
    return scaler->picture.size.width + scaler->x_axis.taps + SCALE_PADDING;
}

static const uint32_t *picture_row(const struct scaler *scaler, int y)
{
    return (const uint32_t *)(scaler->picture.pixels + y * scaler->picture.pitch_bytes);
}

/* The two latest scene rows that were scaled horizontally: an even one and an odd one. */
struct row_cache {
    _Alignas(64) uint32_t pixels[2][TILE_WIDTH];
    int rows[2];
    int x, count; /* in the output */
};

static inline const uint32_t *scaled_row(const struct scaler *scaler, struct row_cache *cache,
                                         int y)
{
    uint32_t *pixels = cache->pixels[y & 1];
    if (cache->rows[y & 1] == y)
        return pixels;
    cache->rows[y & 1] = y;
    const int32_t *indices = scaler->x_axis.indices + cache->x;
    if (scaler->method == SCALE_NEAREST)
        scaler->kernels->nearest_x(pixels, picture_row(scaler, y), indices, cache->count);
    else
        scaler->kernels->lerp_x(pixels, picture_row(scaler, y), indices,
                                scaler->x_axis.fractions + cache->x, cache->count);
    return pixels;
}

/* For enlarging. Each scene row is scaled horizontally once, and used for several output rows. */
static void paint_x_first(const struct scaler *scaler, struct tile_pixels *tile,
                          struct point corner, struct box box)
{
    struct row_cache cache;
    cache.rows[0] = cache.rows[1] = -1;
    cache.x = corner.x + box.left;
    cache.count = box.right - box.left;
    for (int y = box.top; y < box.bottom; y++) {
        int index = scaler->y_axis.indices[corner.y + y],
            fraction = scaler->y_axis.fractions[corner.y + y];
        const uint32_t *upper = scaled_row(scaler, &cache, index);
        const uint32_t *lower = fraction ? scaled_row(scaler, &cache, index + 1) : upper;
        scaler->kernels->lerp_y(tile_pixel(tile, box.left, y), upper, lower, fraction, cache.count);
    }
}

/* For shrinking. The vertical step reads every pixel and vectorizes best, so it goes first. */
static void paint_y_first(const struct scaler *scaler, struct tile_pixels *tile,
                          struct point corner, struct box box, uint32_t *row_buffer)
{
    const struct kernels *kernels = scaler->kernels;
    const struct sampling *x_axis = &scaler->x_axis, *y_axis = &scaler->y_axis;
    struct size scene = scaler->picture.size;
    int left = max_int(corner.x + box.left, x_axis->from),
        right = min_int(corner.x + box.right, x_axis->to);
    int top = max_int(corner.y + box.top, y_axis->from),
        bottom = min_int(corner.y + box.bottom, y_axis->to);
    int first = x_axis->indices[left],
        end = min_int(x_axis->indices[right - 1] + x_axis->taps, scene.width);

    uint32_t row[TILE_WIDTH] = {0};
    for (int y = top; y < bottom; y++) {
        int index = y_axis->indices[y];
        kernels->average_y(row_buffer + first, picture_row(scaler, index) + first,
                           scaler->picture.pitch_bytes / sizeof(uint32_t),
                           sampling_weights(y_axis, y), min_int(y_axis->taps, scene.height - index),
                           (end - first + BLOCK_WIDTH - 1) & -BLOCK_WIDTH);
        kernels->average_x(row + (left - corner.x), row_buffer, x_axis->indices + left,
                           sampling_weights(x_axis, left), sampling_stride(x_axis), right - left);
        kernels->lerp_y(tile_pixel(tile, box.left, y - corner.y), row + box.left, row + box.left, 0,
                        box.right - box.left);
    }
}

void scaler_paint(const struct scaler *scaler, struct tile_pixels *tile, struct point corner,
                  struct box box, uint32_t *row_buffer)
{
    if (scaler->method == SCALE_BOX)
        paint_y_first(scaler, tile, corner, box, row_buffer);
    else
        paint_x_first(scaler, tile, corner, box);
}
