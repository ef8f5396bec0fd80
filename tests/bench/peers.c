/* Each peer gets the sprite in the form that suits it best. */
#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <pixman.h>
#include <stdlib.h>

#include "bench.h"

/* SDL divides by 256 and rounds down, and the errors of stacked blends add up. */
#define SDL_TOLERANCE 24

struct sdl {
    SDL_Surface *screen, *sprite;
};

static void *sdl_create(const struct bitmap *sprite, bool keyed, uint32_t *screen)
{
    struct sdl *sdl = need(malloc(sizeof *sdl), "SDL's state");
    sdl->screen =
        need(SDL_CreateRGBSurfaceWithFormatFrom(screen, SCREEN_WIDTH, SCREEN_HEIGHT, 32,
                                                SCREEN_PITCH_BYTES, SDL_PIXELFORMAT_RGB888),
             "SDL's screen");
    sdl->sprite = need(
        SDL_CreateRGBSurfaceWithFormat(0, sprite->width, sprite->height, 32,
                                       keyed ? SDL_PIXELFORMAT_RGB888 : SDL_PIXELFORMAT_ARGB8888),
        "SDL's sprite");
    SDL_ConvertPixels(sprite->width, sprite->height, SDL_PIXELFORMAT_ARGB8888, sprite->pixels,
                      sprite->width * sizeof(color), sdl->sprite->format->format,
                      sdl->sprite->pixels, sdl->sprite->pitch);
    SDL_SetSurfaceBlendMode(sdl->sprite, keyed ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetColorKey(sdl->sprite, keyed, 0);
    return sdl;
}

static void *sdl_create_rle(const struct bitmap *sprite, bool keyed, uint32_t *screen)
{
    struct sdl *sdl = sdl_create(sprite, keyed, screen);
    SDL_SetSurfaceRLE(sdl->sprite, true);
    return sdl;
}

static void sdl_draw(void *state, const struct draw_list *list)
{
    struct sdl *sdl = state;
    SDL_FillRect(sdl->screen, NULL, list->background);
    for (size_t i = 0; i < list->items.count; i++) {
        SDL_Rect place = {list->items.items[i].x, list->items.items[i].y, 0, 0};
        SDL_BlitSurface(sdl->sprite, NULL, sdl->screen, &place);
    }
}

static void sdl_destroy(void *state)
{
    struct sdl *sdl = state;
    SDL_FreeSurface(sdl->sprite);
    SDL_FreeSurface(sdl->screen);
    free(sdl);
}

struct pixman {
    pixman_image_t *screen, *sprite;
};

static void *pixman_create(const struct bitmap *sprite, bool keyed, uint32_t *screen)
{
    (void)keyed; /* it has no colour keys */
    struct pixman *pixman = need(malloc(sizeof *pixman), "pixman's state");
    pixman->screen = need(pixman_image_create_bits(PIXMAN_x8r8g8b8, SCREEN_WIDTH, SCREEN_HEIGHT,
                                                   screen, SCREEN_PITCH_BYTES),
                          "pixman's screen");
    pixman->sprite =
        need(pixman_image_create_bits(PIXMAN_a8r8g8b8, sprite->width, sprite->height, NULL, 0),
             "pixman's sprite");
    uint32_t *pixels = pixman_image_get_data(pixman->sprite);
    for (int i = 0; i < sprite->width * sprite->height; i++)
        pixels[i] = premultiply(sprite->pixels[i]);
    return pixman;
}

static void pixman_draw(void *state, const struct draw_list *list)
{
    struct pixman *pixman = state;
    int width = pixman_image_get_width(pixman->sprite);
    int height = pixman_image_get_height(pixman->sprite);
    pixman_fill(pixman_image_get_data(pixman->screen), SCREEN_WIDTH, 32, 0, 0, SCREEN_WIDTH,
                SCREEN_HEIGHT, list->background);
    for (size_t i = 0; i < list->items.count; i++)
        pixman_image_composite32(PIXMAN_OP_OVER, pixman->sprite, NULL, pixman->screen, 0, 0, 0, 0,
                                 list->items.items[i].x, list->items.items[i].y, width, height);
}

static void pixman_destroy(void *state)
{
    struct pixman *pixman = state;
    pixman_image_unref(pixman->sprite);
    pixman_image_unref(pixman->screen);
    free(pixman);
}

const struct peer peers[PEER_COUNT] = {
    {"SDL2", sdl_create, sdl_draw, sdl_destroy, SDL_TOLERANCE},
    {"SDL2 RLE", sdl_create_rle, sdl_draw, sdl_destroy, SDL_TOLERANCE},
    {"pixman", pixman_create, pixman_draw, pixman_destroy, 0},
};
