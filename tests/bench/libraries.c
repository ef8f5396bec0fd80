#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <pixman.h>
#include <stdlib.h>

#include "bench.h"

/* SDL divides by 256 and rounds down, and the errors of stacked blends add up. */
#define SDL_TOLERANCE 24

static uint32_t sdl_format(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? SDL_PIXELFORMAT_RGB565 : SDL_PIXELFORMAT_RGB888;
}

static void *sdl_wrap(const struct surface *surface)
{
    return require(SDL_CreateRGBSurfaceWithFormatFrom(surface->pixels, surface->size.width,
                                                      surface->size.height, 0, surface->pitch_bytes,
                                                      sdl_format(surface->format)),
                   "SDL's screen");
}

static void *sdl_load(const struct bitmap *bitmap, enum pixel_format format, bool opaque,
                      bool keyed)
{
    bool blends = !opaque && !keyed;
    SDL_Surface *image = require(
        SDL_CreateRGBSurfaceWithFormat(0, bitmap->width, bitmap->height, 0,
                                       blends ? SDL_PIXELFORMAT_ARGB8888 : sdl_format(format)),
        "SDL's image");
    SDL_ConvertPixels(bitmap->width, bitmap->height, SDL_PIXELFORMAT_ARGB8888, bitmap->pixels,
                      bitmap->width * sizeof(color), image->format->format, image->pixels,
                      image->pitch);
    SDL_SetSurfaceBlendMode(image, blends ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    SDL_SetColorKey(image, keyed, 0);
    return image;
}

static void *sdl_load_rle(const struct bitmap *bitmap, enum pixel_format format, bool opaque,
                          bool keyed)
{
    SDL_Surface *image = sdl_load(bitmap, format, opaque, keyed);
    SDL_SetSurfaceRLE(image, !opaque);
    return image;
}

static void sdl_release(void *image)
{
    SDL_FreeSurface(image);
}

static void sdl_fill(void *target, color background)
{
    SDL_Surface *surface = target;
    SDL_FillRect(surface, NULL,
                 SDL_MapRGB(surface->format, background >> 16, background >> 8, background));
}

static void sdl_blit(void *target, void *image, struct rect dest, uint8_t opacity)
{
    if (opacity != 0xff)
        SDL_SetSurfaceAlphaMod(image, opacity);
    SDL_BlitSurface(image, NULL, target, &(SDL_Rect){dest.x, dest.y, 0, 0});
}

static void sdl_stretch(void *target, void *image, struct rect dest)
{
    SDL_SoftStretchLinear(image, NULL, target,
                          &(SDL_Rect){dest.x, dest.y, dest.width, dest.height});
}

static pixman_format_code_t pixman_format(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? PIXMAN_r5g6b5 : PIXMAN_x8r8g8b8;
}

static void *pixman_wrap(const struct surface *surface)
{
    return require(pixman_image_create_bits(pixman_format(surface->format), surface->size.width,
                                            surface->size.height, (uint32_t *)surface->pixels,
                                            surface->pitch_bytes),
                   "pixman's screen");
}

static void *pixman_load(const struct bitmap *bitmap, enum pixel_format format, bool opaque,
                         bool keyed)
{
    (void)keyed; /* it has no colour keys */
    int width = bitmap->width, height = bitmap->height;
    pixman_image_t *image = require(
        pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0), "pixman's image");
    uint32_t *pixels = pixman_image_get_data(image);
    for (int i = 0; i < width * height; i++)
        pixels[i] = premultiply(bitmap->pixels[i]);
    if (!opaque)
        return image;

    pixman_image_t *plain = require(
        pixman_image_create_bits(pixman_format(format), width, height, NULL, 0), "pixman's image");
    pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, plain, 0, 0, 0, 0, 0, 0, width, height);
    pixman_image_unref(image);
    return plain;
}

static void pixman_release(void *image)
{
    pixman_image_unref(image);
}

static void pixman_clear(void *target, color background)
{
    pixman_color_t wide = {(background >> 16 & 0xff) * 257, (background >> 8 & 0xff) * 257,
                           (background & 0xff) * 257, 0xffff};
    pixman_box32_t whole = {0, 0, pixman_image_get_width(target), pixman_image_get_height(target)};
    pixman_image_fill_boxes(PIXMAN_OP_SRC, target, &wide, 1, &whole);
}

/* pixman itself makes a plain copy of an image that has no alpha. */
static void pixman_blit(void *target, void *image, struct rect dest, uint8_t opacity)
{
    pixman_image_t *mask =
        opacity == 0xff ? NULL
                        : pixman_image_create_solid_fill(&(pixman_color_t){.alpha = opacity * 257});
    pixman_image_composite32(PIXMAN_OP_OVER, image, mask, target, 0, 0, 0, 0, dest.x, dest.y,
                             dest.width, dest.height);
    if (mask)
        pixman_image_unref(mask);
}

static void pixman_stretch(void *target, void *image, struct rect dest)
{
    pixman_transform_t scale;
    pixman_transform_init_scale(&scale,
                                pixman_int_to_fixed(pixman_image_get_width(image)) / dest.width,
                                pixman_int_to_fixed(pixman_image_get_height(image)) / dest.height);
    pixman_image_set_transform(image, &scale);
    pixman_image_set_filter(image, PIXMAN_FILTER_BILINEAR, NULL, 0);
    pixman_image_set_repeat(image, PIXMAN_REPEAT_PAD);
    pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, target, 0, 0, 0, 0, dest.x, dest.y,
                             dest.width, dest.height);
}

const struct library libraries[PEER_COUNT] = {
    [SDL_PLAIN] = {"SDL2", SDL_TOLERANCE, sdl_wrap, sdl_load, sdl_release, sdl_fill, sdl_blit,
                   sdl_stretch},
    [SDL_RLE] = {"SDL2 RLE", SDL_TOLERANCE, sdl_wrap, sdl_load_rle, sdl_release, sdl_fill, sdl_blit,
                 sdl_stretch},
    [PIXMAN] = {"pixman", 0, pixman_wrap, pixman_load, pixman_release, pixman_clear, pixman_blit,
                pixman_stretch},
};
