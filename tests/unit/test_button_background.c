/* The rounded rectangle behind a button's label. */
#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/hash.h"
#include "image/button_background.h"
#include "unit.h"

static struct picture *draw(struct button_style style, struct size size, bool pressed)
{
    struct budget budget = {.limit_bytes = UINT64_MAX};
    struct error error;
    struct rounded_rect rect = button_background(&style, size, pressed);
    struct picture *picture = rounded_rect_draw(&rect, &budget, &error);
    assert_non_null(picture);
    return picture;
}

static uint32_t pixel_at(const struct picture *picture, int x, int y)
{
    struct rect box = picture->box;
    return rect_contains(box, (struct point){x, y})
               ? picture->pixels[(y - box.y) * picture->stride + x - box.x]
               : 0;
}

TEST(a_button_with_no_style_has_the_released_pixels)
{
    static const int sides[] = {1, 2, 3, 4, 5, 9, 10, 31, 48, 63, 64, 97, 200};
    uint64_t hash = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(sides) * COUNT_OF(sides); i++) {
        struct size size = {sides[i / 2 % COUNT_OF(sides)], sides[i / 2 / COUNT_OF(sides)]};
        struct picture *picture = draw((struct button_style){0}, size, i % 2);
        for (int at = 0; at < size.width * size.height; at++)
            hash = hash_add(hash, pixel_at(picture, at % size.width, at / size.width));
        picture_destroy(picture);
    }
    assert_int_equal(hash, UINT64_C(0x464441389ab933c0));
}

TEST(a_background_with_radius_0_is_its_colour_up_to_the_corners)
{
    struct picture *picture =
        draw((struct button_style){true, true, 0x803366cc, 0}, (struct size){70, 64}, false);
    for (int at = 0; at < 70 * 64; at++)
        assert_int_equal(pixel_at(picture, at % 70, at / 70), premultiply(0x803366cc));
    picture_destroy(picture);
}

/* The share of a pixel inside a rounded rectangle, from 64 exact slices. */
static double area_inside(struct size size, double radius, int x, int y)
{
    double area = 0;
    for (int slice = 0; slice < 64; slice++) {
        double down = y + (slice + 0.5) / 64, dy = fmax(radius - fmin(down, size.height - down), 0);
        double left = radius - sqrt(radius * radius - dy * dy);
        area += fmax(fmin(x + 1, size.width - left) - fmax(x, left), 0) / 64;
    }
    return area;
}

TEST(corners_are_smooth_arcs_and_a_large_radius_gives_a_pill)
{
    static const struct {
        struct size size;
        int radius;
        double drawn_radius;
    } cases[] = {{{90, 40}, 7, 7},      {{90, 40}, 20, 20},   {{90, 40}, 21, 20},
                 {{90, 41}, 999, 20.5}, {{33, 80}, 17, 16.5}, {{50, 50}, INT32_MAX, 25}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct size size = cases[i].size;
        struct picture *picture =
            draw((struct button_style){true, true, COLOR_WHITE, cases[i].radius}, size, false);
        for (int y = 0; y < size.height; y++)
            for (int x = 0; x < size.width; x++)
                assert_float_equal((pixel_at(picture, x, y) >> 24),
                                   (255 * area_inside(size, cases[i].drawn_radius, x, y)), 6);
        picture_destroy(picture);
    }
}

/* The largest change of a channel between two premultiplied pixels, each drawn on a grey. */
static int change_on(int grey, uint32_t a, uint32_t b)
{
    int largest = 0;
    int behind = (int)multiply_255(grey, ~a >> 24) - (int)multiply_255(grey, ~b >> 24);
    for (int shift = 0; shift < 24; shift += 8)
        largest = max64(largest, abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff) + behind));
    return largest;
}

TEST(a_press_shows_whatever_the_background_and_the_backdrop)
{
    static const color alphas[] = {0, 0x20000000, 0x80000000, 0xff000000};
    static const color colors[] = {0, 0xffffff, 0x808080, 0x818181, 0xff0000, 0x00ff00, 0x0000ff};
    for (size_t i = 0; i < COUNT_OF(alphas) * COUNT_OF(colors); i++) {
        color background = alphas[i % COUNT_OF(alphas)] | colors[i / COUNT_OF(alphas)];
        struct button_style style = {.has_background = true, .background = background};
        struct picture *up = draw(style, (struct size){40, 20}, false),
                       *down = draw(style, (struct size){40, 20}, true);
        for (int grey = 0; grey <= 255; grey += 51) {
            int fill = change_on(grey, pixel_at(up, 20, 10), pixel_at(down, 20, 10));
            int border = change_on(grey, pixel_at(up, 20, 0), pixel_at(down, 20, 0));
            assert_in_range(background >> 24 == 0xff ? fill : max64(fill, border), 36, 255);
        }
        picture_destroy(up);
        picture_destroy(down);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_button_with_no_style_has_the_released_pixels),
        cmocka_unit_test(a_background_with_radius_0_is_its_colour_up_to_the_corners),
        cmocka_unit_test(corners_are_smooth_arcs_and_a_large_radius_gives_a_pill),
        cmocka_unit_test(a_press_shows_whatever_the_background_and_the_backdrop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
