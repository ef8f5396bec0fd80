#include "render/frame.h"

#include <stdlib.h>

/* Keys order the scene's batches before the overlay's, and within each list those with id 0 last.
 */
#define KEY_OVERLAY (UINT64_C(1) << 63)
#define KEY_NO_ID (KEY_OVERLAY - 1)

static void add_batches(struct frame *frame, const struct draw_list *list, struct rect dest,
                        uint64_t list_key)
{
    struct rect limit = rect_intersect(dest, rect_of_size(frame->output));
    for (size_t i = 0; i < list->batches.count; i++) {
        const struct draw_batch *batch = &list->batches.items[i];
        if (batch->count == 0)
            continue;
        struct rect clip = batch->clip;
        clip.x += dest.x;
        clip.y += dest.y;
        frame->batches.items[frame->batches.count++] = (struct placed_batch){
            .key = list_key | (batch->id ? batch->id : KEY_NO_ID),
            .pictures = batch->pictures,
            .items = list->items.items + batch->first,
            .first = frame->item_count,
            .end = frame->item_count + batch->count,
            .origin = {dest.x, dest.y},
            .clip = box_of_rect(rect_intersect(clip, limit)),
            .tint = batch->tint & 0xffffff,
        };
        frame->item_count += batch->count;
    }
}

bool frame_load(struct frame *frame, const struct draw_list *scene, const struct draw_list *overlay)
{
    if (!array_reserve(&frame->batches, scene->batches.count + overlay->batches.count))
        return false;
    frame->background = scene->background | COLOR_BLACK;
    frame->batches.count = 0;
    frame->item_count = 0;
    add_batches(frame, scene, frame->scene, 0);
    add_batches(frame, overlay, frame->overlay, KEY_OVERLAY);
    return true;
}

void frame_finish(struct frame *frame)
{
    free(frame->batches.items);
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
    uint64_t hash = picture->hash ^ ((uint64_t)batch->tint << 40 | (uint64_t)first.opacity << 32);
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
    const struct draw_item *items = batch->items + (first - batch->first);
    for (uint32_t done = 0; done < count;)
        done += run_footprints(batch, items + done, count - done, footprints + done);
}
