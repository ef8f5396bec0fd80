/* Turns, scales and fades the items of a draw list, as a function of the frame's number. */
#include "base/random.h"
#include "bench.h"

#define MIN_SPRITE_SCALE (FIXED_ONE * 6 / 10)
#define MAX_SPRITE_SCALE (FIXED_ONE * 14 / 10)
#define MAX_TURN_PER_FRAME (UINT32_MAX / 120)
#define MIN_ZOOM (FIXED_ONE * 102 / 100)
#define MAX_ZOOM (FIXED_ONE * 112 / 100)
#define ZOOM_FRAMES 600
#define FADE_FRAMES 48

static struct draw_batch *last_batch(struct draw_list *list)
{
    return &list->batches.items[list->batches.count - 1];
}

/* Goes from `low` to `high` in `frames` steps, and then back. */
static fixed pingpong(fixed low, fixed high, int64_t frame, int frames)
{
    int64_t phase = frame % (2 * frames);
    return low + (high - low) * min64(phase, 2 * frames - phase) / frames;
}

static struct transform about_centre(struct draw_item item, struct size size, fixed scale,
                                     uint32_t angle)
{
    struct transform transform = transform_scale_turn(scale, scale, angle);
    struct fine_point half = {size.width * FIXED_ONE / 2, size.height * FIXED_ONE / 2};
    struct fine_point moved = transform_point(&transform, half);
    transform.origin = (struct fine_point){(int64_t)item.x * FIXED_ONE + half.x - moved.x,
                                           (int64_t)item.y * FIXED_ONE + half.y - moved.y};
    return transform;
}

static struct transform *add_transforms(struct draw_list *list)
{
    last_batch(list)->filter = FILTER_SMOOTH;
    return require(draw_list_add_transforms(list, list->batches.count - 1, last_batch(list)->count),
                   "transforms");
}

void fade_sprites(struct draw_list *list, int64_t frame)
{
    for (size_t i = last_batch(list)->first; i < list->items.count; i++)
        list->items.items[i].opacity = 254 - (i + frame) % 192;
}

void spin_sprites(struct draw_list *list, int side, int64_t frame)
{
    struct transform *transforms = add_transforms(list);
    for (size_t i = last_batch(list)->first; i < list->items.count; i++) {
        uint64_t own = mix_bits(i + 1);
        fixed scale = pingpong(MIN_SPRITE_SCALE, MAX_SPRITE_SCALE, frame + own % 120, 60);
        uint32_t angle = own + frame * ((own >> 32) % MAX_TURN_PER_FRAME);
        *transforms++ = about_centre(list->items.items[i], (struct size){side, side}, scale, angle);
    }
}

void zoom_photo(struct draw_list *list, int64_t frame)
{
    *add_transforms(list) = about_centre((struct draw_item){0}, SCREEN_SIZE,
                                         pingpong(MIN_ZOOM, MAX_ZOOM, frame, ZOOM_FRAMES), 0);
}

fixed fade_progress_at(int64_t frame)
{
    return pingpong(FIXED_ONE / 10, FIXED_ONE * 9 / 10, frame + FADE_FRAMES / 4, FADE_FRAMES);
}
