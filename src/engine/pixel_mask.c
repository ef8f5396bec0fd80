#include "engine/pixel_mask.h"

#include "engine/work.h"

#define STRIP_WIDTH 64u

/* A column of 64-pixel rows that starts at any x, and so lies across two strips. */
struct window {
    uint64_t *left, *right;
    unsigned shift;
};

static struct window window_at(const struct pixel_mask *mask, int x, int y)
{
    unsigned column = x - mask->box.x;
    uint64_t *left =
        mask->words + (size_t)(column / STRIP_WIDTH) * mask->box.height + (y - mask->box.y);
    return (struct window){left, left + mask->box.height, column % STRIP_WIDTH};
}

/* The right part is shifted in two steps here and below, because a shift by 64 is undefined. */
static uint64_t window_read(struct window window, int row)
{
    return window.left[row] >> window.shift | window.right[row] << 1 << (63 - window.shift);
}

static void window_add(struct window window, int row, uint64_t bits)
{
    window.left[row] |= bits << window.shift;
    window.right[row] |= bits >> 1 >> (63 - window.shift);
}

size_t pixel_mask_word_count(struct rect box)
{
    return (size_t)((box.width + STRIP_WIDTH - 1) / STRIP_WIDTH + 1) * box.height;
}

struct pixel_mask pixel_mask_from_picture(const struct picture *picture, uint64_t *words)
{
    struct rect box = picture->box;
    for (int y = 0; y < box.height; y++) {
        const uint32_t *row = picture->pixels + (ptrdiff_t)y * picture->stride;
        for (int x = 0; x < box.width; x++)
            words[(size_t)(x / STRIP_WIDTH) * box.height + y] |= (uint64_t)(row[x] >> 31)
                                                                 << x % STRIP_WIDTH;
    }
    return (struct pixel_mask){box, words};
}

/* Compilers turn this into one instruction where there is one, and never into a library call. */
static int count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

int pixel_mask_overlap(const struct pixel_mask *first, const struct pixel_mask *second,
                       struct point offset, int64_t *work)
{
    struct rect box = pixel_mask_shared_box(first, second, offset);
    *work += WORK_PER_VISIT;
    int count = 0;
    for (int x = box.x; box.height > 0 && x < box.x + box.width; x += STRIP_WIDTH) {
        struct window a = window_at(first, x, box.y);
        struct window b = window_at(second, x - offset.x, box.y - offset.y);
        /* The shared box starts at the left edge of one mask, whose rows need no shift. */
        const uint64_t *aligned = a.shift ? b.left : a.left;
        struct window shifted = a.shift ? a : b;
        for (int row = 0; row < box.height; row++) {
            uint64_t both = aligned[row] & window_read(shifted, row);
            count += both ? count_bits(both) : 0;
        }
        *work += (int64_t)box.height * WORK_PER_ELEMENT;
    }
    return count;
}

void pixel_mask_add(struct pixel_mask *target, const struct pixel_mask *source, struct point offset,
                    int64_t *work)
{
    struct rect box = source->box;
    for (int x = box.x; box.height > 0 && x < box.x + box.width; x += STRIP_WIDTH) {
        struct window from = window_at(source, x, box.y);
        struct window to = window_at(target, x + offset.x, box.y + offset.y);
        for (int row = 0; row < box.height; row++)
            window_add(to, row, from.left[row]);
        *work += (int64_t)box.height * WORK_PER_ELEMENT;
    }
}
