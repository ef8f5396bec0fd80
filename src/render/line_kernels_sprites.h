/* The kernels that place and paint sprites, written once for every tier. See line.h. */
#pragma once

#include "render/line_kernels_paint.h"

/* A picture, and where its box starts in a tile. */
struct sprite_place {
    const struct picture *picture;
    int x, y;
};

/* Returns false for an item at which a sprite_kernel stops. */
static LINE_INLINE bool place_sprite(const struct sprite_view *view, uint32_t number,
                                     enum picture_kind kind, struct sprite_place *place)
{
    uint32_t index = number - view->first;
    if (index >= view->count)
        return false;
    const struct draw_item *item = &view->items[index];
    const struct picture *picture = view->pictures[item->picture];
    if (item->opacity != 0xff || picture->kind != kind)
        return false;
    *place = (struct sprite_place){picture, view->origin.x + item->x + picture->box.x,
                                   view->origin.y + item->y + picture->box.y};
    return true;
}

/* A band has no bit for a row below the picture, so the picture's bottom needs no clipping. */
static LINE_INLINE void paint_sprite(struct tile_pixels *restrict tile, struct sprite_place place,
                                     const struct sprite_view *view, enum paint_mode paint)
{
    const struct picture *picture = place.picture;
    int left = max_int(-place.x, 0) & -LINE_WIDTH, top = max_int(-place.y, 0);
    int right = min_int(place.x + picture->box.width, TILE_WIDTH);
    struct point at = {place.x + left, place.y + top};
    struct strips strips = strips_from(tile, at, picture, left, top);
    strips.inside = view->rows >> at.y;
    strips.right = right;
    paint_strips(strips, NULL, paint);
}

static LINE_INLINE const uint16_t *paint_sprites(struct tile_pixels *restrict tile,
                                                 const struct sprite_view *view,
                                                 const uint16_t *next, const uint16_t *end,
                                                 enum paint_mode paint)
{
    struct sprite_place place;
    do {
        if (!place_sprite(view, *next, (enum picture_kind)paint, &place))
            break;
        paint_sprite(tile, place, view, paint);
    } while (++next < end);
    return next;
}

static LINE_KERNEL const uint16_t *key_sprites(struct tile_pixels *restrict tile,
                                               const struct sprite_view *view, const uint16_t *next,
                                               const uint16_t *end)
{
    return paint_sprites(tile, view, next, end, PAINT_KEY);
}

static LINE_KERNEL const uint16_t *blend_sprites(struct tile_pixels *restrict tile,
                                                 const struct sprite_view *view,
                                                 const uint16_t *next, const uint16_t *end)
{
    return paint_sprites(tile, view, next, end, PAINT_BLEND);
}
