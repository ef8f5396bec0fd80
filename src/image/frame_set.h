/* The frames of one [image], ready for drawing. */
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "base/fit.h"
#include "base/picture.h"
#include "image/color_key.h"
#include "image/frame_names.h"
#include "image/frame_sequence.h"

/* How a sheet is cut into frames, row by row. Zero means that a value was not given. */
struct grid {
    struct size frame, spacing;
    int columns, margin, frame_count;
};

struct frame_set_request {
    const char *relative_to; /* the file that names it, or NULL for the command line */
    const char *name;        /* as written there; on the command line it is never a pattern */
    struct bytes contents;   /* if it has data, it is used and no file is opened */
    const char *picture;     /* the name or number of one in a picture list; NULL for the first */
    bool whole_pack;         /* also load the other sheets of a multi-pack */
    struct color_key key;
    struct grid grid;
    struct size size; /* if not empty, the largest frame of each file is scaled to this */
    bool use_fit;     /* scale to `size` by `fit`; otherwise stretch */
    int fit;          /* an enum fit */
    bool crop;        /* cut off evenly what sticks out of `size` */
    struct size
        /* If not empty, a picture at least this wide or tall is scaled to fit 2/3 of this size.. */
        shrink_to_fit;
    int filter; /* an enum filter */
};

/* All zeros is an empty frame set. */
struct frame_set {
    ARRAY(struct picture *) pictures;
    struct size size;                       /* of the largest frame */
    struct frame_sequence all;              /* every frame in order; it has no name */
    ARRAY(struct frame_sequence) sequences; /* a sheet's tags and animations */
    struct frame_names names;
    bool lacks_lcms; /* a file has a colour profile, and this build cannot apply one */
    bool from_picture_list;
    bool has_more_sheets; /* it is one sheet of a multi-pack, without the others */
};

/* Whether these first bytes of a file belong to a known picture format, or to a sheet. */
bool looks_like_picture(struct bytes start);

/* Errors name the file. Call frame_set_finish() even on failure. */
bool frame_set_load(struct frame_set *frame_set, const struct frame_set_request *request,
                    struct budget *budget, struct error *error);
void frame_set_finish(struct frame_set *frame_set);
