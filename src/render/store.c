#include "render/store.h"

#include <string.h>

#include "render/rotation.h"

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
    if (blocks == ALL_BLOCKS || (degrees == 0 && format == FORMAT_XRGB8888))
        return blocks; /* a block_map holds whole lines */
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
                                  const struct tile_source *tile, block_set blocks)
{
    /* A pitch that is not a multiple of a cache line turns streaming stores off for this buffer. */
    _Alignas(uint32_t) uint8_t buffer[TILE_HEIGHT][TILE_WIDTH * sizeof(uint32_t) + LINE_BYTES / 2];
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

static __attribute__((noinline)) size_t store_at_edge(const struct kernels *kernels,
                                                      const struct target *target,
                                                      const struct tile_source *tile,
                                                      block_set blocks)
{
    block_set whole = blocks & whole_lines(target);
    kernels->store[target->format](target->corner, target->pitch_bytes, tile, whole);
    size_t bytes = store_bytes(whole, target->format);
    return whole == blocks ? bytes
                           : bytes + store_clipped_lines(kernels, target, tile, blocks & ~whole);
}

/* The tile must already be rotated. `at` is in the surface's pixels. */
static inline size_t store_at(const struct kernels *kernels, const struct surface *surface,
                              struct point at, const struct tile_source *tile, block_set blocks)
{
    if (!blocks || at.y >= surface->size.height)
        return 0;
    size_t pixel_size = pixel_bytes(surface->format);
    uint8_t *corner = surface->pixels + at.y * surface->pitch_bytes + at.x * pixel_size;
    struct size room = {surface->size.width - at.x, surface->size.height - at.y};
    if (room.width < TILE_WIDTH || room.height < TILE_HEIGHT) {
        struct target target = {
            corner,
            surface->pitch_bytes,
            surface->format,
            {min_int(room.width, TILE_WIDTH), min_int(room.height, TILE_HEIGHT)}};
        return store_at_edge(kernels, &target, tile, blocks);
    }
    kernels->store[surface->format](corner, surface->pitch_bytes, tile, blocks);
    return store_bytes(blocks, surface->format);
}

size_t store_upright(const struct canvas *canvas, const struct tile_source *source,
                     block_set blocks, const struct surface *surface)
{
    return store_at(canvas->kernels, surface, (struct point){canvas->rect.x, canvas->rect.y},
                    source, blocks);
}

size_t store_packed_tile(const struct canvas *canvas, block_set blocks,
                         const struct surface *surface)
{
    uint8_t *row = surface->pixels + canvas->rect.y * surface->pitch_bytes;
    canvas->kernels->store_packed(row + canvas->rect.x * sizeof(uint16_t), surface->pitch_bytes,
                                  &canvas->pixels, blocks);
    return store_bytes(blocks, FORMAT_RGB565);
}

/*
 * Rotates these blocks into canvas->rotated. A tile that is turned by 90 degrees is twice as high,
 * and `rotated` gets the blocks of its upper and lower halves.
 */
static inline __attribute__((always_inline)) void
rotate_cells(struct canvas *canvas, block_set blocks, block_set rotated[2], int degrees)
{
    void (*rotate)(uint32_t *, const uint32_t *) = canvas->kernels->rotate[degrees / 90 - 1];
    for (int top = 0; top < TILE_HEIGHT; top += CELL_SIDE, blocks >>= 2) {
#pragma GCC unroll 8
        for (int left = 0; left < TILE_WIDTH; left += CELL_SIDE) {
            if (!(blocks >> left & 1))
                continue;
            struct rect cell = rect_rotated((struct rect){left, top, CELL_SIDE, CELL_SIDE},
                                            (struct size){TILE_WIDTH, TILE_HEIGHT}, degrees);
            unsigned x = cell.x, y = cell.y;
            rotate(&canvas->rotated[y * TILE_STRIDE + x], tile_pixel(&canvas->pixels, left, top));
            rotated[y / TILE_HEIGHT] |= (block_set)3 << (x + y % TILE_HEIGHT / BLOCK_HEIGHT);
        }
    }
}

size_t store_rotated(struct canvas *canvas, block_set blocks, const struct surface *surface,
                     int degrees)
{
    block_set rotated[2] = {0};
    if (degrees == 90) /* each constant angle gets code of its own */
        rotate_cells(canvas, blocks, rotated, 90);
    else if (degrees == 180)
        rotate_cells(canvas, blocks, rotated, 180);
    else
        rotate_cells(canvas, blocks, rotated, 270);

    struct rect rect = {canvas->rect.x, canvas->rect.y, TILE_WIDTH, TILE_HEIGHT};
    rect = rect_rotated(rect, canvas->frame->output, degrees);
    size_t bytes = 0;
    for (int y = 0; y < rect.height; y += TILE_HEIGHT) {
        struct tile_source half = {canvas->rotated, TILE_STRIDE, (ptrdiff_t)y * TILE_STRIDE};
        bytes += store_at(canvas->kernels, surface, (struct point){rect.x, rect.y + y}, &half,
                          rotated[y / TILE_HEIGHT]);
    }
    return bytes;
}
