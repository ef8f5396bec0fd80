#include "player/planes/item_bounds.h"

/* A sampled item's soft edge ends within a pixel of its picture, and then this many of the list. */
#define SOFT_EDGE_PIXELS 2

/* Far outside every scene, and small enough to add and subtract. */
#define MAX_COORDINATE (1 << 26)

static const struct transform *transform_of(const struct draw_list *list,
                                            const struct draw_batch *batch, size_t item)
{
    return &list->transforms.items[batch->first_transform + item];
}

enum item_kind item_kind(const struct draw_list *list, const struct draw_batch *batch, size_t item)
{
    if (!batch->transformed)
        return ITEM_COPIED;
    const struct transform *transform = transform_of(list, batch, item);
    bool is_on_whole_pixel = (transform->origin.x | transform->origin.y) % FIXED_ONE == 0;
    if (transform_can_copy(transform, FILTER_SMOOTH))
        return is_on_whole_pixel ? ITEM_COPIED : ITEM_SAMPLED;
    bool is_upright =
        transform->xx > 0 && transform->yy > 0 && transform->xy == 0 && transform->yx == 0;
    return is_upright && batch->filter == FILTER_SMOOTH ? ITEM_STRETCHED : ITEM_SAMPLED;
}

const struct picture *item_picture(const struct draw_list *list, const struct draw_batch *batch,
                                   size_t item)
{
    return batch->pictures[list->items.items[batch->first + item].picture];
}

static struct rect grown(struct rect rect, int margin)
{
    return (struct rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
                         rect.height + 2 * margin};
}

static struct rect transformed_bounds(const struct transform *transform, struct rect rect)
{
    struct point low = {MAX_COORDINATE, MAX_COORDINATE}, high = {-MAX_COORDINATE, -MAX_COORDINATE};
    for (int i = 0; i < 4; i++) {
        struct point corner = {rect.x + i % 2 * rect.width, rect.y + i / 2 * rect.height};
        struct fine_point at = transform_point(transform, fine_point_of(corner));
        int x = clamp64(fine_round(at.x), -MAX_COORDINATE, MAX_COORDINATE);
        int y = clamp64(fine_round(at.y), -MAX_COORDINATE, MAX_COORDINATE);
        low = (struct point){min64(low.x, x), min64(low.y, y)};
        high = (struct point){max64(high.x, x), max64(high.y, y)};
    }
    return (struct rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

struct rect item_bounds(const struct draw_list *list, const struct draw_batch *batch, size_t item)
{
    const struct draw_item drawn = list->items.items[batch->first + item];
    const struct rect box = item_picture(list, batch, item)->box;
    if (drawn.opacity == 0 || rect_is_empty(box))
        return (struct rect){0};
    return batch->transformed ? transformed_bounds(transform_of(list, batch, item), box)
                              : rect_moved(box, drawn.x, drawn.y);
}

static struct rect soft_bounds(const struct draw_list *list, const struct draw_batch *batch,
                               size_t item)
{
    if (item_kind(list, batch, item) == ITEM_COPIED)
        return item_bounds(list, batch, item);
    struct rect box = grown(item_picture(list, batch, item)->box, 1);
    return grown(transformed_bounds(transform_of(list, batch, item), box), SOFT_EDGE_PIXELS);
}

struct rect batch_bounds(const struct draw_list *list, const struct draw_batch *batch)
{
    if (batch->count > MAX_BOUNDED_ITEMS)
        return batch->clip;
    struct rect bounds = {0};
    for (size_t i = 0; i < batch->count; i++)
        bounds = rect_union(bounds, rect_intersect(soft_bounds(list, batch, i), batch->clip));
    return bounds;
}
