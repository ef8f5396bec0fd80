/*
 * Occlusion in AVX2, by masks and by painting from front to back. A vector holds the mask of a
 * whole strip of the tile, or a row of a block.
 */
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
    __m256i rows = _mm256_andnot_si256(_mm256_cmpgt_epi8(_mm256_set1_epi8(blit->top), row),
                                       _mm256_cmpgt_epi8(_mm256_set1_epi8(blit->bottom), row));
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

static AVX2 block_set occlude(struct coverage *coverage, const struct blit *blit)
{
    const struct picture *picture = blit->picture;
    const uint8_t *shown = picture->visible_mask, *opaque = picture->opaque_mask;
    struct mask_reader reader = mask_reader_of(blit);
    uint64_t columns = bit_range(blit->left, blit->right - 1);
    int first = blit->left & -BLOCK_WIDTH, end = blit->right;
    ptrdiff_t index = picture_mask_index(picture, blit->x + first, blit->y);
    block_set visible = 0, open_blocks = coverage->open_blocks;

    /* A strip is 8 pixels wide and 8 blocks high, so x is also a bit number in a block set. */
    for (int x = first; x < end; x += BLOCK_WIDTH, index += reader.strip_bytes) {
        unsigned column = (unsigned)x / BLOCK_WIDTH;
        __m256i open = load(coverage->open[column]);
        __m256i inside = _mm256_and_si256(open, _mm256_set1_epi8(columns >> x));
        visible |= blocks_in_use(_mm256_and_si256(inside, read_strip(&reader, shown + index))) << x;
        open =
            _mm256_xor_si256(open, _mm256_and_si256(inside, read_strip(&reader, opaque + index)));
        _mm256_store_si256((__m256i *)coverage->open[column], open);
        open_blocks &= ~((blocks_in_use(open) ^ 0xff) << x);
    }
    coverage->open_blocks = open_blocks;
    return visible;
}

/* Returns 1 if the block has no clear pixel left, or else 0. */
static AVX2_INLINE block_set paint_block_behind(uint32_t *to, const uint32_t *from, size_t stride)
{
    __asm__("" : "+r"(to), "+r"(from)); /* or GCC computes each row's address anew */
    __m256i all = _mm256_set1_epi8(-1);
#pragma GCC unroll 4
    for (size_t y = 0; y < BLOCK_HEIGHT; y++) {
        __m256 front = (__m256)load(to + y * TILE_STRIDE);
        __asm__("" : "+x"(front)); /* or GCC loads it twice */
        __m256i pixels = (__m256i)_mm256_blendv_ps((__m256)load(from + y * stride), front, front);
        store_row(to + y * TILE_STRIDE, pixels);
        all &= pixels;
    }
    return (_mm256_movemask_ps((__m256)all) + 1u) >> BLOCK_WIDTH;
}

static AVX2 block_set paint_behind(struct tile_pixels *tile, const struct keyed_blocks *list,
                                   size_t count, block_set open)
{
    uint32_t *corner = tile_pixel(tile, 0, 0);
    for (const struct keyed_blocks *end = list + count; list < end; list++) {
        const uint32_t *from = source_pixel(&list->source, 0, 0);
        const size_t stride = list->source.stride;
        block_set closed = 0;
        for (block_set blocks = list->blocks & open; blocks; blocks &= blocks - 1) {
            size_t block = _tzcnt_u64(blocks), row = block % TILE_ROWS, x = block - row;
            closed |= paint_block_behind(corner + x + row * (BLOCK_HEIGHT * TILE_STRIDE),
                                         from + x + row * (BLOCK_HEIGHT * stride), stride)
                      << block;
        }
        open &= ~closed;
    }
    return open;
}

void kernels_use_avx2(struct kernels *kernels)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2"))
        return;
    kernels->name = "avx2";
    kernels->occlude = occlude;
    kernels->paint_behind = paint_behind;
    kernels_lines_with_avx2(kernels);
    kernels_blend_with_avx2(kernels);
    kernels_store_with_avx2(kernels);
    kernels_video_with_avx2(kernels);
    kernels_scale_with_avx2(kernels);
    kernels_sample_with_avx2(kernels);
}

#endif
