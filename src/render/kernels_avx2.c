/* A vector holds one row of a block, or the mask of a whole strip of the tile. */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

/* Shifts a picture's mask so that its strips line up with the tile's. */
struct mask_reader {
    ptrdiff_t strip_bytes;
    __m256i right_shift, left_shift; /* for the left strip and for the right strip */
    __m256i low, high;               /* the bits taken from each, in the rows inside the bounds */
};

static AVX2_INLINE struct mask_reader mask_reader_of(const struct blit *blit)
{
    __m256i row = _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18,
                                   19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31);
    __m256i rows =
        _mm256_andnot_si256(_mm256_cmpgt_epi8(_mm256_set1_epi8(blit->bounds.top), row),
                            _mm256_cmpgt_epi8(_mm256_set1_epi8(blit->bounds.bottom), row));
    int shift = blit->x & 7;
    __m256i low = _mm256_set1_epi8(0xff >> shift);
    return (struct mask_reader){blit->picture->box.height, _mm256_set1_epi32(shift),
                                _mm256_set1_epi32(8 - shift), _mm256_and_si256(low, rows),
                                _mm256_andnot_si256(low, rows)};
}

static AVX2_INLINE __m256i read_strip(const struct mask_reader *reader, const uint8_t *strip)
{
    __m256i left = _mm256_srlv_epi32(load(strip), reader->right_shift);
    __m256i right = _mm256_sllv_epi32(load(strip + reader->strip_bytes), reader->left_shift);
    return _mm256_or_si256(_mm256_and_si256(left, reader->low),
                           _mm256_and_si256(right, reader->high));
}

/* Returns the blocks of a strip that have a bit set. */
static AVX2_INLINE block_set blocks_in_use(__m256i strip)
{
    __m256i unused = _mm256_cmpeq_epi32(strip, _mm256_setzero_si256());
    return _mm256_movemask_ps(_mm256_castsi256_ps(unused)) ^ 0xff;
}

/* Implements visible_blocks() if `occluded` is NULL, and occlude() if it equals `coverage`. */
static AVX2_INLINE block_set scan(const struct coverage *coverage, const struct blit *blit,
                                  struct coverage *occluded)
{
    const struct picture *picture = blit->picture;
    const uint8_t *shown = picture->visible_mask, *opaque = picture->opaque_mask;
    struct mask_reader reader = mask_reader_of(blit);
    uint64_t columns = bit_range(blit->bounds.left, blit->bounds.right - 1);
    int first = blit->bounds.left & -BLOCK_WIDTH, end = blit->bounds.right;
    ptrdiff_t index = picture_mask_index(picture, blit->x + first, blit->y);
    block_set visible = 0, open_blocks = coverage->open_blocks;

    /* A strip is 8 pixels wide and 8 blocks high, so x is also a bit number in a block set. */
    for (int x = first; x < end; x += BLOCK_WIDTH, index += reader.strip_bytes) {
        unsigned column = (unsigned)x / BLOCK_WIDTH;
        __m256i open = load(coverage->open[column]);
        __m256i inside = _mm256_and_si256(open, _mm256_set1_epi8(columns >> x));
        visible |= blocks_in_use(_mm256_and_si256(inside, read_strip(&reader, shown + index))) << x;
        if (occluded) {
            open = _mm256_xor_si256(open,
                                    _mm256_and_si256(inside, read_strip(&reader, opaque + index)));
            _mm256_store_si256((__m256i *)occluded->open[column], open);
            open_blocks &= ~((blocks_in_use(open) ^ 0xff) << x);
        }
    }
    if (occluded)
        occluded->open_blocks = open_blocks;
    return visible;
}

static AVX2 block_set visible_blocks(const struct coverage *coverage, const struct blit *blit)
{
    return scan(coverage, blit, NULL);
}

static AVX2 block_set occlude(struct coverage *coverage, const struct blit *blit)
{
    return scan(coverage, blit, coverage);
}

static AVX2 void fill(struct tile_pixels *tile, block_set blocks, uint32_t pixel)
{
    while (blocks) {
        __m256i *rows = block_rows(tile, take_lowest_bit(&blocks));
        rows[0] = rows[1] = rows[2] = rows[3] = _mm256_set1_epi32(pixel);
    }
}

static AVX2 inline __m256i key(__m256i front, __m256i back)
{
    /* Only opaque pixels have the sign bit. */
    __m256 bits = _mm256_castsi256_ps(front);
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(back), bits, bits));
}

/* `restrict` lets the blit's fields stay in registers while vectors are stored. */
static AVX2_INLINE void paint_blocks(struct tile_pixels *restrict tile, const struct blit *blit,
                                     __m256i (*combine)(__m256i front, __m256i back))
{
    struct pixel_cursor cursor = blit_cursor(blit);
    for (block_set rest = blit->blocks; rest;) {
        unsigned block = take_lowest_bit(&rest);
        __m256i *rows = block_rows(tile, block);
        __m256i front[] = {load(cursor_row(cursor, block, 0)), load(cursor_row(cursor, block, 1)),
                           load(cursor_row(cursor, block, 2)), load(cursor_row(cursor, block, 3))};
        rows[0] = combine(front[0], rows[0]);
        rows[1] = combine(front[1], rows[1]);
        rows[2] = combine(front[2], rows[2]);
        rows[3] = combine(front[3], rows[3]);
    }
}

static AVX2 void paint_key(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blocks(tile, blit, key);
}

static AVX2 void paint_blend(struct tile_pixels *restrict tile, const struct blit *blit)
{
    paint_blocks(tile, blit, over);
}

static AVX2 void paint_tint(struct tile_pixels *restrict tile, const struct blit *blit)
{
    struct pixel_cursor cursor = blit_cursor(blit);
    __m256i left = _mm256_set1_epi32(blit->bounds.left);
    __m256i right = _mm256_set1_epi32(blit->bounds.right);
    for (block_set rest = blit->blocks; rest;) {
        unsigned block = take_lowest_bit(&rest);
        struct point corner = block_corner(block);
        __m256i *rows = block_rows(tile, block);

        /* A factor of zero clears the columns outside the bounds. */
        __m256i x = _mm256_add_epi32(_mm256_set1_epi32(corner.x),
                                     _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        __m256i inside =
            _mm256_andnot_si256(_mm256_cmpgt_epi32(left, x), _mm256_cmpgt_epi32(right, x));
        __m256i factor = _mm256_and_si256(inside, _mm256_set1_epi32(blit->factor));
        __m256i even = even_bytes(factor), odd = odd_bytes(factor);

        int bottom = min_int(blit->bounds.bottom - corner.y, BLOCK_HEIGHT);
        for (int y = max_int(blit->bounds.top - corner.y, 0); y < bottom; y++)
            rows[y] = over(multiply(load(cursor_row(cursor, block, y)), even, odd), rows[y]);
    }
}

void kernels_use_avx2(struct kernels *kernels)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return;
    kernels->name = "avx2";
    kernels->visible_blocks = visible_blocks;
    kernels->occlude = occlude;
    kernels->fill = fill;
    kernels->paint[PAINT_KEY] = paint_key;
    kernels->paint[PAINT_BLEND] = paint_blend;
    kernels->paint[PAINT_TINT] = paint_tint;
    kernels_blend_with_avx2(kernels);
    kernels_store_with_avx2(kernels);
    kernels_scale_with_avx2(kernels);
    kernels_sample_with_avx2(kernels);
}

#endif
