/* A picture that is ready for drawing. It never changes. */
#pragma once

#include "base/bitmap.h"
#include "base/cancel.h"
#include "base/video_frame.h"

/* At least this many clear pixels lie around a picture, and its last strip is filled with them. */
#define PICTURE_MARGIN_X 7
#define PICTURE_MARGIN_Y 3

/* A picture is painted in vertical strips, and described in horizontal bands. */
#define PICTURE_STRIP_WIDTH 16
#define PICTURE_BAND_HEIGHT 32

/*
 * A bit for each row of a strip, from the top of a band to the bottom of the next: whether any of
 * its pixels is not clear, and whether all are opaque.
 */
struct band_rows {
    uint64_t visible, opaque;
};

/* This many bytes can be read before and after a mask. Their values are unspecified. */
#define PICTURE_MASK_PADDING 32

/* In order of what painting it costs. */
enum picture_kind {
    PICTURE_SOLID, /* all pixels are opaque, and it is at least one strip wide */
    PICTURE_KEYED, /* each pixel is opaque or clear */
    PICTURE_TRANSLUCENT,
};

struct picture {
    /*
     * The pixels' rectangle, relative to the point at which the picture is drawn. Clear borders are
     * trimmed, so it may be empty.
     */
    struct rect box;
    /* Premultiplied 0xAARRGGBB: box.height rows, `stride` pixels apart. */
    uint32_t *pixels;
    int stride;

    bool has_opaque, has_translucent, has_clear; /* among the pixels in the box */
    enum picture_kind kind;
    /* A hash of the box and the pixels. Pictures that look the same have the same hash. */
    uint64_t hash;
    /*
     * One bit for each pixel that is not clear, and one for each that is opaque. A mask is stored
     * as columns 8 pixels wide, with a byte for each row and the leftmost pixel in bit 0.
     * There is an empty column on either side.
     */
    uint8_t *visible_mask, *opaque_mask;
    struct band_rows *bands;         /* band by band, for each strip from left to right */
    const struct video_frame *video; /* if set, it has no pixels, masks or bands */
};

static inline size_t strips_in(int width)
{
    return ((unsigned)width + PICTURE_STRIP_WIDTH - 1) / PICTURE_STRIP_WIDTH;
}

/* The entry for the strip and the band that hold a pixel. */
static inline struct band_rows *picture_band(const struct picture *picture, unsigned x, unsigned y)
{
    return picture->bands +
           (y / PICTURE_BAND_HEIGHT * strips_in(picture->box.width) + x / PICTURE_STRIP_WIDTH);
}

/* The index of the mask byte that holds pixel (x, y). x may be as low as -8. */
static inline ptrdiff_t picture_mask_index(const struct picture *picture, int x, int y)
{
    return (ptrdiff_t)((x + 8) >> 3) * picture->box.height + y;
}

/* Copies `part` of a bitmap, to be drawn with its top left at `offset`. NULL if memory ran out. */
struct picture *picture_create(const struct bitmap *bitmap, struct rect part, struct point offset);

/* As picture_create(), but it can be cancelled. On failure it returns NULL and sets the error. */
struct picture *picture_create_cancellable(const struct bitmap *bitmap, struct rect part,
                                           struct point offset, struct cancel cancel,
                                           struct error *error);

/* The same for a whole bitmap whose pixels are already premultiplied. */
struct picture *picture_create_premultiplied(const struct bitmap *bitmap, struct cancel cancel,
                                             struct error *error);

/*
 * As picture_create_cancellable(), but the picture is made in the bitmap's own memory, so that the
 * two never take memory at the same time. The caller no longer owns the pixels, even on failure.
 */
struct picture *picture_create_in_place(struct bitmap bitmap, struct rect part, struct point offset,
                                        struct cancel cancel, struct error *error);

/*
 * A picture that shows a frame, from 0, 0. It owns nothing, and is not destroyed. The frame and its
 * planes must last until the list that holds the picture has been drawn.
 */
struct picture picture_of_video(const struct video_frame *frame);

/* A turned copy of a picture, which is made a part at a time. Its box starts at 0, 0. */
struct picture_turn {
    struct picture *copy;
    int degrees;       /* clockwise: 90, 180 or 270 */
    int rows, columns; /* those that have their pixels, and then those that have their bands */
};

/* `memory` has picture_allocated_bytes() for the turned size. It stays the caller's. */
struct picture_turn picture_turn_begin(void *memory, const struct picture *source, int degrees);

/* Works until the copy is done or `pixels` is used up, and subtracts the work from `pixels`. */
void picture_turn_continue(struct picture_turn *turn, const struct picture *source, int *pixels);

static inline bool picture_turn_is_done(const struct picture_turn *turn)
{
    return turn->columns >= turn->copy->box.width;
}

void picture_destroy(struct picture *picture);

/* The memory that a picture takes if its box has this size. */
uint64_t picture_allocated_bytes(struct size size);

/* What it counts towards a limit: the same without the bands, and the pixels that fill up a strip.
 */
uint64_t picture_bytes(struct size size);
