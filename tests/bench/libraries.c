#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <math.h>
#include <pixman.h>
#include <stdlib.h>

#include "bench.h"

/* SDL divides by 256 and rounds down, and the errors of stacked blends add up. */
#define SDL_TOLERANCE 24

static uint32_t sdl_format(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? SDL_PIXELFORMAT_RGB565 : SDL_PIXELFORMAT_RGB888;
}

static void *sdl_wrap(const struct surface *surface, enum blend blend)
{
    (void)blend;
    return require(SDL_CreateRGBSurfaceWithFormatFrom(surface->pixels, surface->size.width,
                                                      surface->size.height, 0, surface->pitch_bytes,
                                                      sdl_format(surface->format)),
                   "SDL's screen");
}

/* It keeps its surface, because SDL encodes an RLE image anew whenever the target is another. */
static void *sdl_flip(void *screen, const struct surface *surface, enum blend blend)
{
    (void)blend;
    ((SDL_Surface *)screen)->pixels = surface->pixels;
    return screen;
}

static void *sdl_load(const struct bitmap *bitmap, enum pixel_format format, enum usage usage)
{
    bool blends = usage == USAGE_BLENDED;
    SDL_Surface *image = require(
        SDL_CreateRGBSurfaceWithFormat(0, bitmap->width, bitmap->height, 0,
                                       blends ? SDL_PIXELFORMAT_ARGB8888 : sdl_format(format)),
        "SDL's image");
    SDL_ConvertPixels(bitmap->width, bitmap->height, SDL_PIXELFORMAT_ARGB8888, bitmap->pixels,
                      bitmap->width * sizeof(color), image->format->format, image->pixels,
                      image->pitch);
    SDL_SetSurfaceBlendMode(image, blends ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    SDL_SetColorKey(image, usage == USAGE_KEYED, 0);
    if (usage == USAGE_ADDED) { /* premultiplied, so that SDL only has to add */
        for (int i = 0; i < bitmap->width * bitmap->height; i++)
            ((uint32_t *)image->pixels)[i] = premultiply(bitmap->pixels[i]);
        SDL_SetSurfaceBlendMode(image, SDL_BLENDMODE_ADD);
    }
    return image;
}

static void *sdl_load_rle(const struct bitmap *bitmap, enum pixel_format format, enum usage usage)
{
    SDL_Surface *image = sdl_load(bitmap, format, usage);
    SDL_SetSurfaceRLE(image, usage != USAGE_OPAQUE);
    return image;
}

/* Only SDL's renderer can turn an image. This is the `userdata` of a screen that it draws on. */
struct sdl_turner {
    SDL_Renderer *renderer;
    SDL_Texture *texture;
};

static void sdl_release(void *image)
{
    struct sdl_turner *turner = ((SDL_Surface *)image)->userdata;
    if (turner)
        SDL_DestroyRenderer(turner->renderer);
    free(turner);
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
    if (opacity != 0xff) {
        SDL_SetSurfaceBlendMode(image, SDL_BLENDMODE_BLEND);
        SDL_SetSurfaceAlphaMod(image, opacity);
    }
    SDL_BlitSurface(image, NULL, target, &(SDL_Rect){dest.x, dest.y, 0, 0});
}

static void sdl_stretch(void *target, void *image, struct rect dest)
{
    SDL_SoftStretchLinear(image, NULL, target,
                          &(SDL_Rect){dest.x, dest.y, dest.width, dest.height});
}

static void sdl_add(void *target, void *image, struct rect dest)
{
    sdl_blit(target, image, dest, 0xff);
}

static const struct sdl_turner *sdl_turner_of(SDL_Surface *target, SDL_Surface *image)
{
    if (!target->userdata) {
        struct sdl_turner *turner = target->userdata = require(malloc(sizeof *turner), "a texture");
        turner->renderer = require(SDL_CreateSoftwareRenderer(target), "SDL's renderer");
        turner->texture =
            require(SDL_CreateTextureFromSurface(turner->renderer, image), "SDL's texture");
        SDL_SetTextureScaleMode(turner->texture, SDL_ScaleModeLinear);
    }
    return target->userdata;
}

static void sdl_spin(void *target, void *image, const struct transform *transform)
{
    const struct sdl_turner *turner = sdl_turner_of(target, image);
    int side = ((SDL_Surface *)image)->w;
    struct fine_point centre =
        transform_point(transform, (struct fine_point){side * FIXED_ONE / 2, side * FIXED_ONE / 2});
    int scaled = lround(side * hypot(transform->xx, transform->yx) / FIXED_ONE);
    SDL_Rect dest = {lround((double)centre.x / FIXED_ONE - scaled / 2.0),
                     lround((double)centre.y / FIXED_ONE - scaled / 2.0), scaled, scaled};
    SDL_RenderCopyEx(turner->renderer, turner->texture, NULL, &dest,
                     atan2(transform->yx, transform->xx) * 180 / M_PI, NULL, SDL_FLIP_NONE);
    SDL_RenderFlush(turner->renderer);
}

static void sdl_zoom(void *target, void *image, const struct transform *transform)
{
    int left = mul_div_round(-transform->origin.x, 1, transform->xx);
    int top = mul_div_round(-transform->origin.y, 1, transform->yy);
    SDL_SoftStretchLinear(image,
                          &(SDL_Rect){left, top, SCREEN_WIDTH - 2 * left, SCREEN_HEIGHT - 2 * top},
                          target, NULL);
}

static pixman_format_code_t pixman_format(enum pixel_format format)
{
    return format == FORMAT_RGB565 ? PIXMAN_r5g6b5 : PIXMAN_x8r8g8b8;
}

static void *pixman_wrap(const struct surface *surface, enum blend blend)
{
    /* pixman's fast path for adding needs a target with alpha. */
    pixman_format_code_t format =
        blend == BLEND_ADD ? PIXMAN_a8r8g8b8 : pixman_format(surface->format);
    return require(pixman_image_create_bits(format, surface->size.width, surface->size.height,
                                            (uint32_t *)surface->pixels, surface->pitch_bytes),
                   "pixman's screen");
}

static void *pixman_flip(void *screen, const struct surface *surface, enum blend blend)
{
    pixman_image_unref(screen);
    return pixman_wrap(surface, blend);
}

static void *pixman_load(const struct bitmap *bitmap, enum pixel_format format, enum usage usage)
{
    int width = bitmap->width, height = bitmap->height;
    pixman_image_t *image = require(
        pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0), "pixman's image");
    uint32_t *pixels = pixman_image_get_data(image);
    for (int i = 0; i < width * height; i++)
        pixels[i] = premultiply(bitmap->pixels[i]);
    if (usage != USAGE_OPAQUE) /* it has no colour keys */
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

static void pixman_add(void *target, void *image, struct rect dest)
{
    pixman_image_composite32(PIXMAN_OP_ADD, image, NULL, target, 0, 0, 0, 0, dest.x, dest.y,
                             dest.width, dest.height);
}

/* Draws `dest`. pixman is given the inverse transform, from the corner of `dest` for precision. */
static void pixman_draw_transformed(pixman_op_t op, void *target, void *image,
                                    const struct transform *transform, struct rect dest)
{
    const double one = FIXED_ONE;
    struct pixman_f_transform exact = {
        {{transform->xx / one, transform->xy / one, transform->origin.x / one - dest.x},
         {transform->yx / one, transform->yy / one, transform->origin.y / one - dest.y},
         {0, 0, 1}}};
    pixman_transform_t inverse;
    pixman_f_transform_invert(&exact, &exact);
    pixman_transform_from_pixman_f_transform(&inverse, &exact);
    pixman_image_set_transform(image, &inverse);
    pixman_image_set_filter(image, PIXMAN_FILTER_BILINEAR, NULL, 0);
    pixman_image_composite32(op, image, NULL, target, 0, 0, 0, 0, dest.x, dest.y, dest.width,
                             dest.height);
}

/* The sprites are discs, so it draws only the box around the disc, which is the same at any angle.
 */
static void pixman_spin(void *target, void *image, const struct transform *transform)
{
    int64_t half = (int64_t)pixman_image_get_width(image) * FIXED_ONE / 2;
    struct fine_point centre = transform_point(transform, (struct fine_point){half, half});
    int64_t reach = (half + FIXED_ONE) * length64(transform->xx, transform->yx) / FIXED_ONE;
    int side = 2 * reach / FIXED_ONE + 2;
    pixman_draw_transformed(PIXMAN_OP_OVER, target, image, transform,
                            (struct rect){floor_div(centre.x - reach, FIXED_ONE),
                                          floor_div(centre.y - reach, FIXED_ONE), side, side});
}

static void pixman_zoom(void *target, void *image, const struct transform *transform)
{
    pixman_draw_transformed(PIXMAN_OP_SRC, target, image, transform, rect_of_size(SCREEN_SIZE));
}

#define SDL_LIBRARY(name, load)                                                                    \
    {                                                                                              \
        name, SDL_TOLERANCE, false, sdl_wrap, sdl_flip, load, sdl_release, sdl_fill, sdl_blit,     \
            sdl_add, sdl_stretch, sdl_spin, sdl_zoom                                               \
    }

const struct library libraries[PEER_COUNT] = {
    [SDL_PLAIN] = SDL_LIBRARY("SDL2", sdl_load),
    [SDL_RLE] = SDL_LIBRARY("SDL2 RLE", sdl_load_rle),
    [PIXMAN] = {"pixman", 0, true, pixman_wrap, pixman_flip, pixman_load, pixman_release,
                pixman_clear, pixman_blit, pixman_add, pixman_stretch, pixman_spin, pixman_zoom},
};
