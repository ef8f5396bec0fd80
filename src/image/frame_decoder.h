/*
 * Decodes an animation frame by frame. GIF, APNG and WebP all store a frame as patches to draw over
 * the frame before. Each format's decoder has a struct frame_decoder as its first member.
 */
#pragma once

#include "base/flicks.h"
#include "image/budget.h"

/* What happens to a patch's rectangle before the next patch is drawn. */
enum disposal {
    DISPOSAL_KEEP,
    DISPOSAL_CLEAR, /* as in browsers, whatever background colour the file gives */
    DISPOSAL_RESTORE,
};

struct frame_decoder {
    /* Draws the next frame on the canvas, and gives the delay that the file states. */
    bool (*draw_frame)(struct frame_decoder *decoder, flicks *delay, struct error *error);
    void (*finish)(struct frame_decoder *decoder); /* frees the format's own members; or NULL */
    struct budget *budget;
    struct bitmap canvas; /* starts clear */
    size_t frame_count;   /* at least 1 */
    uint32_t play_count;  /* 0 for no end */
    struct rect patch;    /* the part of the last patch that is on the canvas */
    enum disposal disposal;
    struct bitmap saved; /* the pixels under that patch, for DISPOSAL_RESTORE */
};

/* Draws the next frame on the canvas, and gives the time for which it is shown. */
bool frame_decoder_next(struct frame_decoder *decoder, flicks *duration, struct error *error);

/* Decodes one frame and destroys the decoder. A NULL decoder fails and leaves the error as it is.
 */
bool frame_decoder_take_first(struct frame_decoder *decoder, struct bitmap *bitmap,
                              struct error *error);

void frame_decoder_destroy(struct frame_decoder *decoder);

/* For the formats: disposes of the last patch, and makes this rectangle the current one. */
bool frame_decoder_start_patch(struct frame_decoder *decoder, struct rect rect,
                               enum disposal disposal, struct error *error);

/* For the formats: blends or copies the pixels of the current patch onto the canvas. */
bool frame_decoder_draw_patch(struct frame_decoder *decoder, const struct bitmap *pixels,
                              bool blend, struct error *error);
