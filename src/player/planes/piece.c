#include "player/planes/piece.h"

#include "base/hash.h"
#include "player/planes/item_bounds.h"
#include "player/planes/video_piece.h"

/*
 * The largest pictures, as a percentage of the screen's pixels. A picture is painted between two
 * frames, and one that has alpha takes about three times as long.
 */
#define MAX_OPAQUE_PERCENT 130
#define MAX_BLENDED_PERCENT 50

/* One batch of a piece, as it is drawn in the piece's picture. */
struct part {
    const struct draw_batch *batch;
    size_t first_item, end_item;
    struct rect clip;
};

static struct part part_of(const struct piece *piece, const struct draw_list *list, size_t index)
{
    const struct draw_batch *batch = &list->batches.items[piece->first_batch + index];
    if (piece->kind != PIECE_STILL)
        return (struct part){batch, piece->first_item, piece->first_item + piece->item_count,
                             rect_of_size(rect_size(piece->area))};
    struct rect clip = rect_intersect(batch->clip, piece->area);
    return (struct part){batch, 0, batch->count, rect_moved(clip, -piece->area.x, -piece->area.y)};
}

/* An item as it is drawn in the piece's picture. */
struct placed_item {
    uint32_t picture;
    uint8_t opacity;
    struct transform transform;
};

/* False if the item is outside the picture. */
static bool place_item(const struct piece *piece, const struct draw_list *list,
                       const struct draw_batch *batch, size_t index, struct placed_item *placed)
{
    const struct draw_item item = list->items.items[batch->first + index];
    *placed = (struct placed_item){item.picture, piece->state.transparency ? 255 : item.opacity,
                                   TRANSFORM_IDENTITY};
    if (piece->kind != PIECE_STRETCHED) {
        if (!rect_overlaps(item_bounds(list, batch, index), piece->area))
            return false;
        placed->transform =
            batch->transformed
                ? list->transforms.items[batch->first_transform + index]
                : transform_translation(fine_point_of((struct point){item.x, item.y}));
    }
    struct fine_point corner = fine_point_of((struct point){piece->area.x, piece->area.y});
    placed->transform.origin.x -= corner.x;
    placed->transform.origin.y -= corner.y;
    return true;
}

static uint64_t hash_piece(const struct piece *piece, const struct draw_list *list)
{
    uint64_t hash = hash_add(hash_rect(rect_of_size(rect_size(piece->area))), piece->format);
    for (size_t b = 0; b < piece->batch_count; b++) {
        const struct part part = part_of(piece, list, b);
        hash = hash_add(hash_add(hash, hash_rect(part.clip)), part.batch->tint);
        for (size_t i = part.first_item; i < part.end_item; i++) {
            struct placed_item item;
            if (!place_item(piece, list, part.batch, i, &item))
                continue;
            hash = hash_add(hash_add(hash, part.batch->pictures[item.picture]->hash), item.opacity);
            hash = hash_bytes(hash, &item.transform, sizeof item.transform);
        }
    }
    return hash;
}

static bool add_part(const struct piece *piece, const struct draw_list *list, struct part part,
                     struct draw_list *picture)
{
    struct draw_batch batch = *part.batch;
    batch.clip = part.clip;
    batch.still = batch.transformed = false;
    size_t count = 0, max_count = part.end_item - part.first_item;
    struct draw_item *items = draw_list_begin_batch(picture, batch, max_count);
    struct transform *transforms = NULL;
    if (!items ||
        (part.batch->transformed && piece->kind != PIECE_STRETCHED &&
         !(transforms = draw_list_add_transforms(picture, picture->batches.count - 1, max_count))))
        return false;
    for (size_t i = part.first_item; i < part.end_item; i++) {
        struct placed_item item;
        if (!place_item(piece, list, part.batch, i, &item))
            continue;
        if (transforms)
            transforms[count] = item.transform;
        items[count++] =
            (struct draw_item){fine_round(item.transform.origin.x),
                               fine_round(item.transform.origin.y), item.picture, item.opacity};
    }
    draw_list_end_batch(picture, count);
    return true;
}

bool piece_to_list(const struct piece *piece, const struct draw_list *list,
                   struct draw_list *picture)
{
    draw_list_clear(picture);
    for (size_t b = 0; b < piece->batch_count; b++)
        if (!add_part(piece, list, part_of(piece, list, b), picture))
            return false;
    return true;
}

enum plane_obstacle batch_obstacle(const struct draw_list *list, const struct draw_batch *batch)
{
    if (batch->count > MAX_BOUNDED_ITEMS)
        return OBSTACLE_TOO_MANY_ITEMS;
    if (batch->blend != BLEND_NORMAL)
        return OBSTACLE_BLEND;
    if (batch->mask)
        return OBSTACLE_MASK;
    for (size_t i = 0; i < batch->count; i++)
        if (item_kind(list, batch, i) == ITEM_SAMPLED)
            return OBSTACLE_SAMPLED;
    return OBSTACLE_NONE;
}

