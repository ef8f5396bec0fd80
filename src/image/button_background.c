#include "image/button_background.h"

/* Scenes that set no style rely on the exact pixels that this gives. */
#define DEFAULT_SAMPLES 4

#define LIGHTEN 0x50ffffffu
#define DARKEN 0x50000000u

static const struct {
    color border, fill;
} default_colors[] = {{0xffb8c4d8, 0xff2a3446}, {0xffffffff, 0xff3d7fe0}};

/* The one colour that looks like `top`, which must not be clear, drawn over `bottom`. */
static color color_over(color top, color bottom)
{
    uint32_t top_share = top >> 24, bottom_share = multiply_255(bottom >> 24, 255 - top_share);
    uint32_t alpha = top_share + bottom_share;
    color result = alpha << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t sum = (top >> shift & 0xff) * top_share + (bottom >> shift & 0xff) * bottom_share;
        result |= sum / alpha << shift;
    }
    return result;
}

static bool is_light(color value)
{
    return 3 * (value >> 16 & 0xff) + 6 * (value >> 8 & 0xff) + (value & 0xff) > 10 * 128;
}

struct rounded_rect button_background(const struct button_style *style, struct size size,
                                      bool pressed)
{
    int side = min64(size.width, size.height), border_width = max64(side / 32, 1);
    struct rounded_rect rect = {
        .size = size,
        .radius = style->has_radius ? style->radius : max64(side / 5, border_width),
        .fill = default_colors[pressed].fill,
        .border_width = border_width,
        .border = default_colors[pressed].border,
        .samples = style->has_background || style->has_radius ? SMOOTH_SAMPLES : DEFAULT_SAMPLES,
    };
    if (style->has_background && pressed) {
        /* The border changes the other way, so a clear button shows a press on any backdrop. */
        bool light = is_light(style->background);
        rect.fill = color_over(light ? DARKEN : LIGHTEN, style->background);
        rect.border = color_over(light ? LIGHTEN : DARKEN, style->background);
    } else if (style->has_background) {
        rect.fill = rect.border = style->background;
    }
    return rect;
}

color button_label_color(color background)
{
    return is_light(background) && background >> 24 >= 0x80 ? COLOR_BLACK : COLOR_WHITE;
}
