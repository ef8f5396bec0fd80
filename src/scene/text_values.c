#include "scene/text_values.h"

#include <string.h>

#include "scene/scan.h"
#include "text/text_style.h"

#define MAX_FONT_FACE 65535
#define MAX_OUTLINE 256
#define MAX_SHADOW_OFFSET 4096
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static bool scan_pixels(const char **text, int low, int high, int *pixels)
{
    int64_t number;
    if (!scan_integer(text, &number) || number < low || number > high)
        return false;
    scan_word(text, "px");
    *pixels = number;
    return true;
}

bool parse_font_size(const char *text, void *value, struct error *error)
{
    const char *at = text;
    return (scan_pixels(&at, 1, MAX_FONT_SIZE, value) && scan_end(&at)) ||
           fail_value(error, text, "a whole number of pixels from 1 to 4096");
}

bool parse_font_weight(const char *text, void *value, struct error *error)
{
    /* From 100 to 900. */
    static const char *const names[] = {"thin",     "extralight", "light",     "normal", "medium",
                                        "semibold", "bold",       "extrabold", "black",  NULL};
    int index;
    if (!parse_choice(text, names, &index, error))
        return parse_int(text, 100, 900, value, error) ||
               fail_value(error, text, "normal, bold or a number from 100 to 900");
    *(int *)value = 100 * (index + 1);
    return true;
}

bool parse_font_style(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {"normal", "italic", NULL};
    int index;
    if (!parse_choice(text, words, &index, error))
        return false;
    *(bool *)value = index;
    return true;
}

bool parse_font_face(const char *text, void *value, struct error *error)
{
    return parse_int(text, 0, MAX_FONT_FACE, value, error);
}

/* A language of 2 or 3 letters, then any subtags. `_` may stand for `-`, as in a locale's name. */
bool parse_lang(const char *text, void *value, struct error *error)
{
    size_t length = strspn(text, LETTERS);
    bool valid = length == 2 || length == 3;
    const char *at = text + length;
    for (; valid && (*at == '-' || *at == '_'); at += 1 + length) {
        length = strspn(at + 1, LETTERS "0123456789");
        valid = length >= 1 && length <= 8;
    }
    return valid && !*at ? parse_text(text, value, error)
                         : fail_value(error, text, "a language tag such as ja, sr or zh-TW");
}

bool parse_text_width(const char *text, void *value, struct error *error)
{
    const char *at = text;
    return (scan_pixels(&at, 1, MAX_SIDE, value) && scan_end(&at)) ||
           fail_value(error, text, "a whole number of pixels from 1 to 16384");
}

bool parse_radius(const char *text, void *value, struct error *error)
{
    const char *at = text;
    return (scan_pixels(&at, 0, INT32_MAX, value) && scan_end(&at)) ||
           fail_value(error, text, "a whole number of pixels, such as 0 or 12");
}

static bool is_center(const char *text)
{
    return is_word(text, "center") || is_word(text, "centre") || is_word(text, "middle");
}

bool parse_align(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [ALIGN_START] = "left", [ALIGN_CENTER] = "center", [ALIGN_END] = "right", NULL};
    return parse_choice(is_center(text) ? words[ALIGN_CENTER] : text, words, value, error);
}

bool parse_valign(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {
        [ALIGN_START] = "top", [ALIGN_CENTER] = "middle", [ALIGN_END] = "bottom", NULL};
    return parse_choice(is_center(text) ? words[ALIGN_CENTER] : text, words, value, error);
}

bool parse_line_height(const char *text, void *value, struct error *error)
{
    const char *at = text;
    int64_t number = 0;
    bool valid = scan_integer(&at, &number), is_percent = scan_word(&at, "%");
    /* A bare 1 or 2 is more likely a factor, as in CSS, than a height in pixels. */
    int low = is_percent || scan_word(&at, "px") ? 1 : 4;
    if (!valid || !scan_end(&at) || number < low || number > (is_percent ? 1000 : MAX_SIDE))
        return fail_value(error, text, "a height such as 120% of the font size, or 30px");
    *(struct line_height *)value = is_percent ? (struct line_height){.percent = number}
                                              : (struct line_height){.pixels = number};
    return true;
}

bool parse_overflow(const char *text, void *value, struct error *error)
{
    static const char *const words[] = {[OVERFLOW_CLIP] = "clip",
                                        [OVERFLOW_ELLIPSIS] = "ellipsis",
                                        [OVERFLOW_SHRINK] = "shrink",
                                        NULL};
    return parse_choice(text, words, value, error);
}

/* Skips what separates a length from the colour after it. False if nothing follows. */
static bool scan_to_color(const char **text)
{
    scan_word(text, ",");
    if (scan_end(text))
        return false;
    while (**text == ' ' || **text == '\t' || strncmp(*text, NO_BREAK_SPACE, 2) == 0)
        *text += **text == *NO_BREAK_SPACE ? 2 : 1;
    return true;
}

bool parse_outline(const char *text, void *value, struct error *error)
{
    struct text_outline *outline = value;
    const char *at = text;
    struct ratio width = {-1, 1};
    if (scan_number(&at, &width))
        scan_word(&at, "px");
    if (width.num < 0 || width.num > MAX_OUTLINE * width.den || !scan_to_color(&at))
        return fail_value(error, text, "a width of up to 256 pixels and a colour, such as 2 black");
    outline->width = mul_div_ceil(width.num, SUBPIXELS, width.den);
    return parse_color(at, &outline->color, error);
}

bool parse_border(const char *text, void *value, struct error *error)
{
    struct border *border = value;
    const char *at = text;
    if (!scan_pixels(&at, 0, MAX_SIDE, &border->width) || *at == '.' || !scan_to_color(&at))
        return fail_value(error, text, "a width in whole pixels and a colour, such as 2 white");
    return parse_color(at, &border->color, error);
}

bool parse_shadow(const char *text, void *value, struct error *error)
{
    struct text_shadow *shadow = value;
    const char *at = text;
    if (!scan_pixels(&at, -MAX_SHADOW_OFFSET, MAX_SHADOW_OFFSET, &shadow->offset.x) ||
        !scan_word(&at, ",") ||
        !scan_pixels(&at, -MAX_SHADOW_OFFSET, MAX_SHADOW_OFFSET, &shadow->offset.y) ||
        !scan_to_color(&at))
        return fail_value(error, text,
                          "an offset in whole pixels and a colour, such as 2, 3 black");
    return parse_color(at, &shadow->color, error);
}

bool parse_antialias(const char *text, void *value, struct error *error)
{
    bool on;
    if (!parse_switch(text, &on, error))
        return false;
    *(bool *)value = !on;
    return true;
}
