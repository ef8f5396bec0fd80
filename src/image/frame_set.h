/* The frames of one [image], ready for drawing. */
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "base/fit.h"
#include "base/picture.h"
#include "image/frame_sequence.h"

/* The colour that stands for "clear". */
struct color_key {
    enum {
        KEY_IS_NONE,
        KEY_IS_COLOR,
        KEY_IS_CORNER, /* that of the top left pixel */
    } kind;
    color color;
};

/* How a sheet is cut into frames, row by row. A zero is a value that was not given. */
struct grid {
    struct size frame;
    int columns, margin, spacing, frame_count;
};

struct frame_set_request {
    const char *relative_to; /* the file that names it, or NULL for the command line */
    const char *name;        /* as written there; on the command line it is never a pattern */
    struct bytes contents;   /* if it has data, the picture itself, and nothing is opened */
    struct color_key key;
    struct grid grid;
    struct size size; /* unless empty, what the largest frame of each file is scaled to */
    bool use_fit;     /* it meets that size by `fit`, and is not simply stretched to it */
    int fit;          /* an enum fit */
    struct size
        shrink_to_fit; /* unless empty, a picture too large to move in it is shrunk to 2/3 of it */
    int filter;        /* an enum filter */
};

/* All zeros is an empty reel. */
struct frame_set {
    ARRAY(struct picture *) pictures;
    struct size size;                       /* of the largest frame */
    struct frame_sequence all;              /* it has no name */
    ARRAY(struct frame_sequence) sequences; /* a sheet's tags and animations */
};

/* Whether a file that starts with these bytes is meant to be a picture. */
bool looks_like_picture(struct bytes start);

/* Errors name the file. Finish the reel either way. */
bool frame_set_load(struct frame_set *frame_set, const struct frame_set_request *request,
                    struct budget *budget, struct error *error);
void frame_set_finish(struct frame_set *frame_set);
