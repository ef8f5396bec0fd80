/* Turns the items of a frame into blits for one tile. */
#pragma once

#include "render/canvas.h"

/* A batch in the coordinates of the canvas's tile. All zeros refers to no batch. */
struct batch_view {
    const struct placed_batch *batch;
    uint32_t first, count;
    struct point origin;
    int left, top, right, bottom; /* the batch's clip, cut to the canvas's box */
    bool cuts_sides;              /* the clip's left or right edge is inside that box */
    bool is_plain;                /* it does not, and the batch is untinted and BLEND_NORMAL */
};

static inline struct batch_view view_of(const struct canvas *canvas, uint32_t item)
{
    const struct placed_batch *batch = frame_batch_of_item(canvas->frame, item);
    struct rect rect = canvas->rect;
    struct box box = canvas->box;
    struct batch_view view = {
        .batch = batch,
        .first = batch->first,
        .count = batch->end - batch->first,
        .origin = {batch->origin.x - rect.x, batch->origin.y - rect.y},
        .left = max_int(batch->clip.left - rect.x, box.left),
        .top = max_int(batch->clip.top - rect.y, box.top),
        .right = min_int(batch->clip.right - rect.x, box.right),
        .bottom = min_int(batch->clip.bottom - rect.y, box.bottom),
    };
    view.cuts_sides = view.right - view.left < box.right - box.left;
    view.is_plain = !view.cuts_sides && batch->blend == BLEND_NORMAL && batch->tint == 0xffffff;
    return view;
}

static inline bool view_holds(const struct batch_view *view, uint32_t number)
{
    return number - view->first < view->count;
}

/* Returns the item with this number, and points the view at its batch. */
static inline const struct draw_item *view_item(const struct canvas *canvas,
                                                struct batch_view *view, uint32_t number)
{
    if (!view->batch || !view_holds(view, number))
        *view = view_of(canvas, number);
    return &view->batch->items[number - view->first];
}

/* The cheapest mode for a picture that is neither tinted nor cut at a side. */
static inline enum paint_mode plain_paint(const struct picture *picture)
{
    if (picture->has_translucent)
        return PAINT_BLEND;
    return picture->has_clear || picture->box.width < LINE_WIDTH ? PAINT_KEY : PAINT_COPY;
}

/* Fills in a blit for an item of the view's batch. False if the item misses the canvas's box. */
static inline __attribute__((always_inline)) bool make_blit(const struct batch_view *view,
                                                            uint32_t number, struct blit *blit)
{
    const struct placed_batch *batch = view->batch;
    struct draw_item item = batch->items[number - view->first];
    const struct picture *picture = batch->pictures[item.picture];
    struct rect box = picture->box;
    int x = view->origin.x + item.x + box.x, y = view->origin.y + item.y + box.y;
    int left = max_int(x, view->left), right = min_int(x + box.width, view->right);
    int top = max_int(y, view->top), bottom = min_int(y + box.height, view->bottom);
    if (left >= right || top >= bottom)
        return false;

    *blit = (struct blit){picture, left, top, right, bottom, -x, -y, .factor = COLOR_WHITE};
    if (view->is_plain && item.opacity == 0xff) {
        blit->paint = plain_paint(picture);
        return true;
    }
    uint32_t factor = (uint32_t)item.opacity << 24 | batch->tint;
    bool is_cut = view->cuts_sides && right - left < box.width;
    if (factor != COLOR_WHITE || is_cut || batch->blend == BLEND_MULTIPLY) {
        blit->factor = item.opacity == 0xff ? factor : premultiply(factor);
        blit->paint = PAINT_TINT + batch->blend;
    } else {
        blit->paint = batch->blend == BLEND_ADD ? PAINT_ADD : plain_paint(picture);
    }
    return true;
}
