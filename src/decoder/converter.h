/* Turns any decoded frame into what the player takes: upright 8-bit YUV 4:2:0 of one size. */
#pragma once

#include "decoder/orientation.h"
#include "media/protocol.h"

struct source_format {
    struct size size;
    enum AVPixelFormat pixels;
    enum AVColorSpace matrix;
    bool is_full_range;
};

struct converter {
    /* The container's tags, for frames that have none. */
    enum AVColorSpace matrix_tag;
    enum AVColorRange range_tag;
    struct orientation orientation;
    struct frame_layout layout;
    AVFrame *scaled; /* not yet upright */
    struct SwsContext *scaler;
    struct source_format scaler_format;
};

void converter_init(struct converter *converter, const AVStream *stream,
                    const struct media_job *job);

/* Fills the slot, and says in the span what its colours mean. */
void converter_write(struct converter *converter, const AVFrame *frame, uint8_t *slot,
                     struct span *span);
