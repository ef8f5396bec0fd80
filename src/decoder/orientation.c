#include "decoder/orientation.h"

#include <stdlib.h>
#include <string.h>

/* A turned plane is copied in strips this wide, whose source rows stay in the cache. */
#define STRIP_WIDTH 64

static const int32_t *display_matrix(const AVStream *stream)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVPacketSideData *side =
        av_packet_side_data_get(stream->codecpar->coded_side_data,
                                stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    return side ? (const int32_t *)side->data : NULL;
#else
    return (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

struct orientation orientation_of(const AVStream *stream)
{
    /* The stored pixel (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y). */
    const int32_t *m = display_matrix(stream);
    if (!m)
        return (struct orientation){0};
    if (llabs(m[1]) > llabs(m[0]))
        return (struct orientation){m[1] < 0, m[3] < 0, .transposes = true};
    return (struct orientation){m[0] < 0, m[4] < 0, .transposes = false};
}

void orient_plane(struct orientation orientation, const uint8_t *source, ptrdiff_t source_stride,
                  uint8_t *target, ptrdiff_t target_stride, struct size size)
{
    struct size stored = oriented_size(orientation, size);
    ptrdiff_t across = orientation.mirrors_x ? -1 : 1;
    ptrdiff_t down = orientation.mirrors_y ? -source_stride : source_stride;
    source += orientation.mirrors_x ? stored.width - 1 : 0;
    source += orientation.mirrors_y ? (stored.height - 1) * source_stride : 0;
    if (orientation.transposes)
        FFSWAP(ptrdiff_t, across, down);

    if (across == 1) {
        for (int y = 0; y < size.height; y++)
            memcpy(target + y * target_stride, source + y * down, size.width);
        return;
    }
    for (int left = 0; left < size.width; left += STRIP_WIDTH) {
        int right = min64(left + STRIP_WIDTH, size.width);
        for (int y = 0; y < size.height; y++)
            for (int x = left; x < right; x++)
                target[y * target_stride + x] = source[y * down + x * across];
    }
}
