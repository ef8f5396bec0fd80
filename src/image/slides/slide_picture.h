/* Decodes one file of a slideshow, at the size at which it is shown. */
#pragma once

#include "base/fixed.h"
#include "image/frame_set.h"

/* How the slides are placed. */
struct slide_layout {
    struct size box;
    int fit, filter; /* an enum fit and an enum filter */
    fixed zoom;      /* at the end of a slide's time; at least FIXED_ONE */
};

struct slide_picture {
    struct frame_set frames; /* of any size: a zoom needs more pixels than `place` has */
    struct rect place;       /* in the box, which it may exceed, before any zoom */
};

/* Errors name the file. Call frame_set_finish() even on failure. */
bool slide_picture_load(struct slide_picture *picture, const char *path,
                        const struct slide_layout *layout, struct budget *budget,
                        struct error *error);
