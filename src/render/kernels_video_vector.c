/* Video frames in SSE2 and NEON, a line of each of two rows at a time. */
#include "render/vector.h"

#ifdef KERNELS_VECTOR

/* The columns of a plane that are summed at a time. */
#define CHUNK_COLUMNS 512

typedef uint16_t eight_sums __attribute__((vector_size(16)));

/* A byte for each pixel of a line. */
struct line_channels {
    vector blue, green, red, alpha;
};

/* What the lines of two rows share. */
struct chroma_terms;
static VECTOR_INLINE struct chroma_terms chroma_terms_of(const uint8_t *u_row, const uint8_t *v_row,
                                                         struct yuv_factors factors);
/* The result is opaque. */
static VECTOR_INLINE struct line_channels line_channels_of(const uint8_t *y_row,
                                                           const struct chroma_terms *terms,
                                                           struct yuv_factors factors);
/* `stream` needs an aligned address. */
static VECTOR_INLINE void put_line(uint32_t *to, struct line_channels line, bool stream);
/* Adds 16 levels to as many sums. */
static VECTOR_INLINE void add_levels(eight_sums sums[2], const uint8_t *levels);
/* Stores the averages of SHRINK_STEP squares with a side of 2 to 4, from the sums of their columns.
 */
static VECTOR_INLINE void put_averages(uint8_t *row, const uint16_t *sums, int side);

#ifdef __SSE2__
#include "render/video_sse2.h"
#else
#include "render/video_neon.h"
#endif

static VECTOR_INLINE struct line_channels premultiplied(struct line_channels line, vector alpha)
{
    return (struct line_channels){vector_multiply(line.blue, alpha),
                                  vector_multiply(line.green, alpha),
                                  vector_multiply(line.red, alpha), alpha};
}

static VECTOR_INLINE void convert(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                                  struct rect part, bool has_alpha, bool stream)
{
    const struct yuv_factors factors = yuv_factors_of(frame);
    while (part.height > 0) {
        const struct row_pair rows = take_row_pair(frame, &part, &to, stride);
        for (ptrdiff_t half = 0; half < part.width / 2; half += LINE_WIDTH / 2) {
            const struct chroma_terms terms =
                chroma_terms_of(rows.u + half, rows.v + half, factors);
            const ptrdiff_t x = 2 * half;
            UNROLLED
            for (int row = 0; row < 2; row++) {
                struct line_channels line = line_channels_of(rows.y[row] + x, &terms, factors);
                if (has_alpha)
                    line = premultiplied(line, vector_load(rows.alpha[row] + x));
                put_line(rows.to[row] + x, line, stream);
            }
        }
    }
}

static void convert_video(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                          struct rect part)
{
    if (frame->planes[VIDEO_ALPHA])
        convert(to, stride, frame, part, true, false);
    else
        convert(to, stride, frame, part, false, false);
}

static void store_video(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                        struct rect part)
{
    if (((uintptr_t)to | stride * sizeof *to) % LINE_BYTES == 0)
        convert(to, stride, frame, part, false, true);
    else
        convert_video(to, stride, frame, part);
}

/* Sums `rows` levels in each column. It reads and writes up to 15 columns more. */
static VECTOR_INLINE void sum_columns(uint16_t *sums, const uint8_t *source, ptrdiff_t stride,
                                      int rows, int columns)
{
    for (ptrdiff_t x = 0; x < columns; x += sizeof(vector)) {
        eight_sums both[2] = {0};
#pragma GCC unroll 4
        for (int y = 0; y < rows; y++)
            add_levels(both, source + y * stride + x);
        vector_store(sums + x, (vector)both[0]);
        vector_store(sums + x + sizeof(vector) / 2, (vector)both[1]);
    }
}

/* Adds to each sum the next `count` - 1. */
static VECTOR_INLINE void sum_neighbours(uint16_t *sums, int count, int columns)
{
    for (ptrdiff_t x = 0; x < columns; x += sizeof(vector) / 2) {
        eight_sums total = {0};
#pragma GCC unroll 4
        for (int i = 0; i < count; i++)
            total += (eight_sums)vector_load(sums + x + i);
        vector_store(sums + x, (vector)total);
    }
}

static void shrink_areas(uint8_t *restrict row, const uint8_t *source, ptrdiff_t stride,
                         struct size area, int count)
{
    const uint32_t reciprocal = reciprocal_of_area(area);
    const int chunk = CHUNK_COLUMNS / area.width;
    uint16_t sums[CHUNK_COLUMNS + 2 * sizeof(vector)];
    for (; count > 0; count -= chunk, source += (ptrdiff_t)chunk * area.width) {
        const int columns = min_int(count, chunk) * area.width;
        sum_columns(sums, source, stride, area.height, columns + sizeof(vector) / 2);
        sum_neighbours(sums, area.width, columns - area.width + 1);
#pragma GCC unroll 4
        for (ptrdiff_t x = 0; x < columns; x += area.width)
            *row++ = average_of_sum(sums[x], reciprocal);
    }
}

static VECTOR_INLINE void shrink_squares(uint8_t *restrict row, const uint8_t *source,
                                         ptrdiff_t stride, int side, int count)
{
    const int chunk = CHUNK_COLUMNS / 4;
    uint16_t sums[CHUNK_COLUMNS + sizeof(vector)] = {0};
    for (; count > 0; count -= chunk, row += chunk, source += (ptrdiff_t)chunk * side) {
        const int length = (min_int(count, chunk) + SHRINK_STEP - 1) & -SHRINK_STEP;
        sum_columns(sums, source, stride, side, length * side);
        for (ptrdiff_t x = 0; x < length; x += SHRINK_STEP)
            put_averages(row + x, sums + x * side, side);
    }
}

static void shrink_plane(uint8_t *row, const uint8_t *source, ptrdiff_t stride, struct size area,
                         int count)
{
    if (area.width == 2 && area.height == 2)
        shrink_squares(row, source, stride, 2, count);
    else if (area.width == 3 && area.height == 3)
        shrink_squares(row, source, stride, 3, count);
    else if (area.width == 4 && area.height == 4)
        shrink_squares(row, source, stride, 4, count);
    else
        shrink_areas(row, source, stride, area, count);
}

void kernels_video_with_vector(struct kernels *kernels)
{
    kernels->convert_video = convert_video;
    kernels->store_video = store_video;
    kernels->shrink_plane = shrink_plane;
}

#endif
