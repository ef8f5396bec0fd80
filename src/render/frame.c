#include "render/frame.h"

#include <stdlib.h>

static void add_layers(struct frame *frame, const struct draw_list *list, struct rect place)
{
    struct rect limit = rect_intersect(place, rect_of_size(frame->output));
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        if (batch->count == 0)
            continue;
        struct rect clip = batch->clip;
        clip.x += place.x;
        clip.y += place.y;
        frame->layers.items[frame->layers.count++] = (struct layer){
            .pictures = batch->pictures,
            .items = list->items.items + batch->first,
            .first = frame->item_count,
            .end = frame->item_count + batch->count,
            .origin = {place.x, place.y},
            .clip = box_of_rect(rect_intersect(clip, limit)),
            .tint = batch->tint & 0xffffff,
        };
        frame->item_count += batch->count;
    }
}

bool frame_load(struct frame *frame, const struct draw_list *scene, const struct draw_list *overlay)
{
    if (!array_reserve(&frame->layers, scene->batches.count + overlay->batches.count))
        return false;
    frame->background = scene->background | COLOR_BLACK;
    frame->layers.count = 0;
    frame->item_count = 0;
    add_layers(frame, scene, frame->scene);
    add_layers(frame, overlay, frame->overlay);
    return true;
}

void frame_finish(struct frame *frame)
{
    free(frame->layers.items);
}

static struct footprint cut_footprint(struct rect whole, struct box clip, uint64_t hash)
{
    int left = max_int(whole.x, clip.left), right = min_int(whole.x + whole.width, clip.right);
    int top = max_int(whole.y, clip.top), bottom = min_int(whole.y + whole.height, clip.bottom);
    if (left >= right || top >= bottom)
        return (struct footprint){NO_BOX, 0};
    /* The box says where the clipped picture is, and this says which part of it is left. */
    uint64_t part = (left - whole.x) << 16 | (top - whole.y);
    return (struct footprint){{left, top, right, bottom}, hash ^ part};
}

/* Of the items from the first that differ only in their place. Returns how many those are. */
static uint32_t like_footprints(const struct layer *layer, const struct draw_item *items,
                                uint32_t most, struct footprint *restrict footprints)
{
    const struct draw_item like = items[0];
    const struct picture *picture = layer->pictures[like.picture];
    uint64_t hash = picture->hash ^ ((uint64_t)layer->tint << 40 | (uint64_t)like.opacity << 32);
    struct box clip = layer->clip;
    struct rect whole = picture->box;
    whole.x += layer->origin.x;
    whole.y += layer->origin.y;
    if (like.opacity == 0)
        whole.width = 0;

    /* An item that the clip does not cut is the box in the clip's corner, moved by one addition. */
    unsigned room_x = whole.width ? max_int(clip.right - clip.left - whole.width + 1, 0) : 0;
    unsigned room_y = max_int(clip.bottom - clip.top - whole.height + 1, 0);
    uint64_t corner = box_bits(
        (struct box){clip.left, clip.top, clip.left + whole.width, clip.top + whole.height});
    uint64_t across = box_bits((struct box){1, 0, 1, 0}), down = box_bits((struct box){0, 1, 0, 1});

    uint32_t i = 0;
    do {
        struct rect at = {whole.x + items[i].x, whole.y + items[i].y, whole.width, whole.height};
        unsigned x = at.x - clip.left, y = at.y - clip.top;
        if (__builtin_expect(x < room_x && y < room_y, true)) {
            uint64_t bits = corner + x * across + y * down;
            memcpy(&footprints[i].box, &bits, sizeof bits);
            footprints[i].hash = hash;
        } else {
            footprints[i] = cut_footprint(at, clip, hash);
        }
    } while (++i < most && items[i].picture == like.picture && items[i].opacity == like.opacity);
    return i;
}

void layer_footprints(const struct layer *layer, uint32_t first, uint32_t count,
                      struct footprint *footprints)
{
    const struct draw_item *items = layer->items + (first - layer->first);
    for (uint32_t done = 0; done < count;)
        done += like_footprints(layer, items + done, count - done, footprints + done);
}
