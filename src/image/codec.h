/* What the decoder of one picture format provides. file_format.c lists the codecs. */
#pragma once

#include "base/file.h"
#include "image/budget.h"
#include "image/color_profile.h"
#include "image/exif.h"
#include "image/frame_decoder.h"

struct picture_header {
    struct size size;               /* of the bitmap that the codec gives */
    struct orientation orientation; /* what makes that bitmap upright */
    enum color_model model;
    struct bytes profile; /* ICC data from budget_allocate(), or empty */
    bool is_animated;     /* open_frames() may be called */
};

struct codec {
    /* Fills a zeroed header. The caller checks the size, and releases the profile in any case. */
    bool (*read_header)(struct bytes file, struct picture_header *header, struct budget *budget,
                        struct error *error);

    /* Decodes the still picture, or the first frame. On failure there is nothing to finish. */
    bool (*decode)(struct bytes file, struct bitmap *bitmap, struct budget *budget,
                   struct error *error);

    /* Optional. As decode(), at 1/2, 1/4 or 1/8 of the size, rounded up. */
    bool (*decode_reduced)(struct bytes file, int reduction, struct bitmap *bitmap,
                           struct budget *budget, struct error *error);

    /* Optional. The file and the budget must outlive the result. Returns NULL on failure. */
    struct frame_decoder *(*open_frames)(struct bytes file, struct budget *budget,
                                         struct error *error);
};
