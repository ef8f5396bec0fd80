/*
 * Transformed items in AVX2. A row of a block is interpolated in two halves with 16-bit channels:
 * pixels 0, 1, 4, 5 and pixels 2, 3, 6, 7, which is the order in which they pack.
 */
#include "render/kernels.h"

#ifdef KERNELS_X86

#include "render/pixel_avx2.h"

struct halves {
    __m256i first, second;
};

static AVX2_INLINE __m256i coordinates(const struct sample_axis *axis, int x, int y)
{
    return _mm256_add_epi32(load(axis->columns + x), _mm256_set1_epi32(axis->rows[y]));
}

/* Clamps the column and the row as two 16-bit lanes, and multiplies and adds them at once. */
static AVX2_INLINE __m256i texture_offsets(__m256i u, __m256i v, struct texture texture)
{
    __m256i both = _mm256_blend_epi16(_mm256_srli_epi32(u, 16), v, 0xaa);
    both =
        _mm256_min_epi16(both, _mm256_set1_epi32(texture.size.height << 16 | texture.size.width));
    both = _mm256_max_epi16(both, _mm256_set1_epi16(-TEXTURE_MARGIN));
    return _mm256_madd_epi16(both, _mm256_set1_epi32(texture.stride << 16 | 1));
}

/* Copies the low 16 bits of each pixel's lane to its four channels. */
static AVX2_INLINE struct halves spread(__m256i words)
{
    __m256i first =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 0, 1, 0, 1, 0, 1, 4, 5, 4, 5, 4, 5, 4, 5));
    return (struct halves){_mm256_shuffle_epi8(words, first),
                           _mm256_shuffle_epi8(words, _mm256_add_epi8(first, _mm256_set1_epi8(8)))};
}

/*
 * The bytes fraction - 128 and -fraction, which are the 16-bit number 128 - 255 * fraction. They
 * are negated because the multiplication takes signed weights, which cannot be 128.
 */
static AVX2_INLINE struct halves weights_across(__m256i u)
{
    __m256i fractions = _mm256_srli_epi16(u, FRACTION_SHIFT);
    return spread(_mm256_sub_epi16(_mm256_set1_epi16(1 << FRACTION_BITS),
                                   _mm256_mullo_epi16(fractions, _mm256_set1_epi16(255))));
}

/* The fraction in 1/32768. */
static AVX2_INLINE __m256i weights_down(__m256i v)
{
    return _mm256_slli_epi16(_mm256_srli_epi16(v, FRACTION_SHIFT), 15 - FRACTION_BITS);
}

/* The byte order that puts each channel of a pixel next to that of the pixel after it. */
static AVX2_INLINE __m256i interleave_pairs(void)
{
    return _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15));
}

/* Interpolates four pairs of neighbouring pixels, which `order` picks and interleaves. */
static AVX2_INLINE __m256i lerp_across(__m256i pixels, __m256i order, __m256i weights)
{
    return _mm256_mulhrs_epi16(_mm256_maddubs_epi16(_mm256_shuffle_epi8(pixels, order), weights),
                               _mm256_set1_epi16(-(1 << (15 - FRACTION_BITS))));
}

static AVX2_INLINE __m256i lerp_levels(__m256i from, __m256i to, __m256i weights)
{
    return _mm256_add_epi16(from, _mm256_mulhrs_epi16(_mm256_sub_epi16(to, from), weights));
}

static AVX2_INLINE __m256i lerp_down(struct halves upper, struct halves lower,
                                     struct halves weights)
{
    return _mm256_packus_epi16(lerp_levels(upper.first, lower.first, weights.first),
                               lerp_levels(upper.second, lower.second, weights.second));
}

static AVX2_INLINE __m256i broadcast_pair(const uint32_t *pixels)
{
    return _mm256_broadcastq_epi64(_mm_loadu_si64(pixels));
}

/* The pairs at offsets 0, 1, 4 and 5. Loads and blends are faster than a gather instruction. */
static AVX2_INLINE __m256i load_pairs(const uint32_t *pixels, const int32_t *offsets)
{
    __m256i low = _mm256_blend_epi32(broadcast_pair(pixels + offsets[0]),
                                     broadcast_pair(pixels + offsets[1]), 0x0c);
    __m256i high = _mm256_blend_epi32(broadcast_pair(pixels + offsets[4]),
                                      broadcast_pair(pixels + offsets[5]), 0xc0);
    return _mm256_blend_epi32(low, high, 0xf0);
}

