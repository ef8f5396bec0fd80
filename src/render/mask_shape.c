#include "render/mask_shape.h"

#include <math.h>

/* A distance of one pixel. */
#define UNIT (INT64_C(1) << 30)

/* An edge further than this from the scene's corner, in pixels, is moved to this distance. */
#define MAX_DISTANCE (4.0 * MAX_SIDE)

/*
 * A transform can put a corner 2^46 pixels away, which overflows 64-bit products. The edges are
 * therefore found in floating point, once for each frame. Pixels use only integers.
 */
struct vec2 {
    double x, y;
};

static double clamp_double(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t to_units(double pixels)
{
    return llround(clamp_double(pixels, -MAX_DISTANCE, MAX_DISTANCE) * UNIT);
}

/*
 * The slab whose edges run along `side`, through `corner` and through `opposite` in the scene. The
 * scene's `origin` is added after all rounding, so that it cannot change a pixel.
 */
static struct slab slab_between(struct vec2 corner, struct vec2 opposite, struct vec2 side,
                                struct point origin)
{
    /* The normal points right, or else down, so that a flip does not change how ties round. */
    double length = sqrt(side.x * side.x + side.y * side.y);
    if (side.y < 0 || (side.y == 0 && side.x > 0))
        length = -length;
    struct vec2 normal = {side.y / length, -side.x / length};
    int64_t first = to_units(corner.x * normal.x + corner.y * normal.y);
    int64_t second = to_units(opposite.x * normal.x + opposite.y * normal.y);
    int64_t normal_x = to_units(normal.x), normal_y = to_units(normal.y);
    int64_t shift = normal_x * origin.x + normal_y * origin.y;
    return (struct slab){normal_x, normal_y, min64(first, second) + shift,
                         max64(first, second) + shift};
}

static struct vec2 place_corner(const struct transform *transform, double x, double y)
{
    return (struct vec2){(transform->xx * x + transform->xy * y + transform->origin.x) / FIXED_ONE,
                         (transform->yx * x + transform->yy * y + transform->origin.y) / FIXED_ONE};
}

static struct rect bounds_of(const struct vec2 corners[4], struct point origin, struct rect limit)
{
    struct vec2 low = corners[0], high = corners[0];
    for (int i = 1; i < 4; i++) {
        low = (struct vec2){fmin(low.x, corners[i].x), fmin(low.y, corners[i].y)};
        high = (struct vec2){fmax(high.x, corners[i].x), fmax(high.y, corners[i].y)};
    }
    int left = floor(clamp_double(low.x + origin.x, 0, MAX_DISTANCE));
    int top = floor(clamp_double(low.y + origin.y, 0, MAX_DISTANCE));
    int right = ceil(clamp_double(high.x + origin.x, 0, MAX_DISTANCE));
    int bottom = ceil(clamp_double(high.y + origin.y, 0, MAX_DISTANCE));
    return rect_intersect((struct rect){left, top, right - left, bottom - top}, limit);
}

static bool lies_between_pixels(const struct slab *slab)
{
    return (slab->normal_x == 0 || slab->normal_y == 0) && slab->low % UNIT == 0 &&
           slab->high % UNIT == 0;
}

struct mask_shape mask_shape_of(const struct draw_mask *mask, struct point origin,
                                struct rect limit)
{
    const struct transform *transform = &mask->transform;
    struct rect rect = mask->rect;
    if (rect_is_empty(rect) ||
        (int64_t)transform->xx * transform->yy == (int64_t)transform->xy * transform->yx)
        return (struct mask_shape){.fills_bounds = true};

    double right = (double)rect.x + rect.width, bottom = (double)rect.y + rect.height;
    struct vec2 corners[] = {
        place_corner(transform, rect.x, rect.y), place_corner(transform, right, rect.y),
        place_corner(transform, right, bottom), place_corner(transform, rect.x, bottom)};
    struct mask_shape shape = {
        .slabs = {slab_between(corners[0], corners[1], (struct vec2){transform->xy, transform->yy},
                               origin),
                  slab_between(corners[0], corners[3], (struct vec2){transform->xx, transform->yx},
                               origin)},
        .soft = mask->filter != FILTER_NEAREST,
        .bounds = bounds_of(corners, origin, limit),
    };
    shape.fills_bounds =
        lies_between_pixels(&shape.slabs[0]) && lies_between_pixels(&shape.slabs[1]);
    return shape;
}

/* The position of a pixel's centre along the slab's normal. */
static int64_t distance_of(const struct slab *slab, struct point pixel)
{
    return (slab->normal_x * (2 * pixel.x + 1) + slab->normal_y * (2 * pixel.y + 1)) >> 1;
}

/* From 0 to UNIT. A soft edge is a linear ramp, one pixel wide. */
static int64_t slab_coverage(const struct slab *slab, struct point pixel, bool soft)
{
    int64_t at = distance_of(slab, pixel);
    if (!soft)
        return at > slab->low && at <= slab->high ? UNIT : 0;
    return max64(min64(at + UNIT / 2, slab->high) - max64(at - UNIT / 2, slab->low), 0);
}

uint8_t mask_shape_coverage(const struct mask_shape *shape, struct point pixel)
{
    uint64_t share = (uint64_t)slab_coverage(&shape->slabs[0], pixel, shape->soft) *
                     slab_coverage(&shape->slabs[1], pixel, shape->soft) / UNIT;
    return (share * 255 + UNIT / 2) / UNIT;
}

/* In order of coverage. */
enum overlap {
    OUTSIDE,
    ON_EDGE,
    INSIDE,
};

static enum overlap slab_overlap(const struct slab *slab, struct rect area)
{
    int64_t across = slab->normal_x * (area.width - 1), down = slab->normal_y * (area.height - 1);
    int64_t first = distance_of(slab, (struct point){area.x, area.y});
    int64_t low = first + min64(across, 0) + min64(down, 0) - UNIT / 2;
    int64_t high = first + max64(across, 0) + max64(down, 0) + UNIT / 2;
    if (high <= slab->low || low >= slab->high)
        return OUTSIDE;
    return low >= slab->low && high <= slab->high ? INSIDE : ON_EDGE;
}

static enum overlap shape_overlap(const struct mask_shape *shape, struct rect area)
{
    return min_int(slab_overlap(&shape->slabs[0], area), slab_overlap(&shape->slabs[1], area));
}

struct shape_blocks mask_shape_blocks(const struct mask_shape *shape, struct point corner)
{
    enum overlap tile =
        shape_overlap(shape, (struct rect){corner.x, corner.y, TILE_WIDTH, TILE_HEIGHT});
    struct shape_blocks blocks = {.inside = tile == INSIDE ? ALL_BLOCKS : 0};
    for (unsigned block = 0; tile == ON_EDGE && block < TILE_BLOCKS; block++) {
        struct point at = block_corner(block);
        enum overlap overlap = shape_overlap(
            shape, (struct rect){corner.x + at.x, corner.y + at.y, BLOCK_WIDTH, BLOCK_HEIGHT});
        blocks.inside |= (block_set)(overlap == INSIDE) << block;
        blocks.edge |= (block_set)(overlap == ON_EDGE) << block;
    }
    return blocks;
}