/* Sets the format and the hash. False if the picture is too large. */
static bool complete(const struct plane_screen *screen, const struct draw_list *list,
                     bool is_opaque, int max_blended_percent, struct piece *piece)
{
    enum plane_format opaque_format = (enum plane_format)screen->format;
    piece->format = is_opaque && screen->formats[opaque_format] ? opaque_format : PLANE_ARGB8888;
    const struct size size = rect_size(piece->area);
    int percent = piece->format == PLANE_ARGB8888 ? max_blended_percent : MAX_OPAQUE_PERCENT;
    if (size.width > screen->max_size.width || size.height > screen->max_size.height ||
        size_area(size) * 100 > size_area(screen->size) * percent)
        return false;
    piece->hash = hash_piece(piece, list);
    return true;
}

/* Shows the part of the area that is `source` at `destination`. */
static void set_state(const struct plane_screen *screen, struct rect source,
                      struct rect destination, struct piece *piece)
{
    source = rect_moved(source, -piece->area.x, -piece->area.y);
    piece->state = plane_screen_state(screen, rect_size(piece->area), source, destination);
}

static bool all_are_copied(const struct draw_list *list, const struct draw_batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        if (item_kind(list, batch, i) != ITEM_COPIED)
            return false;
    return true;
}

static bool place_still(const struct plane_screen *screen, const struct draw_list *list,
                        size_t first_batch, size_t batch_count, int max_percent,
                        struct piece *piece)
{
    struct rect bounds = {0};
    for (size_t b = first_batch; b < first_batch + batch_count; b++) {
        if (!all_are_copied(list, &list->batches.items[b]))
            return false;
        bounds = rect_union(bounds, batch_bounds(list, &list->batches.items[b]));
    }
    struct rect place = plane_screen_place(screen, bounds);
    struct rect destination = rect_intersect(place, screen->shown);
    *piece =
        (struct piece){.kind = PIECE_STILL,
                       .first_batch = first_batch,
                       .batch_count = batch_count,
                       .area = rect_intersect(rect_stretched(destination, place, bounds), bounds)};
    if (rect_is_empty(piece->area))
        return false;
    set_state(screen, piece->area, destination, piece);
    return complete(screen, list, false, max_percent, piece);
}

bool piece_of_still_batches(const struct plane_screen *screen, const struct draw_list *list,
                            size_t first_batch, size_t batch_count, struct piece *piece)
{
    return place_still(screen, list, first_batch, batch_count, MAX_BLENDED_PERCENT, piece);
}

/*
 * Chooses the part of `whole` that the picture holds. If `whole` is larger than what its clip can
 * show, that is a window with some room to scroll. Windows start at fixed steps along `whole`, and
 * overlap so that one of them always holds all of `source`.
 *
 *   whole     |-------------------------------|
 *   windows   |-----------|
 *                 |-----------|
 *   source           |-------|
 */
static struct rect choose_area(const struct plane_screen *screen, struct rect whole,
                               struct rect source, struct size clip)
{
    bool scrolls_both_ways = whole.width > clip.width && whole.height > clip.height;
    /* A window of most of the screen gets less room, so that the cache holds two and a ticker. */
    bool is_large = min64(whole.width, clip.width) * min64(whole.height, clip.height) * 2 >
                    size_area(screen->size);
    int steps = scrolls_both_ways ? (is_large ? 8 : 5) : (is_large ? 4 : 2);
    int from[2], length[2];
    for (int axis = 0; axis < 2; axis++) {
        int shown = max64(size_along(clip, axis), rect_along(source, axis));
        int step = min64(shown / steps, size_along(screen->max_size, axis) - shown);
        from[axis] = rect_from(whole, axis);
        length[axis] = rect_along(whole, axis);
        if (step > 0 && length[axis] > shown + step) {
            /* Of two windows that hold it take the first, as the other may be at the very end. */
            from[axis] += max64(rect_from(source, axis) - from[axis] - 1, 0) / step * step;
            length[axis] = shown + step;
        }
    }
    return rect_intersect((struct rect){from[0], from[1], length[0], length[1]}, whole);
}

/*
 * The transparency with which the plane can fade the piece, so that a fade needs no new pictures.
 * It is 0 unless the items have one opacity, and follow one another without overlap.
 */