static AVX2_INLINE struct halves lerp_row(const uint32_t *pixels, const int32_t *offsets,
                                          struct halves weights)
{
    return (struct halves){
        lerp_across(load_pairs(pixels, offsets), interleave_pairs(), weights.first),
        lerp_across(load_pairs(pixels, offsets + 2), interleave_pairs(), weights.second)};
}

/* The empty statement makes the compiler load the offsets, which is faster than extracting them. */
static AVX2_INLINE void find_offsets(int32_t (*offsets)[BLOCK_HEIGHT][BLOCK_WIDTH],
                                     const struct sample_grid *grid, struct texture texture,
                                     struct point at)
{
#pragma GCC unroll 4
    for (int y = 0; y < BLOCK_HEIGHT; y++)
        _mm256_storeu_si256((__m256i *)(*offsets)[y],
                            texture_offsets(coordinates(&grid->u, at.x, at.y + y),
                                            coordinates(&grid->v, at.x, at.y + y), texture));
    __asm__("" : "+m"(*offsets));
}

static AVX2 void sample_nearest(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                                block_set blocks)
{
    struct texture texture = grid->texture;
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        int32_t offsets[BLOCK_HEIGHT][BLOCK_WIDTH];
        find_offsets(&offsets, grid, texture, block_corner(block));
        for (int y = 0; y < BLOCK_HEIGHT; y++)
            store_row(block_row(tile, block, y),
                      (__m256i)_mm256_shuffle_ps((__m256)load_pairs(texture.pixels, offsets[y]),
                                                 (__m256)load_pairs(texture.pixels, offsets[y] + 2),
                                                 _MM_SHUFFLE(2, 0, 2, 0)));
    }
}

static AVX2 void sample_bilinear(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                                 block_set blocks)
{
    struct texture texture = grid->texture;
    const uint32_t *upper = texture.pixels, *lower = upper + texture.stride;
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        struct point at = block_corner(block);
        int32_t offsets[BLOCK_HEIGHT][BLOCK_WIDTH];
        find_offsets(&offsets, grid, texture, at);
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            struct halves across = weights_across(coordinates(&grid->u, at.x, at.y + y));
            struct halves down = spread(weights_down(coordinates(&grid->v, at.x, at.y + y)));
            store_row(block_row(tile, block, y),
                      lerp_down(lerp_row(upper, offsets[y], across),
                                lerp_row(lower, offsets[y], across), down));
        }
    }
}

/* What the rows of one strip share. Each two columns read a window of four pixels. */
struct strip {
    ptrdiff_t windows[BLOCK_WIDTH / 2];
    struct halves order, weights;
};

static AVX2_INLINE struct strip strip_of(const uint32_t *columns, struct texture texture)
{
    __m256i u = load(columns);
    __m256i indices = texture_offsets(u, _mm256_setzero_si256(), texture);
    __m256i firsts =
        _mm256_min_epi32(indices, _mm256_shuffle_epi32(indices, _MM_SHUFFLE(2, 3, 0, 1)));
    struct halves bytes =
        spread(_mm256_mullo_epi16(_mm256_sub_epi32(indices, firsts), _mm256_set1_epi16(0x0404)));
    __m256i one_pair = _mm256_unpacklo_epi64(interleave_pairs(), interleave_pairs());
    return (struct strip){
        {_mm256_extract_epi32(firsts, 0), _mm256_extract_epi32(firsts, 2),
         _mm256_extract_epi32(firsts, 4), _mm256_extract_epi32(firsts, 6)},
        {_mm256_add_epi8(bytes.first, one_pair), _mm256_add_epi8(bytes.second, one_pair)},
        weights_across(u),
    };
}

