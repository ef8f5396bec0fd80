#include "render/scaler.h"

#include <stdlib.h>

static enum method choose_method(struct size scene, struct rect place, enum filter filter)
{
    if (filter == FILTER_NEAREST)
        return METHOD_PICK;
    return place.width < scene.width || place.height < scene.height ? METHOD_AVERAGE : METHOD_MIX;
}

bool scaler_init(struct scaler *scaler, const struct kernels *kernels, struct size scene,
                 struct rect place, struct size output, enum filter filter)
{
    /* Rows that are not whole cache lines are stored through the cache, where they are wanted. */
    size_t stride = ((scene.width + LINE_WIDTH - 1) & -LINE_WIDTH) + SCALE_SLACK;
    size_t pitch_bytes = stride * sizeof(uint32_t);
    scaler->kernels = kernels;
    scaler->method = choose_method(scene, place, filter);
    scaler->picture = (struct surface){
        .pixels = calloc(scene.height, pitch_bytes),
        .size = scene,
        .pitch_bytes = pitch_bytes,
    };
    struct axis across = {scene.width, output.width, place.x, place.width};
    struct axis down = {scene.height, output.height, place.y, place.height};
    return scaler->picture.pixels && sampling_init(&scaler->across, across, scaler->method) &&
           sampling_init(&scaler->down, down, scaler->method);
}

void scaler_finish(struct scaler *scaler)
{
    free(scaler->picture.pixels);
    sampling_finish(&scaler->across);
    sampling_finish(&scaler->down);
}

void scaler_map_changes(const struct scaler *scaler, const struct block_map *scene,
                        struct block_map *output)
{
    const struct sampling *across = &scaler->across, *down = &scaler->down;
    for (int row = 0; row < scene->grid.height; row++) {
        for (int column = 0; scene->row_in_use[row] && column < scene->grid.width; column++) {
            block_set blocks = block_map_row(scene, row)[column];
            if (!blocks)
                continue;
            struct box box = blocks_bounds(blocks);
            int x = column * TILE_WIDTH, y = row * TILE_HEIGHT;
            struct box reach = {sampling_find(across, x + box.left - across->taps + 1),
                                sampling_find(down, y + box.top - down->taps + 1),
                                sampling_find(across, x + box.right),
                                sampling_find(down, y + box.bottom)};
            block_map_add_box(output, reach);
        }
    }
}

/* One row of the scene, and what its last pixel's taps reach. */
uint32_t *scaler_create_scratch(const struct scaler *scaler)
{
    return calloc(scaler->picture.size.width + scaler->across.taps + SCALE_SLACK, sizeof(uint32_t));
}

static const uint32_t *picture_row(const struct scaler *scaler, int y)
{
    return (const uint32_t *)(scaler->picture.pixels + y * scaler->picture.pitch_bytes);
}

/* The last two of the scene's rows that were scaled across: an even one and an odd one. */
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
    const int32_t *places = scaler->across.places + cache->x;
    if (scaler->method == METHOD_PICK)
        scaler->kernels->pick_across(pixels, picture_row(scaler, y), places, cache->count);
    else
        scaler->kernels->mix_across(pixels, picture_row(scaler, y), places,
                                    scaler->across.fractions + cache->x, cache->count);
    return pixels;
}

/* When enlarging, the scene has the fewer rows, and each serves several of the output's. */
static void paint_across_first(const struct scaler *scaler, struct tile_pixels *tile,
                               struct point corner, struct box box)
{
    struct row_cache cache;
    cache.rows[0] = cache.rows[1] = -1;
    cache.x = corner.x + box.left;
    cache.count = box.right - box.left;
    for (int y = box.top; y < box.bottom; y++) {
        int place = scaler->down.places[corner.y + y],
            fraction = scaler->down.fractions[corner.y + y];
        const uint32_t *upper = scaled_row(scaler, &cache, place);
        const uint32_t *lower = fraction ? scaled_row(scaler, &cache, place + 1) : upper;
        scaler->kernels->mix_down(tile_pixel(tile, box.left, y), upper, lower, fraction,
                                  cache.count);
    }
}

/* When shrinking, the step that reads every pixel is the one that suits vectors best. */
static void paint_down_first(const struct scaler *scaler, struct tile_pixels *tile,
                             struct point corner, struct box box, uint32_t *scratch)
{
    const struct kernels *kernels = scaler->kernels;
    const struct sampling *across = &scaler->across, *down = &scaler->down;
    struct size scene = scaler->picture.size;
    int left = max_int(corner.x + box.left, across->from),
        right = min_int(corner.x + box.right, across->to);
    int top = max_int(corner.y + box.top, down->from),
        bottom = min_int(corner.y + box.bottom, down->to);
    int first = across->places[left],
        end = min_int(across->places[right - 1] + across->taps, scene.width);

    uint32_t row[TILE_WIDTH] = {0};
    for (int y = top; y < bottom; y++) {
        int place = down->places[y];
        kernels->average_down(scratch + first, picture_row(scaler, place) + first,
                              scaler->picture.pitch_bytes / sizeof(uint32_t),
                              sampling_weights(down, y), min_int(down->taps, scene.height - place),
                              (end - first + BLOCK_WIDTH - 1) & -BLOCK_WIDTH);
        kernels->average_across(row + (left - corner.x), scratch, across->places + left,
                                sampling_weights(across, left), sampling_stride(across),
                                right - left);
        kernels->mix_down(tile_pixel(tile, box.left, y - corner.y), row + box.left, row + box.left,
                          0, box.right - box.left);
    }
}

void scaler_paint(const struct scaler *scaler, struct tile_pixels *tile, struct point corner,
                  struct box box, uint32_t *scratch)
{
    if (scaler->method == METHOD_AVERAGE)
        paint_down_first(scaler, tile, corner, box, scratch);
    else
        paint_across_first(scaler, tile, corner, box);
}