static uint8_t shared_transparency(const struct piece *piece, const struct draw_list *list)
{
    const struct draw_batch *batch = &list->batches.items[piece->first_batch];
    const struct draw_item *items = list->items.items + batch->first;
    uint8_t opacity = items[piece->first_item].opacity;
    struct rect before = {0};
    for (size_t i = piece->first_item; i < piece->first_item + piece->item_count; i++) {
        struct rect bounds = item_bounds(list, batch, i);
        if (items[i].opacity != opacity || rect_overlaps(bounds, before))
            return 0;
        before = rect_union(before, bounds);
    }
    return 255 - opacity;
}

/* Whether opaque items fill the picture side by side, as do the two ends of a panorama. */
static bool is_opaque(const struct piece *piece, const struct draw_list *list)
{
    const struct draw_batch *batch = &list->batches.items[piece->first_batch];
    struct rect filled = {0};
    int64_t pixels = 0;
    for (size_t i = piece->first_item; i < piece->first_item + piece->item_count; i++) {
        const struct picture *picture = item_picture(list, batch, i);
        const struct rect bounds = item_bounds(list, batch, i);
        if (picture->has_clear || picture->has_translucent || rect_overlaps(bounds, filled) ||
            (!piece->state.transparency && list->items.items[batch->first + i].opacity != 255))
            return false;
        filled = rect_union(filled, bounds);
        pixels += size_area(rect_size(bounds));
    }
    return pixels == size_area(rect_size(filled));
}

/* Completes a piece of which the items are set. If it is out of view, its area stays empty. */
static enum plane_obstacle place_moving(const struct plane_screen *screen,
                                        const struct draw_list *list, struct piece *piece)
{
    const struct draw_batch *batch = &list->batches.items[piece->first_batch];
    struct rect whole = {0};
    for (size_t i = piece->first_item; i < piece->first_item + piece->item_count; i++)
        whole = rect_union(whole, item_bounds(list, batch, i));
    const struct rect place = plane_screen_place(screen, whole);
    const struct rect clip = plane_screen_clip(screen, batch->clip);
    const struct rect destination = rect_intersect(place, clip);
    if (piece->kind == PIECE_STRETCHED) {
        /* A plane crops at whole pixels, which would make a slow zoom shake. */
        if (!screen->may_scale || place.width > clip.width || place.height > clip.height)
            return OBSTACLE_SCALED;
        whole = item_picture(list, batch, piece->first_item)->box;
    }
    if (rect_is_empty(destination))
        return OBSTACLE_NONE;
    const struct rect source = rect_intersect(rect_stretched(destination, place, whole), whole);
    if (rect_is_empty(source))
        return OBSTACLE_NONE;
    piece->area = choose_area(screen, whole, source, rect_size(rect_stretched(clip, place, whole)));
    set_state(screen, source, destination, piece);
    if (screen->has_alpha)
        piece->state.transparency = shared_transparency(piece, list);
    return complete(screen, list, is_opaque(piece, list), MAX_BLENDED_PERCENT, piece)
               ? OBSTACLE_NONE
               : OBSTACLE_TOO_LARGE;
}

enum plane_obstacle pieces_of_moving_batch(const struct plane_screen *screen,
                                           const struct draw_list *list, size_t index,
                                           struct piece *pieces, int *count)
{
    const struct draw_batch *batch = &list->batches.items[index];
    const size_t items_each = batch->joined ? batch->count : 1;
    *count = 0;
    if (!batch->joined && batch->count > (size_t)screen->overlay_count)
        return OBSTACLE_TOO_MANY_ITEMS;
    if (items_each > 1 && !all_are_copied(list, batch))
        return OBSTACLE_SCALED;
    if (items_each > 1 && draw_batch_has_video(list, batch))
        return OBSTACLE_VIDEO;
    for (size_t i = 0; i < batch->count; i += items_each) {
        struct piece *piece = &pieces[*count];
        *piece = (struct piece){
            .kind = item_kind(list, batch, i) == ITEM_COPIED ? PIECE_MOVING : PIECE_STRETCHED,
            .first_batch = index,
            .batch_count = 1,
            .first_item = i,
            .item_count = items_each,
        };
        enum plane_obstacle obstacle = item_picture(list, batch, i)->video
                                           ? video_piece_place(screen, list, piece)
                                           : place_moving(screen, list, piece);
        if (obstacle)
            return obstacle;
        *count += !rect_is_empty(piece->area);
    }
    return OBSTACLE_NONE;
}

bool piece_of_batch_over_video(const struct plane_screen *screen, const struct draw_list *list,
                               size_t index, struct piece *piece)
{
    const struct draw_batch *batch = &list->batches.items[index];
    if (all_are_copied(list, batch))
        return place_still(screen, list, index, 1, 100, piece);
    int count;
    return batch->count == 1 && !pieces_of_moving_batch(screen, list, index, piece, &count) &&
           count == 1;
}
