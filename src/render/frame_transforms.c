#include "render/frame_transforms.h"

#include "base/hash.h"

/* A mipmap has up to 1.6 times the pixels that it is drawn with, so this holds about two screens.
 */
#define CACHE_BYTES_PER_OUTPUT_PIXEL 12
#define MIN_CACHE_BYTES (16 << 20)
#define MAX_CACHE_BYTES (128 << 20)

/* Follows the list's capacity, so that the frame allocates only when the list has. */
static size_t mappings_to_reserve(const struct draw_list *list)
{
    size_t count = 0;
    for (size_t i = 0; i < list->batches.count; i++)
        if (batch_needs_mappings(list, &list->batches.items[i]))
            count += list->batches.items[i].count;
    return count > 0 ? max64(count, list->transforms.capacity) : 0;
}

bool frame_reserve_mappings(struct frame *frame, const struct draw_list *scene,
                            const struct draw_list *overlay)
{
    size_t count = mappings_to_reserve(scene) + mappings_to_reserve(overlay);
    int64_t cache_bytes =
        (int64_t)frame->output.width * frame->output.height * CACHE_BYTES_PER_OUTPUT_PIXEL;
    if (count > 0 && (!mipmap_cache_reserve(&frame->mipmaps, clamp64(cache_bytes, MIN_CACHE_BYTES,
                                                                     MAX_CACHE_BYTES)) ||
                      !array_reserve(&frame->mappings, count)))
        return false;
    frame->mappings.count = 0;
    return true;
}

/* The opacity that all of the batch's items have, or 0xff if they differ. */
static uint8_t shared_opacity(const struct draw_item *items, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (items[i].opacity != items[0].opacity)
            return 0xff;
    return items[0].opacity;
}

void frame_add_mappings(struct frame *frame, struct placed_batch *placed,
                        const struct draw_list *list, const struct draw_batch *batch)
{
    struct mapping *mappings = frame->mappings.items + frame->mappings.count;
    frame->mappings.count += batch->count;
    placed->mappings = mappings;
    /* The parts of a picture that is sampled by FILTER_NEAREST never share a pixel. */
    placed->joined = batch->transformed && batch->joined && batch->filter == FILTER_SMOOTH;
    if (placed->joined) {
        placed->sum_opacity = shared_opacity(placed->items, batch->count);
        placed->hash = hash_add(placed->hash, 1 << 8 | placed->sum_opacity);
    }

    struct box clip = placed->clip;
    struct mapping_batch shared = {
        .clip = {clip.left - placed->origin.x, clip.top - placed->origin.y, clip.right - clip.left,
                 clip.bottom - clip.top},
        .filter = batch->filter,
        .joined = placed->joined,
    };
    for (size_t i = 0; i < batch->count; i++) {
        struct draw_item item = placed->items[i];
        struct transform moved;
        const struct transform *transform = &moved;
        if (batch->transformed)
            transform = &list->transforms.items[batch->first_transform + i];
        else
            moved = transform_translation(fine_point_of((struct point){item.x, item.y}));
        mapping_init(&mappings[i], batch->pictures[item.picture], transform, &shared);
        if (item.opacity == 0)
            mappings[i].bounds = (struct box){0};
    }
}

static void find_mipmaps(struct frame *frame)
{
    for (size_t i = 0; i < frame->mappings.count; i++) {
        struct mapping *mapping = &frame->mappings.items[i];
        if (box_is_empty(mapping->bounds) || mipmap_is_full_size(mapping->level) ||
            mapping->picture->video)
            continue;
        mapping->texture = mipmap_cache_get(&frame->mipmaps, mapping->picture, mapping->level);
    }
}

void frame_attach_mipmaps(struct frame *frame)
{
    mipmap_cache_begin_frame(&frame->mipmaps);
    find_mipmaps(frame);
    if (mipmap_cache_make_room(&frame->mipmaps))
        find_mipmaps(frame);
}

static uint64_t hash_axis(uint64_t hash, const struct mapping_axis *axis, struct mipmap_axis level)
{
    hash = hash_add(hash_add(hash_add(hash, axis->start), axis->per_x), axis->per_y);
    return hash_add(hash, (uint32_t)level.factor << 16 | level.phase);
}

static struct footprint footprint_of(const struct placed_batch *batch, uint32_t index)
{
    const struct mapping *mapping = &batch->mappings[index];
    if (box_is_empty(mapping->bounds))
        return (struct footprint){NO_BOX, 0};
    uint64_t hash = hash_add(mapping->picture->hash, batch->hash);
    hash = hash_add(hash, batch->items[index].opacity << 8 | mapping->filter);
    hash = hash_axis(hash_axis(hash, &mapping->u, mapping->level.x), &mapping->v, mapping->level.y);
    return (struct footprint){box_moved(mapping->bounds, batch->origin), hash};
}

void transformed_footprints(const struct placed_batch *batch, uint32_t first, uint32_t count,
                            struct footprint *footprints)
{
    for (uint32_t i = 0; i < count; i++)
        footprints[i] = footprint_of(batch, first - batch->first + i);
}