static AVX2_INLINE __m256i load_windows(const uint32_t *low, const uint32_t *high)
{
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

static AVX2_INLINE struct halves strip_row(const struct strip *strip, const uint32_t *row)
{
    const ptrdiff_t *at = strip->windows;
    return (struct halves){lerp_across(load_windows(row + at[0], row + at[2]), strip->order.first,
                                       strip->weights.first),
                           lerp_across(load_windows(row + at[1], row + at[3]), strip->order.second,
                                       strip->weights.second)};
}

static AVX2 void sample_upright(struct tile_pixels *restrict tile, const struct sample_grid *grid,
                                block_set blocks)
{
    struct texture texture = grid->texture;
    int32_t offsets[TILE_HEIGHT], weights[TILE_HEIGHT];
    __m256i start = _mm256_set1_epi32(grid->v.columns[block_corner(__builtin_ctzll(blocks)).x]);
    for (int y = 0; y < TILE_HEIGHT; y += BLOCK_WIDTH) {
        __m256i v = _mm256_add_epi32(start, load(grid->v.rows + y));
        __m256i twice = _mm256_blend_epi16(v, _mm256_slli_epi32(v, 16), 0xaa);
        _mm256_storeu_si256((__m256i *)(offsets + y),
                            texture_offsets(_mm256_setzero_si256(), v, texture));
        _mm256_storeu_si256((__m256i *)(weights + y), weights_down(twice));
    }

    while (blocks) {
        struct strip_run run = take_strip_run(&blocks);
        struct strip strip = strip_of(grid->u.columns + run.x, texture);
        struct halves upper = {0}, lower = {0};
        for (ptrdiff_t y = run.top, below = NO_OFFSET; y < run.bottom; y++) {
            ptrdiff_t offset = offsets[y];
            if (offset + texture.stride != below) {
                upper = __builtin_expect(offset == below, true)
                            ? lower
                            : strip_row(&strip, texture.pixels + offset);
                below = offset + texture.stride;
                lower = strip_row(&strip, texture.pixels + below);
            }
            __m256i down = _mm256_set1_epi32(weights[y]);
            store_row(tile_pixel(tile, run.x, y),
                      lerp_down(upper, lower, (struct halves){down, down}));
        }
    }
}

static AVX2_INLINE void put_pixels(uint8_t *row, int strip, __m256i pixels, bool stream)
{
    if (stream)
        _mm256_stream_si256((__m256i *)row + strip, pixels);
    else
        store_row((__m256i *)row + strip, pixels);
}

/* Interpolates one row of the texture for each one or two of the run, and keeps it for the next. */
static AVX2 void store_samples(uint8_t *corner, size_t pitch_bytes, const struct sample_run *run)
{
    struct strip strips[RUN_STRIPS];
    struct halves kept[RUN_STRIPS];
    const struct texture texture = run->texture;
    const int count = run->size.width / BLOCK_WIDTH;
    const bool stream = ((uintptr_t)corner | pitch_bytes) % LINE_BYTES == 0;
    for (int i = 0; i < count; i++)
        strips[i] = strip_of(run->columns + (ptrdiff_t)i * BLOCK_WIDTH, texture);

    const uint32_t *lower = NULL;
    for (int y = 0; y < run->size.height; y++, corner += pitch_bytes) {
        const uint32_t *upper =
            sample_row(texture, sample_index(run->rows[y], texture.size.height));
        for (int i = 0; upper != lower && i < count; i++)
            kept[i] = strip_row(&strips[i], upper);
        lower = upper + texture.stride;
        __m256i down = weights_down(_mm256_set1_epi16(run->rows[y]));
        const bool repeats = run_repeats_row(run, y);
        y += repeats;
        __m256i further = weights_down(_mm256_set1_epi16(run->rows[y]));
        __m256i second[RUN_STRIPS]; /* stored afterwards, so that memory is written in order */
        for (int i = 0; i < count; i++) {
            __builtin_prefetch(lower + 2 * (ptrdiff_t)texture.stride + strips[i].windows[0]);
            struct halves next = strip_row(&strips[i], lower);
            struct halves above = kept[i];
            kept[i] = next;
            put_pixels(corner, i, lerp_down(above, next, (struct halves){down, down}), stream);
            if (repeats)
                second[i] = lerp_down(above, next, (struct halves){further, further});
        }
        if (repeats) {
            corner += pitch_bytes;
            for (int i = 0; i < count; i++)
                put_pixels(corner, i, second[i], stream);
        }
    }
}

static AVX2 void join(struct tile_pixels *restrict sum, const struct tile_pixels *part,
                      block_set blocks)
{
    while (blocks) {
        unsigned block = take_lowest_bit(&blocks);
        for (int y = 0; y < BLOCK_HEIGHT; y++) {
            uint32_t *row = block_row(sum, block, y);
            __m256i front = *(const __m256i *)block_row(part, block, y), back = *(__m256i *)row;
            __m256i wrapped = _mm256_add_epi8(front, back);
            __m256i carried = _mm256_xor_si256(wrapped, _mm256_adds_epu8(front, back));
            if (_mm256_testz_si256(carried, carried))
                *(__m256i *)row = wrapped;
            else
                disjoint_over_row(row, block_row(part, block, y));
        }
    }
}

void kernels_sample_with_avx2(struct kernels *kernels)
{
    kernels->sample[SAMPLE_NEAREST] = sample_nearest;
    kernels->sample[SAMPLE_BILINEAR] = sample_bilinear;
    kernels->sample[SAMPLE_UPRIGHT] = sample_upright;
    kernels->store_samples = store_samples;
    kernels->join = join;
}

#endif
