/* Makes a reel's pictures from parts of bitmaps, at the size that was asked for. */
#pragma once

#include "image/frame_set.h"

/* One frame as a bitmap holds it. */
struct cut {
    struct rect part;    /* its place in the bitmap, and its size when upright */
    bool turned;         /* stored a quarter turn clockwise */
    struct size whole;   /* its size before it was trimmed */
    struct point offset; /* of the part in the whole */
    int time_ms;         /* 0 if the file gives none */
};

struct cutter {
    struct frame_set *frame_set;
    const struct frame_set_request *request;
    struct budget *budget;
    struct error *error;
    /* Of the file at hand: the size of its largest frame, and what that is scaled to. */
    struct size from, to;
};

static inline struct cut cut_of_rect(struct rect part)
{
    return (struct cut){.part = part, .whole = {part.width, part.height}};
}

/* Where the cut lies in the bitmap. */
static inline struct rect cut_footprint(const struct cut *cut)
{
    struct rect part = cut->part;
    return cut->turned ? (struct rect){part.x, part.y, part.height, part.width} : part;
}

/* Sets the scale for a file whose largest frame has this size. */
void cutter_aim(struct cutter *cutter, struct size largest);

/* Refuses these cuts, each made `times` times, if they may take too much memory or time. */
bool cutter_foresee(const struct cutter *cutter, const struct cut *cuts, size_t count,
                    uint64_t times);

/* Appends a frame to the reel. */
bool cutter_add(const struct cutter *cutter, const struct bitmap *bitmap, const struct cut *cut);

/* The same for a bitmap's last frame. It finishes the bitmap, as early as it can. */
bool cutter_add_last(const struct cutter *cutter, struct bitmap *bitmap, const struct cut *cut);
