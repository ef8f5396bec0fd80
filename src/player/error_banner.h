/* An error message across the middle of the screen, for machines whose log nobody can read. */
#pragma once

#include "base/draw_list.h"
#include "base/rendered_text.h"
#include "image/budget.h"

/* All zeros is none. */
struct error_banner {
    char text[1280];
    struct size screen; /* that it was laid out for */
    struct budget budget;
    struct rendered_text *rendered;
    struct picture *band;
};

/* An empty text removes the banner. */
void error_banner_set(struct error_banner *banner, const char *text);
void error_banner_finish(struct error_banner *banner);

/* Adds it to an overlay. False if memory ran out. */
bool error_banner_draw(struct error_banner *banner, struct size screen, struct draw_list *overlay);
