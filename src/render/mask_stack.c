#include "render/mask_stack.h"

#include <stdlib.h>

bool mask_memory_reserve(struct mask_memory *memory, int threads, int depth)
{
    if (depth <= memory->depth)
        return true;
    struct mask_entry *entries =
        aligned_alloc(_Alignof(struct mask_entry), sizeof *entries * threads * depth);
    if (!entries)
        return false;
    free(memory->entries);
    *memory = (struct mask_memory){entries, depth};
    return true;
}

/* The number of entries at the bottom of the stack that are `mask` or lie around it. */
static int shared_depth(const struct mask_stack *stack, const struct placed_mask *mask)
{
    while (mask && (mask->depth > stack->depth || stack->entries[mask->depth - 1].mask != mask))
        mask = mask->parent;
    return mask ? mask->depth : 0;
}

/* Pushes the next mask on the way in to `mask`. Returns NULL if the stack is already there. */
static struct mask_entry *push_towards(struct mask_stack *stack, const struct placed_mask *mask)
{
    if (!mask || mask->depth == stack->depth)
        return NULL;
    struct mask_entry *entry = &stack->entries[stack->depth++];
    while (mask->depth > stack->depth)
        mask = mask->parent;
    entry->mask = mask;
    entry->shape = mask->has_edges ? mask_shape_blocks(&mask->shape, stack->corner)
                                   : (struct shape_blocks){.inside = ALL_BLOCKS};
    entry->unmixed = mask->opacity == 0xff ? entry->shape.inside : 0;
    entry->saved = 0;
    return entry;
}

static void copy_coverage(struct coverage *to, const struct coverage *from, block_set blocks)
{
    if (blocks == ALL_BLOCKS) {
        *to = *from;
        return;
    }
    to->open_blocks = (to->open_blocks & ~blocks) | (from->open_blocks & blocks);
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        unsigned column = block / TILE_ROWS, y = block_corner(block).y;
        memcpy(&to->open[column][y], &from->open[column][y], BLOCK_HEIGHT);
    }
}

void mask_stack_occlude_in(struct mask_stack *stack, const struct placed_mask *mask,
                           struct coverage *coverage)
{
    static const struct coverage closed;
    for (int shared = shared_depth(stack, mask); stack->depth > shared;) {
        const struct mask_entry *entry = &stack->entries[--stack->depth];
        copy_coverage(coverage, &entry->coverage, ~entry->unmixed);
    }
    for (struct mask_entry *entry; (entry = push_towards(stack, mask));) {
        entry->coverage = *coverage;
        copy_coverage(coverage, &closed, ~(entry->shape.inside | entry->shape.edge));
    }
}

/* Writes how much of the saved pixels shows in these blocks. */
static void find_edge_levels(const struct placed_mask *mask, struct point corner, block_set blocks,
                             struct tile_levels *levels)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        struct point at = block_corner(block);
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            for (int x = 0; x < BLOCK_WIDTH; x++) {
                struct point pixel = {corner.x + at.x + x, corner.y + at.y + y};
                levels->blocks[block][y][x] =
                    0xff - multiply_255(mask_shape_coverage(&mask->shape, pixel), mask->opacity);
            }
        }
    }
}

static void mix_saved_blocks(const struct mask_stack *stack, const struct mask_entry *entry,
                             struct tile_pixels *tile)
{
    const struct kernels *kernels = stack->kernels;
    block_set inside = entry->saved & entry->shape.inside, edge = entry->saved & entry->shape.edge;
    kernels->mix(tile, &entry->pixels, inside, 0xff - entry->mask->opacity);
    kernels->copy(tile, &entry->pixels, entry->saved & ~(inside | edge));
    if (edge) {
        struct tile_levels levels;
        find_edge_levels(entry->mask, stack->corner, edge, &levels);
        kernels->mix_per_pixel(tile, &entry->pixels, edge, &levels);
    }
}

void mask_stack_paint_in(struct mask_stack *stack, const struct placed_mask *mask,
                         struct tile_pixels *tile, block_set blocks)
{
    for (int shared = shared_depth(stack, mask); stack->depth > shared;)
        mix_saved_blocks(stack, &stack->entries[--stack->depth], tile);
    while (push_towards(stack, mask))
        continue;
    for (int i = 0; i < stack->depth; i++) {
        struct mask_entry *entry = &stack->entries[i];
        block_set unsaved = blocks & ~(entry->saved | entry->unmixed);
        if (unsaved)
            stack->kernels->copy(&entry->pixels, tile, unsaved);
        entry->saved |= unsaved;
    }
}
