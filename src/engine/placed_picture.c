#include "engine/placed_picture.h"

/*
 * The smooth filter fades the outer half of each edge pixel. If the picture is enlarged that is
 * wide enough to see, so it is left outside.
 */
static int64_t scale_onto(int length, int onto, fixed zoom, enum filter filter)
{
    bool hides_edge = filter == FILTER_SMOOTH && length > 1 && length < onto;
    return min64(mul_div_round(onto, zoom, length - hides_edge), INT32_MAX);
}

static struct transform map_onto(struct size size, struct rect place, fixed zoom,
                                 enum filter filter)
{
    int64_t x = scale_onto(size.width, place.width, zoom, filter);
    int64_t y = scale_onto(size.height, place.height, zoom, filter);
    struct fine_point origin = fine_point_of((struct point){place.x, place.y});
    origin.x += ((int64_t)place.width * FIXED_ONE - size.width * x) / 2;
    origin.y += ((int64_t)place.height * FIXED_ONE - size.height * y) / 2;
    return (struct transform){.xx = x, .yy = y, .origin = origin};
}

struct placed_picture place_picture(struct picture *const *picture, struct size size,
                                    struct rect place, struct rect area, fixed zoom,
                                    enum filter filter)
{
    return (struct placed_picture){
        .picture = picture,
        .transform = map_onto(size, place, zoom, filter),
        .clip = rect_intersect(place, area),
        .needs_clip = !size_equal(size, rect_size(place)) || zoom != FIXED_ONE,
        .is_opaque = !(*picture)->has_clear && !(*picture)->has_translucent &&
                     size_equal(rect_size((*picture)->box), size),
    };
}

bool placed_picture_draw(struct list_builder *builder, const struct placed_picture *placed,
                         struct rect clip, uint8_t opacity)
{
    if (!placed->picture || rect_is_empty(clip))
        return true;
    const struct draw_state box = builder->state;
    if (!builder_clip(builder, clip))
        return false;
    builder->state.transform = transform_multiply(&box.transform, &placed->transform);
    if (!builder_begin(builder, placed->picture, 1, 1))
        return false;
    builder_add(builder, 0, (struct point){0}, opacity);
    builder_end(builder);
    builder->state = box;
    return true;
}
