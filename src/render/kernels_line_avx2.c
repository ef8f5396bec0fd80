/* The line kernels in AVX2. */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

#define LINE_KERNEL AVX2
#define LINE_INLINE AVX2_INLINE
#define LINE_CAN_STREAM true

typedef __m256i part;

static LINE_INLINE part part_of(uint32_t pixel)
{
    return _mm256_set1_epi32(pixel);
}

static LINE_INLINE part part_load(const void *from)
{
    return load(from);
}

static LINE_INLINE void part_store(void *to, part pixels, bool stream)
{
    if (stream)
        _mm256_stream_si256(to, pixels);
    else
        store_row(to, pixels);
}

/* Converts within 32-bit lanes. One multiplication moves both blue and red next to green. */
static LINE_INLINE part rgb565_lanes(part pixels)
{
    part blue_red = _mm256_madd_epi16(pixels & part_of(0xf800f8), part_of(1 << 13 << 16 | 1 << 2));
    return _mm256_srli_epi32(blue_red | (pixels & part_of(0xfc00)), 5);
}

static LINE_INLINE part part_pack_rgb565(part first, part second)
{
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(rgb565_lanes(first), rgb565_lanes(second)),
                                    _MM_SHUFFLE(3, 1, 2, 0));
}

/* Only opaque pixels have the sign bit. */
static LINE_INLINE part part_key(part front, part back)
{
    __asm__("" : "+x"(front)); /* or GCC loads it twice */
    return (part)_mm256_blendv_ps((__m256)back, (__m256)front, (__m256)front);
}

static LINE_INLINE part part_key_packed(part front, part clear, part back)
{
    return front | (back & clear);
}

static LINE_INLINE part part_select(part mask, part where_set, part elsewhere)
{
    return _mm256_blendv_epi8(elsewhere, where_set, mask);
}

static LINE_INLINE part part_blend(part front, part back, enum blend blend)
{
    return blend_row(front, back, blend);
}

static LINE_INLINE part part_multiply(part pixels, part factors)
{
    return multiply(pixels, even_bytes(factors), odd_bytes(factors));
}

#include "render/line_parts.h"

#include "render/line_kernels.h"

/* A solid picture has clear pixels only beyond its sides. */
static LINE_INLINE void paint_parts(struct line_cursor at, int height, int parts,
                                    enum paint_mode paint)
{
    do {
#pragma GCC unroll 8
        for (int i = 0; i < parts; i++) {
            part pixels = load(at.from + i * sizeof(part));
            if (paint != PAINT_COPY || i == 0 || i == parts - 1)
                pixels = paint_part(pixels, load(at.to + i * sizeof(part)), NULL,
                                    paint == PAINT_COPY ? PAINT_KEY : paint);
            store_row(at.to + i * sizeof(part), pixels);
        }
        line_next_row(&at);
    } while (--height > 0);
}

/*
 * A store that is not aligned costs more than all else in the cheap modes. So these paint whole
 * blocks' rows, and the picture's margin fills up those at its sides.
 */
static LINE_INLINE void paint_aligned(struct tile_pixels *restrict tile, const struct blit *blit,
                                      enum paint_mode paint)
{
    _Static_assert(PICTURE_MARGIN_X >= BLOCK_WIDTH - 1, "a block may start in the margin");
    unsigned left = blit->left & -BLOCK_WIDTH;
    struct line_cursor at = blit_cursor(tile, blit, left);
    int height = blit->bottom - blit->top;
    switch ((blit->right - 1 - left) / BLOCK_WIDTH + 1) { /* each width gets an unrolled loop */
        /* clang-format off */
    case 1: paint_parts(at, height, 1, paint); break;
    case 2: paint_parts(at, height, 2, paint); break;
    case 3: paint_parts(at, height, 3, paint); break;
    case 4: paint_parts(at, height, 4, paint); break;
    case 5: paint_parts(at, height, 5, paint); break;
    case 6: paint_parts(at, height, 6, paint); break;
    case 7: paint_parts(at, height, 7, paint); break;
    default: paint_parts(at, height, 8, paint); break;
        /* clang-format on */
    }
}

