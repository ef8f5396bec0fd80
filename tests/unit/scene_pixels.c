#include "scene_pixels.h"

#include "unit.h"

#include <stdlib.h>

#include "render_fixture.h"

struct bitmap pixels_of_list(const struct draw_list *list, struct size size)
{
    struct error error;
    struct renderer_config config = unscaled(size);
    struct renderer *renderer = renderer_create(&config, &error);
    struct bitmap bitmap = {.pixels = calloc((size_t)size.width * size.height, sizeof(color)),
                            .width = size.width,
                            .height = size.height};
    struct surface surface = {(uint8_t *)bitmap.pixels, size, size.width * sizeof(color),
                              FORMAT_XRGB8888, 0};
    assert_true(renderer && renderer_draw(renderer, list, &(struct draw_list){0}, &surface,
                                          &(struct damage){0}, &error));
    renderer_destroy(renderer);
    return bitmap;
}

struct bitmap pixels_of_scene(const char *text, flicks time)
{
    struct scene_fixture it;
    scene_fixture_init(&it, text, 60);
    scene_fixture_draw_at(&it, time);
    struct bitmap bitmap = pixels_of_list(&it.list, it.scene->plan.size);
    scene_fixture_finish(&it);
    return bitmap;
}

/* Frees both. */
static void assert_equal_and_not_blank(struct bitmap a, struct bitmap b, const char *text)
{
    bool is_blank = true;
    for (int i = 0; i < a.width * a.height; i++) {
        if (a.pixels[i] != b.pixels[i])
            fail_msg("pixel %d,%d is %08x, not %08x, in %s", i % a.width, i / a.width, a.pixels[i],
                     b.pixels[i], text);
        is_blank &= a.pixels[i] == a.pixels[0];
    }
    assert_false(is_blank);
    free(a.pixels);
    free(b.pixels);
}

void assert_same_pixels(const char *text, const char *other, flicks time)
{
    assert_equal_and_not_blank(pixels_of_scene(text, time), pixels_of_scene(other, time), text);
}

void assert_fixture_looks_like(struct scene_fixture *fixture, const char *other, flicks time)
{
    scene_fixture_draw_at(fixture, time);
    assert_equal_and_not_blank(pixels_of_list(&fixture->list, fixture->scene->plan.size),
                               pixels_of_scene(other, time), other);
}
