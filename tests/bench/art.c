#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "bench.h"
#include "render/kernels.h"

static int hard_outline(double radius, double x, double y)
{
    return hypot(x, y) <= radius ? 255 : 0;
}

/* A star with uneven points and a hole, like the outline of a drawn figure. */
static int ragged_outline(double radius, double x, double y)
{
    double angle = atan2(y, x);
    double reach = radius * (0.78 + 0.14 * sin(5 * angle) + 0.08 * sin(13 * angle + 1));
    return hypot(x, y) <= reach && hypot(x - radius / 4, y) > radius / 8 ? 255 : 0;
}

static int soft_outline(double radius, double x, double y)
{
    return clamp64(lround(255 * (radius - hypot(x, y)) / 1.5), 0, 255);
}

static int fading(double radius, double x, double y)
{
    return max64(lround(200 * (1 - hypot(x, y) / radius)), 0);
}

const struct sprite_kind sprite_kinds[SPRITE_KINDS] = {
    [KEYED] = {"keyed", 32, true, hard_outline},
    [RAGGED] = {"ragged", 37, true, ragged_outline},
    [EDGE] = {"edge", 64, false, soft_outline},
    [GLOW] = {"glow", 32, false, fading},
};

const struct sprite_kind small_keyed = {"small", 8, true, hard_outline};

void *require(void *pointer, const char *what)
{
    if (!pointer) {
        fprintf(stderr, "bench: could not make %s\n", what);
        exit(FAULT_SYSTEM);
    }
    return pointer;
}

_Noreturn void exit_with_error(const struct error *error)
{
    fprintf(stderr, "bench: %s\n", error->message);
    exit(error->fault);
}

/* Only clear pixels are black, even in RGB565, so black can be the colour key. */
struct bitmap sprite_bitmap(const struct sprite_kind *kind)
{
    int side = kind->side;
    struct bitmap bitmap = {side, side, require(calloc(side, side * sizeof(color)), "a sprite")};
    struct random random = {1};
    double radius = side / 2.0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            uint32_t alpha = kind->alpha(radius, x + 0.5 - radius, y + 0.5 - radius);
            if (alpha != 0)
                bitmap_row(&bitmap, y)[x] =
                    alpha << 24 | random_between(&random, 0, 0xffffff) | 0x08;
        }
    }
    return bitmap;
}

struct bitmap tile_bitmap(const struct background_tiles *background, int index)
{
    int pixels = background->tile.width * background->tile.height;
    struct bitmap bitmap = {background->tile.width, background->tile.height,
                            require(calloc(pixels, sizeof(color)), "a tile")};
    struct random random = {2 + index};
    for (int i = 0; i < pixels; i++)
        bitmap.pixels[i] = COLOR_BLACK | random_between(&random, 0, 0xffffff);
    return bitmap;
}

/* Broad waves of colour under fine noise, so that a wrong place shows at any level of detail. */
struct bitmap photo_bitmap(int index)
{
    struct bitmap bitmap = tile_bitmap(&(struct background_tiles){.tile = SCREEN_SIZE}, index);
    for (int y = 0; y < bitmap.height; y++) {
        for (int x = 0; x < bitmap.width; x++) {
            color red = abs((3 * x + 190 * index) % 380 - 190), green = abs(3 * y % 380 - 190),
                  blue = abs((x + (index + 1) * y) % 380 - 190);
            color *pixel = &bitmap_row(&bitmap, y)[x];
            *pixel = (*pixel & 0xff3f3f3f) + (red << 16 | green << 8 | blue);
        }
    }
    return bitmap;
}

struct surface screen_create(enum pixel_format format)
{
    size_t pitch_bytes = SCREEN_WIDTH * pixel_bytes(format), bytes = pitch_bytes * SCREEN_HEIGHT;
    uint8_t *pixels = require(aligned_alloc(4096, (bytes + 4095) / 4096 * 4096), "a screen");
    return (struct surface){memset(pixels, 0, bytes), SCREEN_SIZE, pitch_bytes, format, 0};
}
