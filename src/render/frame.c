#include "render/frame.h"

#include <stdlib.h>

#include "base/hash.h"
#include "render/frame_transforms.h"

/* Keys order the scene's batches before the overlay's, and within each list those with id 0 last.
 */
#define KEY_OVERLAY (UINT64_C(1) << 63)
#define KEY_NO_ID (KEY_OVERLAY - 1)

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

static void add_batches(struct frame *frame, const struct draw_list *list, struct rect dest,
                        uint64_t list_key)
{
    struct rect limit = rect_intersect(dest, rect_of_size(frame->output));
    const struct placed_mask *masks = add_masks(frame, list, (struct point){dest.x, dest.y}, limit);
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        if (batch->count == 0)
            continue;
        const struct placed_mask *mask = batch->mask ? &masks[batch->mask - 1] : NULL;
        struct rect clip = batch->clip;
        clip.x += dest.x;
        clip.y += dest.y;
        struct placed_batch *placed = &frame->batches.items[frame->batches.count++];
        *placed = (struct placed_batch){
            .key = list_key | (batch->id ? batch->id : KEY_NO_ID),
            .pictures = batch->pictures,
            .items = list->items.items + batch->first,
            .first = frame->item_count,
            .end = frame->item_count + batch->count,
            .origin = {dest.x, dest.y},
            .clip = box_of_rect(rect_intersect(clip, mask ? mask->bounds : limit)),
            .tint = batch->tint & 0xffffff,
            .blend = batch->blend,
            .mask = mask,
            .hash = (uint64_t)batch->tint << 40 ^ hash_add(mask ? mask->hash : 0, batch->blend),
        };
        if (batch->transformed)
            frame_add_mappings(frame, placed, list, batch);
        frame->plain &= !mask && batch->blend == BLEND_NORMAL && !batch->transformed;
        frame->item_count += batch->count;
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
    frame->mask_depth = 0;
    frame->plain = true;
    add_batches(frame, scene, frame->scene, 0);
    add_batches(frame, overlay, frame->overlay, KEY_OVERLAY);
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

/*
 * Writes the footprints of the leading items that have the same picture and opacity, at most
 * `max_count`. Returns their number.
 */
static uint32_t run_footprints(const struct placed_batch *batch, const struct draw_item *items,
                               uint32_t max_count, struct footprint *restrict footprints)
{
    const struct draw_item first = items[0];
    const struct picture *picture = batch->pictures[first.picture];
    uint64_t hash = picture->hash ^ batch->hash ^ (uint64_t)first.opacity << 32;
    struct box clip = batch->clip;
    struct rect whole = picture->box;
    whole.x += batch->origin.x;
    whole.y += batch->origin.y;
    if (first.opacity == 0)
        whole.width = 0;

    /*
     * For an item that is not clipped, the box is `corner` plus an offset, added as one 64-bit
     * word.
     */
    unsigned range_x = whole.width ? max_int(clip.right - clip.left - whole.width + 1, 0) : 0;
    unsigned range_y = max_int(clip.bottom - clip.top - whole.height + 1, 0);
    uint64_t corner = box_bits(
        (struct box){clip.left, clip.top, clip.left + whole.width, clip.top + whole.height});
    uint64_t step_x = box_bits((struct box){1, 0, 1, 0}),
             step_y = box_bits((struct box){0, 1, 0, 1});

    uint32_t i = 0;
    do {
        struct rect at = {whole.x + items[i].x, whole.y + items[i].y, whole.width, whole.height};
        unsigned x = at.x - clip.left, y = at.y - clip.top;
        if (__builtin_expect(x < range_x && y < range_y, true)) {
            uint64_t bits = corner + x * step_x + y * step_y;
            memcpy(&footprints[i].box, &bits, sizeof bits);
            footprints[i].hash = hash;
        } else {
            footprints[i] = clipped_footprint(at, clip, hash);
        }
    } while (++i < max_count && items[i].picture == first.picture &&
             items[i].opacity == first.opacity);
    return i;
}

void batch_footprints(const struct placed_batch *batch, uint32_t first, uint32_t count,
                      struct footprint *footprints)
{
    if (batch->mappings) {
        transformed_footprints(batch, first, count, footprints);
        return;
    }
    const struct draw_item *items = batch->items + (first - batch->first);
    for (uint32_t done = 0; done < count;)
        done += run_footprints(batch, items + done, count - done, footprints + done);
}
