/* The frames of one [image], ready for drawing. */
#pragma once

#include "base/array.h"
#include "base/file.h"
#include "base/flicks.h"
#include "base/picture.h"
#include "image/budget.h"

struct reel_request {
    const char *holder;    /* the file that names it, or NULL for the command line */
    const char *name;      /* as written there */
    struct bytes contents; /* if it has data, the picture itself, and nothing is opened */
};

/* Frames in playing order. */
struct clip {
    ARRAY(uint32_t) frames; /* indices into the reel's pictures */
    ARRAY(flicks) starts;   /* a running sum of their times, from 0; empty if the file has none */
};

/* All zeros is an empty reel. */
struct reel {
    ARRAY(struct picture *) pictures;
    struct size size; /* of the largest frame */
    struct clip all;
};

/* Whether a file that starts with these bytes is meant to be a picture. */
bool reel_recognise(struct bytes start);

/* Errors name the file. Finish the reel either way. */
bool reel_load(struct reel *reel, const struct reel_request *request, struct budget *budget,
               struct error *error);
void reel_finish(struct reel *reel);
