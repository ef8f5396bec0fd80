/*
 * The renderer draws only opaque pictures. So one with alpha is drawn twice: on black, which gives
 * its premultiplied colours, and on white, which is brighter by as much as a pixel lets through.
 */
#include "player/planes/painter.h"

#include <stdlib.h>

#include "display/yuv_buffer.h"
#include "player/planes/video_piece.h"

static bool draw_on(struct renderer *renderer, struct draw_list *picture, color background,
                    const struct surface *surface)
{
    static const struct draw_list no_overlay;
    struct damage damage;
    struct error error;
    picture->background = background;
    return renderer_draw(renderer, picture, &no_overlay, surface, &damage, &error);
}

/* The colour that an RGB565 screen shows for this one. */
static color as_rgb565(color pixel)
{
    return (pixel & 0xf8fcf8) | (pixel >> 5 & 0x070007) | (pixel >> 6 & 0x000300);
}

static uint32_t with_alpha(color on_black, color on_white, enum pixel_format screen_format)
{
    if (on_black == on_white)
        return COLOR_BLACK | (screen_format == FORMAT_RGB565 ? as_rgb565(on_black) : on_black);
    /* Rounding may make the channels differ. The least keeps each of them within the alpha. */
    uint32_t gain = on_white - on_black;
    uint32_t through = min64(min64(gain >> 16 & 0xff, gain >> 8 & 0xff), gain & 0xff);
    return (0xff - through) << 24 | (on_black & 0xffffff);
}

static bool paint_with_alpha(struct renderer *renderer, struct draw_list *picture,
                             enum pixel_format screen_format, const struct surface *surface)
{
    const struct size size = surface->size;
    color *on_black = malloc(2 * bitmap_bytes(size));
    if (!on_black)
        return false;
    color *on_white = on_black + size_area(size);
    struct surface black = {(uint8_t *)on_black, size, size.width * sizeof(color), .index = 0};
    struct surface white = {(uint8_t *)on_white, size, size.width * sizeof(color), .index = 1};
    bool done = draw_on(renderer, picture, COLOR_BLACK, &black) &&
                draw_on(renderer, picture, COLOR_WHITE, &white);
    for (int y = 0; done && y < size.height; y++) {
        uint32_t *row = (uint32_t *)(surface->pixels + y * surface->pitch_bytes);
        size_t first = (size_t)y * size.width;
        for (int x = 0; x < size.width; x++)
            row[x] = with_alpha(on_black[first + x], on_white[first + x], screen_format);
    }
    free(on_black);
    return done;
}

bool paint_piece(const struct plane_screen *screen, const struct piece *piece,
                 const struct draw_list *list, struct surface surface)
{
    if (piece->kind == PIECE_VIDEO) {
        yuv_buffer_write(&surface, piece->format, video_piece_frame(piece, list));
        return true;
    }
    const struct size size = rect_size(piece->area);
    struct renderer_config rendering = plane_screen_rendering(screen, size, rect_of_size(size));
    surface.size = rendering.output;
    rendering.threads = 1;
    struct error error;
    struct renderer *renderer = renderer_create(&rendering, &error);
    struct draw_list picture = {0};
    bool done = renderer && piece_to_list(piece, list, &picture) &&
                (piece->format == PLANE_ARGB8888
                     ? paint_with_alpha(renderer, &picture, screen->format, &surface)
                     : draw_on(renderer, &picture, COLOR_BLACK, &surface));
    draw_list_finish(&picture);
    renderer_destroy(renderer);
    return done;
}
