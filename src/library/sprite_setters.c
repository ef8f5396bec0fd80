/* Checks and sets a sprite's frame, opacity, tint, flip, scale and angle. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/sine.h"
#include "library/library.h"

/* Beyond this, a double cannot hold an angle to an eighth of a degree. */
#define MAX_ANGLE 1e15

static struct error *error_of(const struct kmsprite_sprite *sprite)
{
    return &sprite->picture->owner->error;
}

static int changed(const struct kmsprite_sprite *sprite)
{
    library_request_frame(sprite->picture->owner);
    return 0;
}

static bool need_style(struct kmsprite_sprite *sprite)
{
    if (sprite->style)
        return true;
    sprite->style = malloc(sizeof *sprite->style);
    if (!sprite->style)
        return fail_memory(error_of(sprite));
    *sprite->style = (struct sprite_style){
        .tint = 0xffffff, .scale = {FIXED_ONE, FIXED_ONE}, .transform = TRANSFORM_IDENTITY};
    return true;
}

static int transform_changed(const struct kmsprite_sprite *sprite)
{
    struct sprite_style *style = sprite->style;
    struct size size = sprite->picture->size;
    struct transform transform = transform_scale_turn(
        style->flip & KMSPRITE_FLIP_X ? -style->scale[0] : style->scale[0],
        style->flip & KMSPRITE_FLIP_Y ? -style->scale[1] : style->scale[1], style->angle);
    struct fine_point centre = {size.width * FIXED_ONE / 2, size.height * FIXED_ONE / 2};
    struct fine_point moved = transform_point(&transform, centre);
    transform.origin = (struct fine_point){centre.x - moved.x, centre.y - moved.y};
    style->transform = transform;
    style->was_transformed |= !transform_is_translation(&transform);
    return changed(sprite);
}

/* False for NaN too. */
static bool is_in_range(const struct kmsprite_sprite *sprite, const char *what, double value,
                        double low, double high)
{
    return sprite &&
           ((value >= low && value <= high) ||
            fail_input(error_of(sprite), "a sprite's %s cannot be %.10g; give %.10g to %.10g", what,
                       value, low, high));
}

int kmsprite_sprite_set_frame(struct kmsprite_sprite *sprite, int frame)
{
    if (!sprite || !is_in_range(sprite, "frame", frame, 0, sprite->picture->frame_count - 1))
        return -1;
    sprite->item.picture = sprite->picture->first_frame + frame;
    return changed(sprite);
}

int kmsprite_sprite_set_opacity(struct kmsprite_sprite *sprite, double opacity)
{
    if (!is_in_range(sprite, "opacity", opacity, 0, 1))
        return -1;
    sprite->item.opacity = lround(opacity * 255);
    return changed(sprite);
}

static bool is_rgb(const struct kmsprite_sprite *sprite, uint32_t rgb)
{
    return sprite && (rgb <= 0xffffff || fail_input(error_of(sprite),
                                                    "a sprite's tint cannot be 0x%08" PRIx32
                                                    "; give 0xRRGGBB, with no alpha",
                                                    rgb));
}

int kmsprite_sprite_set_tint(struct kmsprite_sprite *sprite, uint32_t rgb)
{
    if (!is_rgb(sprite, rgb) || !need_style(sprite))
        return -1;
    sprite->style->tint = rgb;
    return changed(sprite);
}

int kmsprite_sprite_set_flip(struct kmsprite_sprite *sprite, int flip)
{
    if (!is_in_range(sprite, "flip", flip, KMSPRITE_FLIP_NONE, KMSPRITE_FLIP_BOTH) ||
        !need_style(sprite))
        return -1;
    sprite->style->flip = flip;
    return transform_changed(sprite);
}

int kmsprite_sprite_set_scale(struct kmsprite_sprite *sprite, double x, double y)
{
    if (!is_in_range(sprite, "scale", x, 0, MAX_SCALE) ||
        !is_in_range(sprite, "scale", y, 0, MAX_SCALE) || !need_style(sprite))
        return -1;
    sprite->style->scale[0] = lround(x * FIXED_ONE);
    sprite->style->scale[1] = lround(y * FIXED_ONE);
    return transform_changed(sprite);
}

int kmsprite_sprite_set_angle(struct kmsprite_sprite *sprite, double degrees)
{
    if (!is_in_range(sprite, "angle", degrees, -MAX_ANGLE, MAX_ANGLE) || !need_style(sprite))
        return -1;
    sprite->style->angle = (uint32_t)llround(fmod(degrees, 360) / 90 * QUARTER_TURN);
    return transform_changed(sprite);
}
