/* Converts the part of a video frame that a few tiles sample, at its own size or as a mipmap. */
#pragma once

#include "render/kernels.h"
#include "render/mipmap.h"

/* The number of pixels that a patch of this size takes. Rows are converted in whole lines. */
#define VIDEO_PATCH_PIXELS(width, height) MIPMAP_PIXELS((width) + LINE_WIDTH, height)

/*
 * As mipmap_build(), for a level whose phases are 0. The margin is set only if `part` touches an
 * edge of the frame.
 *
 * The mipmap of an opaque frame is the frame's planes averaged down and then converted, which is
 * several times faster than the reverse. So it too has one U and V for each 2x2 of its pixels.
 */
struct texture video_patch_build(const struct kernels *kernels, const struct video_frame *frame,
                                 struct mipmap_level level, struct rect part, uint32_t *memory);
