#include "render/store.h"

#include <string.h>

#include "render/rotation.h"

/* The first of the two blocks of every cell. */
#define CELL_TOPS UINT64_C(0x5555555555555555)

/* For each block in the set, adds the block whose number differs only in this bit. */
static block_set add_paired_blocks(block_set blocks, unsigned bit)
{
    static const block_set without_bit[] = {0x5555555555555555, 0x3333333333333333,
                                            0x0f0f0f0f0f0f0f0f, 0x00ff00ff00ff00ff,
                                            0x0000ffff0000ffff};
    block_set lower = (blocks | blocks >> (1 << bit)) & without_bit[bit];
    return lower | lower << (1 << bit);
}

block_set store_widen(block_set blocks, enum pixel_format format, int degrees)
{
    struct size line = {line_pixels(format), degrees ? CELL_SIDE : BLOCK_HEIGHT};
    struct size granule = size_rotated(line, degrees);
    for (unsigned bit = 0; BLOCK_HEIGHT << bit < granule.height; bit++)
        blocks = add_paired_blocks(blocks, bit);
    for (unsigned bit = 0; BLOCK_WIDTH << bit < granule.width; bit++)
        blocks = add_paired_blocks(blocks, __builtin_ctz(TILE_ROWS) + bit);
    return blocks;
}

/* The position of a tile in a surface. */
struct target {
    uint8_t *corner;
    size_t pitch_bytes;
    enum pixel_format format;
    struct size size; /* of the part of the tile that is inside the surface */
};

/* Stores lines that cross the surface's edge in a buffer, and copies the inside part from there. */
static size_t store_clipped_lines(const struct kernels *kernels, const struct target *target,
                                  const struct tile_pixels *tile, block_set blocks)
{
    /* A pitch that is not a multiple of a cache line turns streaming stores off for this buffer. */
    uint8_t buffer[TILE_HEIGHT][TILE_WIDTH * sizeof(uint32_t) + LINE_BYTES / 2];
    kernels->store[target->format]((uint8_t *)buffer, sizeof buffer[0], tile, blocks);

    size_t bytes = 0, pixel_size = pixel_bytes(target->format);
    for (block_set rest = blocks & line_starts(target->format) * 0xff; rest;) {
        struct point at = block_corner(take_lowest_bit(&rest));
        int width = min_int(target->size.width - at.x, line_pixels(target->format));
        int bottom = min_int(target->size.height, at.y + BLOCK_HEIGHT);
        for (int y = at.y; y < bottom && width > 0; y++, bytes += width * pixel_size)
            memcpy(target->corner + y * target->pitch_bytes + at.x * pixel_size,
                   &buffer[y][at.x * pixel_size], width * pixel_size);
    }
    return bytes;
}

/* Returns the blocks whose cache lines lie wholly inside the surface. */
static block_set whole_lines(const struct target *target)
{
    struct box whole = {0, 0, target->size.width & -line_pixels(target->format),
                        target->size.height & -BLOCK_HEIGHT};
    return box_is_empty(whole) ? 0 : blocks_under(whole);
}

/* The tile must already be rotated. `at` is in the surface's pixels. */
static size_t store_tile(const struct kernels *kernels, const struct surface *surface,
                         struct point at, const struct tile_pixels *tile, block_set blocks)
{
    if (!blocks || at.y >= surface->size.height)
        return 0;
    size_t pixel_size = pixel_bytes(surface->format);
    struct target target = {
        .corner = surface->pixels + at.y * surface->pitch_bytes + at.x * pixel_size,
        .pitch_bytes = surface->pitch_bytes,
        .format = surface->format,
        .size = {min_int(surface->size.width - at.x, TILE_WIDTH),
                 min_int(surface->size.height - at.y, TILE_HEIGHT)},
    };
    block_set whole = blocks & whole_lines(&target);
    kernels->store[target.format](target.corner, target.pitch_bytes, tile, whole);
    size_t bytes = (size_t)__builtin_popcountll(whole) * BLOCK_PIXELS * pixel_size;
    if (whole != blocks)
        bytes += store_clipped_lines(kernels, &target, tile, blocks & ~whole);
    return bytes;
}

/* Rotates these blocks into canvas->rotated, and sets `rotated` to the blocks written in each. */
static void rotate_cells(struct canvas *canvas, int degrees, block_set blocks,
                         block_set rotated[ROTATED_TILES])
{
    for (block_set rest = blocks & CELL_TOPS; rest;) {
        unsigned from = take_lowest_bit(&rest);
        struct point at = block_corner(from);
        struct rect cell = rect_rotated((struct rect){at.x, at.y, CELL_SIDE, CELL_SIDE},
                                        (struct size){TILE_WIDTH, TILE_HEIGHT}, degrees);
        unsigned x = cell.x, y = cell.y, tile = y / TILE_HEIGHT;
        unsigned to = x / BLOCK_WIDTH * TILE_ROWS + y % TILE_HEIGHT / BLOCK_HEIGHT;
        canvas->kernels->rotate[degrees / 90 - 1]((uint32_t *)&canvas->rotated[tile].blocks[to],
                                                  (const uint32_t *)&canvas->pixels.blocks[from]);
        rotated[tile] |= (block_set)3 << to;
    }
}

size_t store_canvas(struct canvas *canvas, const struct surface *surface, int degrees,
                    block_set blocks)
{
    struct rect rect = {canvas->rect.x, canvas->rect.y, TILE_WIDTH, TILE_HEIGHT};
    rect = rect_rotated(rect, canvas->frame->output, degrees);
    struct point at = {rect.x, rect.y};
    if (degrees == 0)
        return store_tile(canvas->kernels, surface, at, &canvas->pixels, blocks);

    block_set rotated[ROTATED_TILES] = {0};
    rotate_cells(canvas, degrees, blocks, rotated);
    size_t bytes = 0;
    for (int i = 0; i < ROTATED_TILES; i++, at.y += TILE_HEIGHT)
        bytes += store_tile(canvas->kernels, surface, at, &canvas->rotated[i], rotated[i]);
    return bytes;
}
