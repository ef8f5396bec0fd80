#include "render/frame.h"

#include <stdlib.h>

#include "base/hash.h"
#include "render/frame_transforms.h"

/* Keys order the scene's batches before the overlay's, and within each list those with id 0 last.
 */
#define KEY_OVERLAY (UINT64_C(1) << 63)
#define KEY_NO_ID (KEY_OVERLAY - 1)

/* The tiles under a blended item are composed again, so it cancels this much of a crowd's gain. */
#define CROWD_PENALTY_TILES 16

uint64_t hash_transform(uint64_t hash, const struct transform *transform)
{
    const int64_t values[] = {transform->xx, transform->xy,       transform->yx,
                              transform->yy, transform->origin.x, transform->origin.y};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        hash = hash_add(hash, values[i]);
    return hash;
}

uint64_t hash_mask(const struct draw_list *list, uint32_t number)
{
    const struct draw_mask *mask = &list->masks.items[number - 1];
    uint64_t hash = hash_add(mix_bits(mask->id ? mask->id : number), mask->opacity);
    if (!mask->has_shape)
        return hash;
    hash = hash_transform(hash_add(hash, mask->filter), &mask->transform);
    return hash_add(hash, hash_rect(mask->rect));
}

/* `limit` is the visible part of the mask's list, which is at `origin`. */
static struct placed_mask place_mask(const struct draw_mask *mask, uint64_t hash,
                                     const struct placed_mask *parent, struct point origin,
                                     struct rect limit)
{
    struct placed_mask placed = {
        .parent = parent,
        .depth = parent ? parent->depth + 1 : 1,
        .opacity = mask->opacity,
        .bounds = parent ? parent->bounds : limit,
        .hash = hash_add(mix_bits(parent ? parent->hash : 0), hash),
    };
    if (mask->opacity == 0 || placed.depth > MAX_MASK_DEPTH) {
        placed.bounds = (struct rect){0};
    } else if (mask->has_shape) {
        placed.shape = mask_shape_of(mask, origin, placed.bounds);
        placed.bounds = placed.shape.bounds;
        placed.has_edges = !placed.shape.fills_bounds;
    }
    return placed;
}

/* Appends the list's masks to the frame's, and returns the first. */
static const struct placed_mask *add_masks(struct frame *frame, const struct draw_list *list,
                                           struct point origin, struct rect limit)
{
    if (list->masks.count == 0)
        return NULL;
    struct placed_mask *placed = frame->masks.items + frame->masks.count;
    frame->masks.count += list->masks.count;
    for (size_t i = 0; i < list->masks.count; i++) {
        const struct draw_mask *mask = &list->masks.items[i];
        placed[i] = place_mask(mask, hash_mask(list, i + 1),
                               mask->parent ? &placed[mask->parent - 1] : NULL, origin, limit);
        frame->mask_depth = max_int(frame->mask_depth, min_int(placed[i].depth, MAX_MASK_DEPTH));
    }
    return placed;
}

/*
 * What each item of the batch adds to the frame's `crowd_pixels`, judging by the first item.
 * A large picture counts as one tile.
 */
static int crowd_pixels_of_item(const struct placed_batch *batch)
{
    const int tile = TILE_WIDTH * TILE_HEIGHT;
    const struct picture *picture = batch->pictures[batch->items->picture];
    if (picture->kind == PICTURE_TRANSLUCENT || batch->items->opacity != 0xff ||
        !batch_keeps_colors(batch) || batch->mappings)
        return -CROWD_PENALTY_TILES * tile;
    return picture->kind == PICTURE_KEYED ? min_int(picture->box.width * picture->box.height, tile)
                                          : 0;
}

static void add_batches(struct frame *frame, const struct draw_list *list, struct point origin,
                        struct rect limit, uint64_t list_key)
{
    const struct placed_mask *masks = add_masks(frame, list, origin, limit);
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        if (batch->count == 0)
            continue;
        const struct placed_mask *mask = batch->mask ? &masks[batch->mask - 1] : NULL;
        struct rect clip = rect_moved(batch->clip, origin.x, origin.y);
        struct placed_batch *placed = &frame->batches.items[frame->batches.count++];
        *placed = (struct placed_batch){
            .key = list_key | (batch->id ? batch->id : KEY_NO_ID),
            .pictures = batch->pictures,
            .items = list->items.items + batch->first,
            .first = frame->item_count,
            .end = frame->item_count + batch->count,
            .origin = origin,
            .clip = box_of_rect(rect_intersect(clip, mask ? mask->bounds : limit)),
            .tint = batch->tint & 0xffffff,
            .blend = batch->blend,
            .mask = mask,
            .hash = (uint64_t)batch->tint << 40 ^ hash_add(mask ? mask->hash : 0, batch->blend),
        };
        if (batch_needs_mappings(list, batch))
            frame_add_mappings(frame, placed, list, batch);
        frame->plain &= !mask && batch->blend == BLEND_NORMAL && !placed->mappings;
        frame->item_count += batch->count;
        frame->crowd_pixels += (int64_t)batch->count * crowd_pixels_of_item(placed);
    }
}

