/* The reference kernels for video frames. */
#include "render/kernels.h"
#include "render/pixel_c.h"

static inline int chroma_term(int sample, int factor)
{
    return (sample - 128) * factor >> (YUV_CHROMA_BITS - YUV_TERM_BITS);
}

static inline uint32_t level_of(int sum)
{
    return min_int(max_int(sum >> YUV_TERM_BITS, 0), 0xff);
}

static inline uint32_t opaque_pixel(struct yuv_factors factors, int y, int u, int v)
{
    int grey = (y * factors.y >> (YUV_LUMA_BITS - YUV_TERM_BITS)) + factors.bias;
    int red = grey + chroma_term(v, factors.red_v), blue = grey + chroma_term(u, factors.blue_u);
    int green = grey + chroma_term(u, factors.green_u) + chroma_term(v, factors.green_v);
    return COLOR_BLACK | level_of(red) << 16 | level_of(green) << 8 | level_of(blue);
}

static void convert_video(uint32_t *to, ptrdiff_t stride, const struct video_frame *frame,
                          struct rect part)
{
    const struct yuv_factors factors = yuv_factors_of(frame);
    while (part.height > 0) {
        const struct row_pair rows = take_row_pair(frame, &part, &to, stride);
        for (int x = 0; x < part.width; x += 2) {
            int u = rows.u[x / 2], v = rows.v[x / 2];
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                int row = i / 2, column = x + i % 2;
                uint32_t pixel = opaque_pixel(factors, rows.y[row][column], u, v);
                if (rows.alpha[row])
                    pixel = scale_pair(pixel, rows.alpha[row][column]) |
                            scale_pair(pixel >> 8, rows.alpha[row][column]) << 8;
                rows.to[row][column] = pixel;
            }
        }
    }
}

static void shrink_plane(uint8_t *restrict row, const uint8_t *source, ptrdiff_t stride,
                         struct size area, int count)
{
    const uint32_t reciprocal = reciprocal_of_area(area);
    for (int i = 0; i < count; i++, source += area.width) {
        uint32_t sum = 0;
        for (int y = 0; y < area.height; y++)
            for (int x = 0; x < area.width; x++)
                sum += source[y * stride + x];
        row[i] = average_of_sum(sum, reciprocal);
    }
}

void kernels_video_with_c(struct kernels *kernels)
{
    kernels->convert_video = convert_video;
    kernels->store_video = convert_video;
    kernels->shrink_plane = shrink_plane;
}
