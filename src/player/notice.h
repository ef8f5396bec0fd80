/* A message across the middle of the screen, for where there is no other place to read it. */
#pragma once

#include "base/draw_list.h"
#include "base/rendered_text.h"
#include "image/budget.h"

/* All zeros is none. */
struct notice {
    char text[1280];
    struct size screen; /* that it was laid out for */
    struct budget budget;
    struct rendered_text *rendered;
    struct picture *band;
};

/* An empty text takes it away. */
void notice_set(struct notice *notice, const char *text);
void notice_finish(struct notice *notice);

/* Adds it to an overlay. False if memory ran out. */
bool notice_draw(struct notice *notice, struct size screen, struct draw_list *overlay);
