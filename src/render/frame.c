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

void layer_footprints(const struct layer *layer, uint32_t first, uint32_t count,
                      struct footprint *restrict footprints)
{
    const struct draw_item *items = layer->items + (first - layer->first);
    struct box clip = layer->clip;
    uint64_t tint = (uint64_t)layer->tint << 40;
    for (uint32_t i = 0; i < count; i++) {
        const struct picture *picture = layer->pictures[items[i].picture];
        int x = layer->origin.x + items[i].x + picture->box.x;
        int y = layer->origin.y + items[i].y + picture->box.y;
        int left = max_int(x, clip.left), right = min_int(x + picture->box.width, clip.right);
        int top = max_int(y, clip.top), bottom = min_int(y + picture->box.height, clip.bottom);
        if (left >= right || top >= bottom || items[i].opacity == 0) {
            footprints[i] = (struct footprint){NO_BOX, 0};
            continue;
        }
        /* The box says where the clipped picture is, and this says which part of it is left. */
        uint64_t look = tint | (uint64_t)items[i].opacity << 32 | (left - x) << 16 | (top - y);
        footprints[i].box = (struct box){left, top, right, bottom};
        footprints[i].hash = picture->hash ^ look;
    }
}
