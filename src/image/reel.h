/* The frames of one [image], ready for drawing. */
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "base/fit.h"
#include "base/picture.h"
#include "image/clip.h"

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

struct reel_request {
    const char *holder;    /* the file that names it, or NULL for the command line */
    const char *name;      /* as written there; on the command line it is never a pattern */
    struct bytes contents; /* if it has data, the picture itself, and nothing is opened */
    struct color_key key;
    struct grid grid;
    struct size size; /* unless empty, what the largest frame of each file is scaled to */
    bool fits;        /* it meets that size by `fit`, and is not simply stretched to it */
    int fit;          /* an enum fit */
    struct size room; /* unless empty, a picture too large to move in it is shrunk to 2/3 of it */
    int filter;       /* an enum filter */
};

/* All zeros is an empty reel. */
struct reel {
    ARRAY(struct picture *) pictures;
    struct size size;         /* of the largest frame */
    struct clip all;          /* it has no name */
    ARRAY(struct clip) clips; /* a sheet's tags and animations */
};

/* Whether a file that starts with these bytes is meant to be a picture. */
bool reel_recognise(struct bytes start);

/* Errors name the file. Finish the reel either way. */
bool reel_load(struct reel *reel, const struct reel_request *request, struct budget *budget,
               struct error *error);
void reel_finish(struct reel *reel);
