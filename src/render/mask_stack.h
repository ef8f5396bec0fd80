/*
 * Applies masks while one tile is composed. The stack holds the masks around the current item, the
 * outermost first. Each of the canvas's two passes moves it from mask to mask, and ends by moving
 * it to NULL, which empties it.
 */
#pragma once

#include "render/frame.h"
#include "render/kernels.h"

/* A mask on the stack. */
struct mask_entry {
    const struct placed_mask *mask;
    struct shape_blocks shape;
    block_set unmixed; /* the blocks in which the mask changes nothing */
    block_set saved;   /* the blocks of `pixels` that are in use */
    union {
        struct coverage coverage;  /* front to back: what was open in front of the mask's run */
        struct tile_pixels pixels; /* back to front: what was painted behind it */
    };
};

struct mask_stack {
    const struct kernels *kernels;
    struct point corner;        /* of the tile in the output */
    struct mask_entry *entries; /* with room for the frame's `mask_depth` */
    int depth;
};

/* The entries of one stack for each thread. All zeros holds no memory, and free(entries) ends it.
 */
struct mask_memory {
    struct mask_entry *entries;
    int depth; /* of each stack */
};

/* Grows the stacks to at least this depth. Returns false, with no change, if memory ran out. */
bool mask_memory_reserve(struct mask_memory *memory, int threads, int depth);

/* An empty stack in the memory of this thread. */
static inline struct mask_stack mask_stack_of(const struct mask_memory *memory, int thread,
                                              const struct kernels *kernels, struct point corner)
{
    return (struct mask_stack){kernels, corner, memory->entries + thread * memory->depth, 0};
}

/*
 * For the front-to-back pass: prepares the coverage for items of this mask. Entering a mask closes
 * the blocks outside its shape. Leaving it opens what its items closed, wherever it lets anything
 * show through.
 */
void mask_stack_occlude_in(struct mask_stack *stack, const struct placed_mask *mask,
                           struct coverage *coverage);

/*
 * For the back-to-front pass: prepares for painting these blocks of an item of this mask. Each mask
 * saves a block before its first item paints there. Leaving the mask mixes the saved blocks back
 * in.
 */
void mask_stack_paint_in(struct mask_stack *stack, const struct placed_mask *mask,
                         struct tile_pixels *tile, block_set blocks);
