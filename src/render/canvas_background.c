#include "render/canvas_background.h"

#include "render/canvas_grid.h"
#include "render/scaler.h"

void canvas_paint_picture_behind(struct canvas *canvas, struct point corner, block_set blocks)
{
    const struct frame *frame = canvas->frame;
    if (frame->grid.item_count)
        canvas_paint_grid(canvas, &canvas->pixels, corner, blocks, FORMAT_XRGB8888);
    else if (frame->scaler)
        scaler_paint(frame->scaler, &canvas->pixels, corner, blocks_bounds(blocks),
                     canvas->row_buffer);
    else
        canvas->kernels->copy(&canvas->pixels,
                              &frame->backdrop[frame_backdrop_index(frame, corner)], blocks);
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
    canvas_paint_scene_background(canvas, (struct point){canvas->rect.x, canvas->rect.y}, inside);
    tile_fill_outside(&canvas->pixels, blocks, scene, COLOR_BLACK);
}

void canvas_paint_background(struct canvas *canvas, block_set blocks)
{
    if (!blocks || canvas->frame->keeps_pixels)
        return;
    if (canvas_is_inside_scene(canvas))
        canvas_paint_scene_background(canvas, (struct point){canvas->rect.x, canvas->rect.y},
                                      blocks);
    else
        paint_with_margin(canvas, blocks);
}
