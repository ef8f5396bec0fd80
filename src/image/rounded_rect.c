#include "image/rounded_rect.h"

#include "image/to_picture.h"

static bool is_in_circle(int64_t x, int64_t y, int64_t radius)
{
    x = max64(x, 0);
    y = max64(y, 0);
    return x * x + y * y <= radius * radius;
}

/* Counts the samples of a pixel that lie inside the rectangle, inset by `inset` pixels. */
static int coverage(const struct rounded_rect *rect, int inset, int x, int y)
{
    int64_t from_side = min64(x, rect->size.width - 1 - x);
    int64_t from_end = min64(y, rect->size.height - 1 - y);
    if (from_side < inset || from_end < inset)
        return 0;

    /* From here, lengths are in halves of the distance between two samples. */
    int samples = rect->samples, pixel = 2 * samples;
    int64_t side = max64(min64(rect->size.width, rect->size.height), 2);
    int64_t radius = min64(pixel * (int64_t)rect->radius, pixel * side / 2);
    /* From the pixel's outer corner to the centre of the arc. */
    int64_t dx = radius - pixel * from_side, dy = radius - pixel * from_end;
    radius -= pixel * (int64_t)inset;
    if (dx <= 0 || dy <= 0 || is_in_circle(dx, dy, radius))
        return samples * samples;
    if (!is_in_circle(dx - pixel, dy - pixel, radius))
        return 0;
    int count = 0;
    for (int down = 1; down < pixel; down += 2)
        for (int across = 1; across < pixel; across += 2)
            count += is_in_circle(dx - across, dy - down, radius);
    return count;
}

/* Mixes premultiplied colours, so that the hue of a clear end does not show. */
static color mix(color from, color to, uint32_t step, uint32_t steps)
{
    uint64_t from_weight = (steps - step) * (from >> 24), to_weight = step * (to >> 24);
    uint64_t weight = from_weight + to_weight;
    color mixed = (weight + steps / 2) / steps << 24;
    for (int shift = 0; weight > 0 && shift < 24; shift += 8) {
        uint64_t sum = (from >> shift & 0xff) * from_weight + (to >> shift & 0xff) * to_weight;
        mixed |= (sum + weight / 2) / weight << shift;
    }
    return mixed;
}

static color fill_at(const struct rounded_rect *rect, int x, int y)
{
    bool is_vertical = side_is_top_or_bottom(rect->towards);
    int steps = (is_vertical ? rect->size.height : rect->size.width) - 1,
        step = is_vertical ? y : x;
    if (!rect->has_gradient || steps == 0)
        return rect->fill;
    return mix(rect->fill, rect->fill_end, side_is_top_or_left(rect->towards) ? steps - step : step,
               steps);
}

static color pixel_color(const struct rounded_rect *rect, int x, int y)
{
    int all = rect->samples * rect->samples, inner = coverage(rect, rect->border_width, x, y);
    color inside = fill_at(rect, x, y);
    if (inner == all)
        return inside;
    uint32_t fill_weight = inner * (inside >> 24);
    uint32_t border_weight = (coverage(rect, 0, x, y) - inner) * (rect->border >> 24);
    uint32_t weight = fill_weight + border_weight;
    color mixed = weight / all << 24;
    for (int shift = 0; weight > 0 && shift < 24; shift += 8) {
        color fill = inside >> shift & 0xff, border = rect->border >> shift & 0xff;
        mixed |= (fill * fill_weight + border * border_weight) / weight << shift;
    }
    return mixed;
}

static struct picture *draw_part(const struct rounded_rect *rect, struct rect part,
                                 struct budget *budget, struct error *error)
{
    struct bitmap bitmap;
    if (!bitmap_init(&bitmap, part.width, part.height, budget, error))
        return NULL;
    for (int y = 0; y < part.height; y++) {
        if (!budget_poll(budget, part.width, error)) {
            bitmap_finish(&bitmap, budget);
            return NULL;
        }
        for (int x = 0; x < part.width; x++)
            bitmap_row(&bitmap, y)[x] = pixel_color(rect, part.x + x, part.y + y);
    }
    return bitmap_move_to_picture(&bitmap, rect_of_size(rect_size(part)), (struct point){0}, budget,
                                  error);
}

struct picture *rounded_rect_draw(const struct rounded_rect *rect, struct budget *budget,
                                  struct error *error)
{
    return draw_part(rect, rect_of_size(rect->size), budget, error);
}

/* The rows or columns of whole tiles that no corner, border or gradient makes differ. */
static struct tile_run equal_tiles(const struct rounded_rect *rect, bool is_vertical)
{
    struct size size = rect->size;
    int radius = min64(rect->radius, (min64(size.width, size.height) + 1) / 2);
    int margin = max64(radius, rect->border_width);
    struct tile_run run = {
        tiles_in(margin),
        ((is_vertical ? size.height : size.width) - margin) / TILED_PICTURE_SIDE - 1};
    bool varies = rect->has_gradient && side_is_top_or_bottom(rect->towards) == is_vertical;
    return varies || run.last < run.first ? (struct tile_run){0} : run;
}

static int next_different(struct tile_run run, int tile)
{
    return (tile == run.first ? run.last : tile) + 1;
}

bool rounded_rect_draw_tiled(const struct rounded_rect *rect, struct tiled_picture *tiled,
                             struct frame_set *frame_set, struct budget *budget,
                             struct error *error)
{
    const int side = TILED_PICTURE_SIDE;
    struct tile_run columns = equal_tiles(rect, false), rows = equal_tiles(rect, true);
    for (int y = 0; y < tiles_in(rect->size.height); y = next_different(rows, y)) {
        for (int x = 0; x < tiles_in(rect->size.width); x = next_different(columns, x)) {
            struct rect tile = {x * side, y * side, side, side};
            struct picture *picture =
                draw_part(rect, rect_intersect(tile, rect_of_size(rect->size)), budget, error);
            if (!picture)
                return false;
            if (!array_push(&frame_set->pictures, picture)) {
                picture_destroy(picture);
                return fail_memory(error);
            }
        }
    }
    *tiled = (struct tiled_picture){rect->size, columns, rows, frame_set->pictures.items,
                                    frame_set->pictures.count};
    return true;
}
