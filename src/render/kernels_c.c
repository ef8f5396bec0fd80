/* The reference kernels. They also run on processors that have no vector unit. */
#include <string.h>

#include "render/kernels.h"

#define EACH_BYTE 0x01010101u

/* Loads the four bytes of a strip that belong to one block, as one word. */
static uint32_t load_block(const uint8_t *rows)
{
    uint32_t bits;
    memcpy(&bits, rows, sizeof bits);
    return bits;
}

/* Returns the bits of a picture's mask that fall on a block, inside the blit's bounds. */
static inline uint32_t mask_block(const struct blit *blit, const uint8_t *mask, unsigned block)
{
    static const uint8_t step[] = {0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0};
    struct point corner = block_corner(block);
    struct box bounds = blit_box(blit);
    uint32_t rows = load_block(step + 4 - max_int(bounds.top - corner.y, 0)) &
                    load_block(step + 8 - min_int(bounds.bottom - corner.y, BLOCK_HEIGHT));
    uint32_t columns = (0xffu << max_int(bounds.left - corner.x, 0) &
                        0xffu >> max_int(corner.x + BLOCK_WIDTH - bounds.right, 0));

    const uint8_t *strip =
        mask + picture_mask_index(blit->picture, blit->x + corner.x, blit->y + corner.y);
    unsigned shift = blit->x & 7;
    uint32_t low = (0xffu >> shift) * EACH_BYTE;
    uint32_t bits = (load_block(strip) >> shift & low) |
                    (load_block(strip + blit->picture->box.height) << (8 - shift) & ~low);
    return bits & rows & columns * EACH_BYTE;
}

static block_set visible_blocks(const struct coverage *coverage, const struct blit *blit)
{
    block_set visible = 0;
    for (block_set rest = blocks_under(blit_box(blit)) & coverage->open_blocks; rest;) {
        unsigned block = take_lowest_bit(&rest);
        uint32_t open = load_block(&coverage->open[block / TILE_ROWS][block_corner(block).y]);
        if (open & mask_block(blit, blit->picture->visible_mask, block))
            visible |= (block_set)1 << block;
    }
    return visible;
}

static block_set occlude(struct coverage *coverage, const struct blit *blit)
{
    block_set visible = visible_blocks(coverage, blit);
    for (block_set rest = visible; rest;) {
        unsigned block = take_lowest_bit(&rest);
        uint8_t *rows = &coverage->open[block / TILE_ROWS][block_corner(block).y];
        uint32_t open = load_block(rows) & ~mask_block(blit, blit->picture->opaque_mask, block);
        memcpy(rows, &open, sizeof open);
        if (!open)
            coverage->open_blocks &= ~((block_set)1 << block);
    }
    return visible;
}

static void copy(struct tile_pixels *tile, const struct tile_pixels *from, block_set blocks)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            memcpy(block_row(tile, block, y), block_row(from, block, y),
                   BLOCK_WIDTH * sizeof(uint32_t));
    }
}

void kernels_use_c(struct kernels *kernels)
{
    *kernels = (struct kernels){.name = "c", .occlude = occlude, .copy = copy};
    kernels_lines_with_c(kernels);
    kernels_blend_with_c(kernels);
    kernels_store_with_c(kernels);
    kernels_video_with_c(kernels);
    kernels_scale_with_c(kernels);
    kernels_sample_with_c(kernels);
}
