/* What the kernels that convert video frames share. */
#pragma once

#include "base/video_frame.h"
#include "render/tile.h"

enum {
    YUV_TERM_BITS = 5,     /* of fraction in each term of a channel's sum */
    YUV_LUMA_BITS = 7,     /* of fraction in the factor for Y */
    YUV_CHROMA_BITS = 13,  /* of fraction in the factors for U and V */
    SHRINK_STEP = 8,       /* the most areas that are averaged at once */
    MAX_SHRINK_AREA = 256, /* the sum of this many levels fits 16 bits */
};

/*
 * A channel is the sum of `bias` and of a term for each of Y, U - 128 and V - 128. Each product is
 * rounded down to YUV_TERM_BITS. All of it fits 16-bit lanes.
 */
struct yuv_factors {
    uint8_t y;
    int16_t bias; /* takes away the level of black, and rounds to the nearest */
    int16_t red_v, green_u, green_v, blue_u;
};

/* `kr` and `kb` are the shares of red and blue in Y. A span is the number of steps in a range. */
#define YUV_CHROMA(factor, span) (int16_t)((factor)*510 / (span) * (1 << YUV_CHROMA_BITS))
#define YUV_FACTORS(kr, kb, black, y_span, uv_span)                                                \
    {                                                                                              \
        .y = (255 << YUV_LUMA_BITS) / (y_span),                                                    \
        .bias = (1 << YUV_TERM_BITS) / 2 + 1 - ((black)*255 << YUV_TERM_BITS) / (y_span),          \
        .red_v = YUV_CHROMA(1 - (kr), uv_span),                                                    \
        .green_u = YUV_CHROMA((kb) * ((kb)-1) / (1 - (kr) - (kb)), uv_span),                       \
        .green_v = YUV_CHROMA((kr) * ((kr)-1) / (1 - (kr) - (kb)), uv_span),                       \
        .blue_u = YUV_CHROMA(1 - (kb), uv_span),                                                   \
    }

static inline struct yuv_factors yuv_factors_of(const struct video_frame *frame)
{
    static const struct yuv_factors limited_and_full[][2] = {
        [VIDEO_BT601] = {YUV_FACTORS(0.299, 0.114, 16, 219, 224),
                         YUV_FACTORS(0.299, 0.114, 0, 255, 255)},
        [VIDEO_BT709] = {YUV_FACTORS(0.2126, 0.0722, 16, 219, 224),
                         YUV_FACTORS(0.2126, 0.0722, 0, 255, 255)},
    };
    return limited_and_full[frame->matrix][frame->is_full_range];
}

/* The sample for a pixel of the frame. */
static inline const uint8_t *video_sample(const struct video_frame *frame, enum video_plane plane,
                                          int x, int y)
{
    int shift = plane == VIDEO_U || plane == VIDEO_V;
    return frame->planes[plane] + (y >> shift) * frame->strides[plane] + (x >> shift);
}

/* Two rows that share their U and V. A row that has no partner is listed twice. */
struct row_pair {
    const uint8_t *y[2], *alpha[2], *u, *v;
    uint32_t *to[2];
};

/* Removes the top one or two rows from `part`, and moves `to` past them. */
static inline __attribute__((always_inline)) struct row_pair
take_row_pair(const struct video_frame *frame, struct rect *part, uint32_t **to, ptrdiff_t stride)
{
    int x = part->x, y = part->y, second = y % 2 == 0 && part->height > 1;
    struct row_pair rows = {
        .y = {video_sample(frame, VIDEO_Y, x, y), video_sample(frame, VIDEO_Y, x, y + second)},
        .u = video_sample(frame, VIDEO_U, x, y),
        .v = video_sample(frame, VIDEO_V, x, y),
        .to = {*to, *to + second * stride},
    };
    if (frame->planes[VIDEO_ALPHA]) {
        rows.alpha[0] = video_sample(frame, VIDEO_ALPHA, x, y);
        rows.alpha[1] = video_sample(frame, VIDEO_ALPHA, x, y + second);
    }
    part->y += 1 + second;
    part->height -= 1 + second;
    *to = rows.to[1] + stride;
    return rows;
}

/* For average_of_sum(). */
static inline uint32_t reciprocal_of_area(struct size area)
{
    return ((1 << 24) - 1) / (area.width * area.height) + 1;
}

static inline uint8_t average_of_sum(uint32_t sum, uint32_t reciprocal)
{
    return (sum * reciprocal + (1 << 23)) >> 24;
}