bool frame_load(struct frame *frame, const struct draw_list *scene, const struct draw_list *overlay)
{
    if (!array_reserve(&frame->batches, scene->batches.count + overlay->batches.count) ||
        !array_reserve(&frame->masks, scene->masks.count + overlay->masks.count) ||
        !frame_reserve_mappings(frame, scene, overlay))
        return false;
    frame->background = scene->background | COLOR_BLACK;
    frame->batches.count = 0;
    frame->masks.count = 0;
    frame->item_count = 0;
    frame->crowd_pixels = 0;
    frame->mask_depth = 0;
    frame->plain = true;
    add_batches(frame, scene, frame->origin, frame->scene, 0);
    add_batches(frame, overlay, (struct point){frame->overlay.x, frame->overlay.y}, frame->overlay,
                KEY_OVERLAY);
    frame_attach_mipmaps(frame);
    return true;
}

void frame_finish(struct frame *frame)
{
    free(frame->batches.items);
    free(frame->masks.items);
    free(frame->mappings.items);
    mipmap_cache_finish(&frame->mipmaps);
}

static struct footprint clipped_footprint(struct rect whole, struct box clip, uint64_t hash)
{
    int left = max_int(whole.x, clip.left), right = min_int(whole.x + whole.width, clip.right);
    int top = max_int(whole.y, clip.top), bottom = min_int(whole.y + whole.height, clip.bottom);
    if (left >= right || top >= bottom)
        return (struct footprint){NO_BOX, 0};
    /* Two crops of one picture can have the same box, so hash the crop's offset too. */
    uint64_t part = (left - whole.x) << 16 | (top - whole.y);
    return (struct footprint){{left, top, right, bottom}, hash ^ part};
}

/* The picture and the opacity of an item, as one word. */
static uint32_t look_of(const struct draw_item *item)
{
    uint32_t look;
    memcpy(&look, (const char *)item + sizeof *item - sizeof look, sizeof look);
    return look;
}

/* Half of a box as one word. Neither edge is negative. */
static uint32_t edge_pair(uint32_t x, uint32_t y)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? x + (y << 16) : y + (x << 16);
}

static void plain_footprints(const struct placed_batch *batch, const struct draw_item *item,
                             uint32_t count, struct footprint *restrict footprint)
{
    const struct box clip = batch->clip;
    for (const struct draw_item *stop = item + count; item < stop;) {
        const uint32_t look = look_of(item);
        const struct picture *picture = batch->pictures[item->picture];
        const uint64_t hash = picture->hash ^ batch->hash ^ (uint64_t)item->opacity << 32;
        const struct rect box = rect_moved(picture->box, batch->origin.x, batch->origin.y);
        if (item->opacity == 0 || rect_is_empty(box)) {
            *footprint++ = (struct footprint){NO_BOX, 0};
            item++;
            continue;
        }
        const uint32_t size = edge_pair(box.width, box.height);
        const int last_x = clip.right - box.width, last_y = clip.bottom - box.height;
        do {
            int x = box.x + item->x, y = box.y + item->y;
            if (__builtin_expect(x >= clip.left && x <= last_x && y >= clip.top && y <= last_y,
                                 true)) {
                uint32_t start = edge_pair(x, y), end = start + size;
                memcpy(&footprint->box, &start, sizeof start);
                memcpy((char *)&footprint->box + sizeof start, &end, sizeof end);
                footprint->hash = hash;
            } else {
                *footprint =
                    clipped_footprint((struct rect){x, y, box.width, box.height}, clip, hash);
            }
            footprint++;
        } while (++item < stop && look_of(item) == look);
    }
}

void batch_footprints(const struct placed_batch *batch, uint32_t first, uint32_t count,
                      struct footprint *footprints)
{
    if (batch->mappings)
        transformed_footprints(batch, first, count, footprints);
    else
        plain_footprints(batch, batch->items + (first - batch->first), count, footprints);
}