static LINE_KERNEL void paint_key_aligned(struct tile_pixels *tile, const struct blit *blit)
{
    paint_aligned(tile, blit, PAINT_KEY);
}

static LINE_KERNEL const uint16_t *key_sprites_aligned(struct tile_pixels *tile,
                                                       const struct sprite_view *view,
                                                       const uint16_t *next, const uint16_t *end)
{
    const int top = __builtin_ctz(view->rows), bottom = TILE_HEIGHT - __builtin_clz(view->rows);
    struct sprite_place place;
    for (; next < end && place_sprite(view, *next, PICTURE_KEYED, &place); next++) {
        struct blit blit = {
            .picture = place.picture,
            .left = max_int(place.x, 0),
            .top = max_int(place.y, top),
            .right = min_int(place.x + place.picture->box.width, TILE_WIDTH),
            .bottom = min_int(place.y + place.picture->box.height, bottom),
            .x = -place.x,
            .y = -place.y,
        };
        if (blit.top < blit.bottom)
            paint_aligned(tile, &blit, PAINT_KEY);
    }
    return next;
}

static LINE_KERNEL void paint_add_aligned(struct tile_pixels *tile, const struct blit *blit)
{
    paint_aligned(tile, blit, PAINT_ADD);
}

static LINE_KERNEL void paint_copy_aligned(struct tile_pixels *tile, const struct blit *blit)
{
    if (blit->left % BLOCK_WIDTH == 0 && (blit->right - blit->left) % LINE_WIDTH == 0)
        paint_copy(tile, blit);
    else
        paint_aligned(tile, blit, PAINT_COPY);
}

/* Copies a packed line in each row, but only the pixels that are in the picture's columns. */
static LINE_INLINE void paint_plain_edge(struct line_cursor at, int height, int first_column,
                                         int picture_width)
{
    typedef uint16_t lanes __attribute__((vector_size(sizeof(part))));
    lanes columns =
        (lanes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (uint16_t)first_column;
    part inside = (part)(columns < (uint16_t)picture_width);
    for (; height > 0; height--, line_next_row(&at))
        store_row(at.to, _mm256_blendv_epi8(load(at.to), load(at.from), inside));
}

/* As paint_plain(), with aligned stores. It reads less than a line beyond the copy's rows. */
static LINE_INLINE void paint_plain_aligned(struct tile_pixels *tile, const struct blit *blit,
                                            const uint8_t *copy)
{
    int width = blit->picture->box.width, height = blit->bottom - blit->top;
    for (int x = blit->left & -LINE_WIDTH; x < blit->right; x += LINE_WIDTH) {
        struct line_cursor at = plain_cursor(tile, blit, copy, x);
        int column = blit->x + x;
        if (column >= 0 && column + LINE_WIDTH <= width)
            paint_packed_column(at, height, 1, true);
        else
            paint_plain_edge(at, height, column, width);
    }
}

static LINE_KERNEL void paint_packed_aligned(struct tile_pixels *restrict tile,
                                             const struct blit *blits, const uint8_t *const *copies,
                                             size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (packs_plain(blits[i].picture))
            paint_plain_aligned(tile, &blits[i], copies[i]);
        else
            paint_masked(tile, &blits[i], copies[i]);
    }
}

void kernels_lines_with_avx2(struct kernels *kernels)
{
    use_line_kernels(kernels);
    kernels->key_sprites = key_sprites_aligned;
    kernels->paint_packed = paint_packed_aligned;
    kernels->paint[PAINT_COPY] = paint_copy_aligned;
    kernels->paint[PAINT_KEY] = paint_key_aligned;
    kernels->paint[PAINT_ADD] = paint_add_aligned;
}

#endif
