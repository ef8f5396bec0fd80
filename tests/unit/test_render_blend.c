/* Blend modes, against their formulas and against pixman's operators. */
#include <math.h>
#include <pixman.h>
#include <stdlib.h>

#include "render_fixture.h"
#include "unit.h"

static const char *const caps[] = {"c", "sse2", "avx2"};
static const struct size size = {150, 70};

/* An opaque picture, and over it a translucent one with this blend mode, tint, opacity and clip. */
static void draw_two_pictures(struct render_fixture *fixture, uint64_t seed, enum blend blend)
{
    struct random random = {seed};
    struct renderer_config setup = unscaled(size);
    setup.cpu = caps[seed % COUNT_OF(caps)];
    fixture_init(fixture, setup, 0);
    for (int i = 0; i < 2; i++) {
        fixture_set_picture(fixture, i,
                            random_bitmap(&random, size, i ? ART_TRANSLUCENT : ART_OPAQUE),
                            (struct point){0, 0});
        fixture_add_batch(fixture, &fixture->scene, 1)->picture = i;
    }
    struct draw_batch *batch = &fixture->scene.batches.items[1];
    batch->blend = blend;
    if (seed & 1)
        batch->tint = random_between(&random, 0, 0xffffff);
    if (seed & 2)
        fixture->scene.items.items[1].opacity = random_between(&random, 1, 254);
    if (seed & 4)
        batch->clip = (struct rect){3, 5, 130, 61};
    fixture_draw(fixture, 0);
}

static color factor_of(const struct render_fixture *fixture)
{
    return premultiply((uint32_t)fixture->scene.items.items[1].opacity << 24 |
                       fixture->scene.batches.items[1].tint);
}

static void assert_within_one_level(const struct render_fixture *fixture, const color *expected)
{
    const uint8_t *got = fixture->surfaces[0].pixels, *want = (const uint8_t *)expected;
    for (size_t i = 0; i < sizeof(color) * size.width * size.height; i++)
        if (abs(got[i] - want[i]) > 1)
            fail_msg("byte %zu is %d, not %d", i, got[i], want[i]);
}

static double channel(color pixel, int shift)
{
    return (pixel >> shift & 0xff) / 255.0;
}

static color exact_blend(color front, color factor, color back, enum blend blend)
{
    color result = 0;
    double a = channel(front, 24) * channel(factor, 24);
    for (int shift = 0; shift < 32; shift += 8) {
        double s = channel(front, shift) * channel(factor, shift), d = channel(back, shift);
        double value = blend == BLEND_ADD ? fmin(s + d, 1) : d * (s + 1 - a);
        result |= (color)lround(value * 255) << shift;
    }
    return result;
}

TEST(add_and_multiply_are_within_one_level_of_their_formulas)
{
    for (uint64_t seed = 0; seed < 48; seed++) {
        struct render_fixture fixture;
        enum blend blend = seed < 24 ? BLEND_ADD : BLEND_MULTIPLY;
        draw_two_pictures(&fixture, seed, blend);
        struct rect clip = fixture.scene.batches.items[1].clip;
        for (int y = clip.y; y < clip.y + clip.height; y++) {
            color *back = bitmap_row(&fixture.premultiplied[0], y);
            const color *front = bitmap_row(&fixture.premultiplied[1], y);
            for (int x = clip.x; x < clip.x + clip.width; x++)
                back[x] = exact_blend(front[x], factor_of(&fixture), back[x], blend);
        }
        assert_within_one_level(&fixture, fixture.premultiplied[0].pixels);
        fixture_finish(&fixture);
    }
}

static pixman_image_t *image_of(color *pixels, struct size extent)
{
    return pixman_image_create_bits(PIXMAN_a8r8g8b8, extent.width, extent.height, pixels,
                                    extent.width * sizeof(color));
}

/* render_fixture.c uses PIXMAN_OP_ADD itself, and expects the same bytes. */
TEST(multiply_is_within_one_level_of_the_operator_in_pixman)
{
    for (uint64_t seed = 0; seed < 24; seed++) {
        struct render_fixture fixture;
        draw_two_pictures(&fixture, seed, BLEND_MULTIPLY);
        struct rect clip = fixture.scene.batches.items[1].clip;
        pixman_image_t *back = image_of(fixture.premultiplied[0].pixels, size);
        pixman_image_t *front = image_of(fixture.premultiplied[1].pixels, size);
        pixman_image_t *factor = image_of(NULL, (struct size){1, 1});
        *pixman_image_get_data(factor) = factor_of(&fixture);
        pixman_image_set_repeat(factor, PIXMAN_REPEAT_NORMAL);
        pixman_image_set_component_alpha(factor, true);
        pixman_image_composite32(PIXMAN_OP_SRC, front, factor, front, 0, 0, 0, 0, 0, 0, size.width,
                                 size.height);
        pixman_image_composite32(PIXMAN_OP_MULTIPLY, front, NULL, back, clip.x, clip.y, 0, 0,
                                 clip.x, clip.y, clip.width, clip.height);
        assert_within_one_level(&fixture, fixture.premultiplied[0].pixels);
        pixman_image_unref(back);
        pixman_image_unref(front);
        pixman_image_unref(factor);
        fixture_finish(&fixture);
    }
}

TEST(an_opaque_picture_that_is_added_or_multiplied_hides_nothing)
{
    for (enum blend blend = BLEND_ADD; blend <= BLEND_MULTIPLY; blend++) {
        struct render_fixture fixture;
        draw_two_pictures(&fixture, 0, blend);
        fixture_set_picture(&fixture, 1, random_bitmap(&(struct random){9}, size, ART_OPAQUE),
                            (struct point){0, 0});
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(add_and_multiply_are_within_one_level_of_their_formulas),
        cmocka_unit_test(multiply_is_within_one_level_of_the_operator_in_pixman),
        cmocka_unit_test(an_opaque_picture_that_is_added_or_multiplied_hides_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
