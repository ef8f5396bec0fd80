#include "render/canvas_background.h"

#include "render/canvas_grid.h"
#include "render/scaler.h"

/* This is not inlined, so that a plain colour does not pay for the registers that it saves. */
static __attribute__((noinline)) void paint_picture(struct canvas *canvas, block_set blocks)
{
    const struct frame *frame = canvas->frame;
    struct point corner = {canvas->rect.x, canvas->rect.y};
    if (frame->grid.item_count)
        canvas_paint_grid(canvas, &canvas->pixels, corner, blocks, FORMAT_XRGB8888);
    else if (frame->scaler)
        scaler_paint(frame->scaler, &canvas->pixels, corner, blocks_bounds(blocks),
                     canvas->row_buffer);
    else
        canvas->kernels->copy(&canvas->pixels,
                              &frame->backdrop[frame_backdrop_index(frame, corner)], blocks);
}

/* The scene must touch each of the blocks. */
static inline void paint_scene_background(struct canvas *canvas, block_set blocks)
{
    if (frame_has_picture_behind(canvas->frame))
        paint_picture(canvas, blocks);
    else
        canvas->kernels->fill(&canvas->pixels, blocks, canvas->frame->background);
}

static __attribute__((noinline)) void paint_with_margin(struct canvas *canvas, block_set blocks)
{
    struct rect rect = canvas->rect, part = rect_intersect(rect, canvas->frame->scene);
    struct box scene = box_of_rect(rect_moved(part, -rect.x, -rect.y));
    block_set inside = box_is_empty(scene) ? 0 : blocks & blocks_under(scene);
    if (!inside) {
        canvas->kernels->fill(&canvas->pixels, blocks, COLOR_BLACK);
        return;
    }
    paint_scene_background(canvas, inside);
    tile_fill_outside(&canvas->pixels, blocks, scene, COLOR_BLACK);
}

void canvas_paint_background(struct canvas *canvas, block_set blocks)
{
    if (!blocks || canvas->frame->keeps_pixels)
        return;
    if (canvas_is_inside_scene(canvas))
        paint_scene_background(canvas, blocks);
    else
        paint_with_margin(canvas, blocks);
}
