/* What lies behind a frame's items: a colour or a picture, and black margins. */
#pragma once

#include "render/canvas.h"

/* Paints these blocks, which are inside the output, and may paint others around them. */
void canvas_paint_background(struct canvas *canvas, block_set blocks);

/* The part of the next function for a frame that has a picture behind its items. */
void canvas_paint_picture_behind(struct canvas *canvas, struct point corner, block_set blocks);

/* As canvas_paint_background(), for the tile at `corner`. The scene must touch each block. */
static inline void canvas_paint_scene_background(struct canvas *canvas, struct point corner,
                                                 block_set blocks)
{
    if (frame_has_picture_behind(canvas->frame))
        canvas_paint_picture_behind(canvas, corner, blocks);
    else
        canvas->kernels->fill(&canvas->pixels, blocks, canvas->frame->background);
}

static inline bool canvas_is_inside_scene(const struct canvas *canvas)
{
    const struct rect *rect = &canvas->rect, *scene = &canvas->frame->scene;
    return rect->x >= scene->x && rect->y >= scene->y &&
           rect->x + rect->width <= scene->x + scene->width &&
           rect->y + rect->height <= scene->y + scene->height;
}

/* Whether the background of the whole tile is the frame's colour. */
static inline bool canvas_has_plain_background(const struct canvas *canvas)
{
    const struct frame *frame = canvas->frame;
    return !frame_has_picture_behind(frame) && !frame->keeps_pixels &&
           canvas_is_inside_scene(canvas);
}
