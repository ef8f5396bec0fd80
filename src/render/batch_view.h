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
    struct batch_view view = {
        .batch = batch,
        .first = batch->first,
        .count = batch->end - batch->first,
        .origin = {batch->origin.x - rect.x, batch->origin.y - rect.y},
        .left = max_int(batch->clip.left - rect.x, canvas->left),
        .top = max_int(batch->clip.top - rect.y, canvas->top),
        .right = min_int(batch->clip.right - rect.x, canvas->right),
        .bottom = min_int(batch->clip.bottom - rect.y, canvas->bottom),
    };
    view.cuts_sides = view.right - view.left < canvas->right - canvas->left;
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

/* Makes a blit that paints the picture as it is. False if the item misses the canvas's box. */
static inline __attribute__((always_inline)) bool
place_blit(const struct batch_view *view, const struct draw_item *item, struct blit *blit)
{
    const struct picture *picture = view->batch->pictures[item->picture];
    struct rect box = picture->box;
    int x = view->origin.x + item->x + box.x, y = view->origin.y + item->y + box.y;
    *blit = (struct blit){picture,
                          max_int(x, view->left),
                          max_int(y, view->top),
                          min_int(x + box.width, view->right),
                          min_int(y + box.height, view->bottom),
                          -x,
                          -y,
                          COLOR_WHITE,
                          (enum paint_mode)picture->kind};
    return blit->left < blit->right && blit->top < blit->bottom;
}

/* Changes the mode of a blit that is tinted, faded, cut at a side or not BLEND_NORMAL. */
static inline void style_blit(const struct batch_view *view, uint8_t opacity, struct blit *blit)
{
    const struct placed_batch *batch = view->batch;
    uint32_t factor = (uint32_t)opacity << 24 | batch->tint;
    bool is_cut = view->cuts_sides && blit->right - blit->left < blit->picture->box.width;
    if (factor != COLOR_WHITE || is_cut || batch->blend == BLEND_MULTIPLY) {
        blit->factor = opacity == 0xff ? factor : premultiply(factor);
        blit->paint = PAINT_TINT + batch->blend;
    } else if (batch->blend == BLEND_ADD) {
        blit->paint = PAINT_ADD;
    }
}

/* Fills in a blit for an item of the view's batch. False if the item misses the canvas's box. */
static inline __attribute__((always_inline)) bool make_blit(const struct batch_view *view,
                                                            uint32_t number, struct blit *blit)
{
    const struct draw_item *item = &view->batch->items[number - view->first];
    if (!place_blit(view, item, blit))
        return false;
    if (__builtin_expect(!view->is_plain || item->opacity != 0xff, false))
        style_blit(view, item->opacity, blit);
    return true;
}

/* Finds a page's items, and starts to fetch those that are in the view's batch. */
static inline size_t find_ahead(const struct canvas *canvas, const struct batch_view *view,
                                uint32_t page, uint16_t found[PAGE_ITEMS])
{
    size_t count =
        bins_find(canvas->bins, (struct point){canvas->rect.x, canvas->rect.y}, page, found);
    for (size_t i = 0; i < count; i++)
        if (view_holds(view, page * PAGE_ITEMS + found[i]))
            __builtin_prefetch(&view->batch->items[page * PAGE_ITEMS + found[i] - view->first]);
    return count;
}
