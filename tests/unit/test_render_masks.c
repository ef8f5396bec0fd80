/* Masks: the shapes, and the cases that the random scenes of test_render_pixels.c seldom reach. */
#include <math.h>
#include <stdlib.h>

#include "allocations.h"
#include "render/canvas.h"
#include "render/mask_shape.h"
#include "render_fixture.h"
#include "unit.h"

static const struct size size = {150, 70};

enum {
    WHITE, /* as large as the scene */
    PHOTO, /* likewise */
    DOT,
};

static void init_fixture(struct render_fixture *fixture)
{
    struct random random = {1};
    struct point origin = {0, 0};
    fixture_init(fixture, unscaled(size), 0);
    fixture->scene.background = COLOR_BLACK;
    struct bitmap white = random_bitmap(&random, size, ART_OPAQUE);
    memset(white.pixels, 0xff, sizeof(color) * size.width * size.height);
    fixture_set_picture(fixture, WHITE, white, origin);
    fixture_set_picture(fixture, PHOTO, random_bitmap(&random, size, ART_OPAQUE), origin);
    fixture_set_picture(fixture, DOT, random_bitmap(&random, (struct size){1, 1}, ART_OPAQUE),
                        origin);
}

/* Adds a batch of one item. */
static struct draw_batch *add_picture(struct render_fixture *fixture, int picture, uint32_t mask)
{
    fixture_add_batch(fixture, &fixture->scene, 1)->picture = picture;
    struct draw_batch *batch = &fixture->scene.batches.items[fixture->scene.batches.count - 1];
    batch->mask = mask;
    return batch;
}

static uint32_t add_fade(struct render_fixture *fixture, uint32_t parent, uint8_t opacity)
{
    return draw_list_add_mask(&fixture->scene,
                              (struct draw_mask){.parent = parent, .opacity = opacity});
}

static int level_at(const struct render_fixture *fixture, int x, int y)
{
    return fixture->surfaces[0].pixels[(y * size.width + x) * sizeof(color)];
}

/* Draws white on black through a shape, so that each pixel shows its coverage. */
static void draw_shape(struct render_fixture *fixture, struct rect rect, struct transform transform,
                       enum filter filter)
{
    draw_list_clear(&fixture->scene);
    struct draw_mask mask = {
        .opacity = 255, .has_shape = true, .filter = filter, .rect = rect, .transform = transform};
    add_picture(fixture, WHITE, draw_list_add_mask(&fixture->scene, mask));
    fixture_draw(fixture, 0);
}

static void assert_only_white_in(const struct render_fixture *fixture, struct rect rect)
{
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            bool inside = !rect_is_empty(rect_intersect(rect, (struct rect){x, y, 1, 1}));
            assert_int_equal(level_at(fixture, x, y), inside ? 255 : 0);
        }
    }
}

static struct transform moved(struct transform transform, double x, double y)
{
    transform.origin = (struct fine_point){x * FIXED_ONE, y * FIXED_ONE};
    return transform;
}

TEST(edges_between_pixels_are_exact_under_flips_and_quarter_turns)
{
    static const struct rect turned[] = {
        {70, 30, 42, 26}, {44, 30, 26, 40}, {28, 4, 42, 26}, {70, 0, 26, 30}};
    struct render_fixture fixture;
    init_fixture(&fixture);
    for (enum filter filter = FILTER_SMOOTH; filter <= FILTER_NEAREST; filter++) {
        struct rect rect = {0, 0, 21, 13};
        for (uint32_t i = 0; i < COUNT_OF(turned); i++) {
            draw_shape(&fixture, rect,
                       moved(transform_scale_turn(2 * FIXED_ONE, 2 * FIXED_ONE, i << 30), 70, 30),
                       filter);
            assert_only_white_in(&fixture, turned[i]);
        }
        draw_shape(&fixture, rect, moved(transform_scale_turn(-FIXED_ONE, FIXED_ONE, 0), 70, 30),
                   filter);
        assert_only_white_in(&fixture, (struct rect){49, 30, 21, 13});
    }
    fixture_finish(&fixture);
}

TEST(an_edge_through_a_pixel_gives_it_its_share_or_with_nearest_rounds_up)
{
    struct render_fixture fixture;
    init_fixture(&fixture);
    draw_shape(&fixture, (struct rect){0, 0, 20, 10}, moved(TRANSFORM_IDENTITY, 10.25, 5.5),
               FILTER_SMOOTH);
    assert_int_equal(level_at(&fixture, 10, 8), 191);
    assert_int_equal(level_at(&fixture, 11, 8), 255);
    assert_int_equal(level_at(&fixture, 30, 8), 64);
    assert_int_equal(level_at(&fixture, 30, 15), 32);
    draw_shape(&fixture, (struct rect){0, 0, 20, 10}, moved(TRANSFORM_IDENTITY, 10.5, 5.5),
               FILTER_NEAREST);
    assert_only_white_in(&fixture, (struct rect){11, 6, 20, 10});
    draw_shape(&fixture, (struct rect){0, 0, 20, 10},
               moved(transform_scale_turn(-FIXED_ONE, -FIXED_ONE, 0), 30.5, 15.5), FILTER_NEAREST);
    assert_only_white_in(&fixture, (struct rect){11, 6, 20, 10});
    fixture_finish(&fixture);
}

/* The level of a pixel, from a grid of `side` by `side` points that are mapped back to the rect. */
static int sampled_level(struct rect rect, const struct transform *transform, struct point pixel,
                         int side)
{
    double determinant =
        (double)transform->xx * transform->yy - (double)transform->xy * transform->yx;
    int inside = 0;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            double x = (pixel.x + (column + 0.5) / side) * FIXED_ONE - transform->origin.x;
            double y = (pixel.y + (row + 0.5) / side) * FIXED_ONE - transform->origin.y;
            double u = (transform->yy * x - transform->xy * y) / determinant - rect.x;
            double v = (transform->xx * y - transform->yx * x) / determinant - rect.y;
            inside += u > 0 && u < rect.width && v > 0 && v < rect.height;
        }
    }
    return inside * 255 / (side * side);
}

TEST(a_turned_shape_covers_the_pixels_that_its_inverse_finds)
{
    struct render_fixture fixture;
    init_fixture(&fixture);
    struct random random = {2};
    struct rect rect = {-30, -10, 50, 25};
    for (int round = 0; round < 12; round++) {
        bool soft = round % 2;
        fixed scale = random_between(&random, FIXED_ONE / 4, 3 * FIXED_ONE) * (round & 2 ? -1 : 1);
        struct transform transform =
            moved(transform_scale_turn(scale, FIXED_ONE, random_next(&random)), 70.3, 33.9);
        transform.xy += transform.xx / 8;
        transform.yy += transform.yx / 8;
        draw_shape(&fixture, rect, transform, soft ? FILTER_SMOOTH : FILTER_NEAREST);
        int64_t total_error = 0;
        for (int y = 0; y < size.height; y++) {
            for (int x = 0; x < size.width; x++) {
                int error = level_at(&fixture, x, y) -
                            sampled_level(rect, &transform, (struct point){x, y}, soft ? 8 : 1);
                /* Both the grid and the linear ramp only estimate the area. */
                assert_in_range(abs(error), 0, soft ? 40 : 0);
                total_error += error;
            }
        }
        assert_in_range(llabs(total_error), 0, 2 * 255);
    }
    fixture_finish(&fixture);
}

TEST(a_shape_with_no_area_shows_nothing)
{
    static const struct transform flat[] = {
        {0}, {.xx = FIXED_ONE}, {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX, {0, 0}}};
    struct render_fixture fixture;
    init_fixture(&fixture);
    for (size_t i = 0; i < COUNT_OF(flat); i++) {
        draw_shape(&fixture, rect_of_size(size), moved(flat[i], 20.5, 20.5), FILTER_SMOOTH);
        assert_only_white_in(&fixture, (struct rect){0});
    }
    draw_shape(&fixture, (struct rect){5, 5, 0, 40}, moved(TRANSFORM_IDENTITY, 0.5, 0),
               FILTER_SMOOTH);
    assert_only_white_in(&fixture, (struct rect){0});
    fixture_finish(&fixture);
}

TEST(huge_and_distant_shapes_keep_their_edges_in_place)
{
    struct render_fixture fixture;
    init_fixture(&fixture);
    struct transform huge = transform_scale_turn(INT32_MAX, INT32_MAX, 0);
    draw_shape(&fixture, (struct rect){0, 0, INT32_MAX, INT32_MAX}, moved(huge, 40, 9),
               FILTER_SMOOTH);
    assert_only_white_in(&fixture, (struct rect){40, 9, 200, 200});

    struct transform far =
        transform_translation((struct fine_point){-MAX_TRANSLATION, -MAX_TRANSLATION});
    draw_shape(&fixture, (struct rect){0, 0, (1 << 30) + 33, (1 << 30) + 21}, far, FILTER_SMOOTH);
    assert_only_white_in(&fixture, (struct rect){0, 0, 33, 21});

    for (uint32_t i = 0; i < 16; i++) {
        struct transform turned = transform_scale_turn(INT32_MAX, -INT32_MAX, i * 0x12345678);
        turned.origin = (struct fine_point){i & 1 ? MAX_TRANSLATION : -MAX_TRANSLATION,
                                            i & 2 ? MAX_TRANSLATION : -MAX_TRANSLATION};
        draw_shape(&fixture, (struct rect){-100000, -100000, 200000, 200000}, turned,
                   FILTER_SMOOTH);
        assert_only_white_in(&fixture, rect_of_size(size));
        draw_shape(&fixture, (struct rect){-1000, -1000, 2000, 2000}, turned, FILTER_SMOOTH);
        assert_only_white_in(&fixture, (struct rect){0});
    }
    fixture_finish(&fixture);
}

TEST(a_run_fades_as_one_picture_in_or_out_of_the_backdrop)
{
    for (int still = 0; still < 8; still++) {
        struct render_fixture fixture;
        init_fixture(&fixture);
        uint32_t outer = add_fade(&fixture, 0, 100);
        add_picture(&fixture, PHOTO, add_fade(&fixture, outer, 200))->still = still & 1;
        add_picture(&fixture, PHOTO, outer)->still = still & 2;
        add_picture(&fixture, WHITE, add_fade(&fixture, outer, 255))->still = still & 4;
        fixture_draw(&fixture, 0);
        for (int x = 0; x < size.width; x++)
            assert_int_equal(level_at(&fixture, x, x % size.height), 100);
        assert_int_equal(renderer_stats(fixture.renderer).backdrop_bytes_written > 0, still == 7);
        fixture_finish(&fixture);
    }
}

TEST(moving_a_batch_to_another_mask_that_looks_the_same_is_redrawn)
{
    for (int still = 0; still < 2; still++) {
        struct render_fixture fixture;
        init_fixture(&fixture);
        uint32_t first = add_fade(&fixture, 0, 100), second = add_fade(&fixture, 0, 100);
        add_picture(&fixture, PHOTO, first)->still = still;
        struct draw_batch *front = add_picture(&fixture, WHITE, first);
        front->still = still;
        fixture_check(&fixture, 0);
        front->mask = second;
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

TEST(a_mask_that_keeps_its_id_costs_nothing_when_its_number_changes)
{
    struct render_fixture fixture;
    init_fixture(&fixture);
    for (int frame = 0; frame < 3; frame++) {
        draw_list_clear(&fixture.scene);
        for (int i = frame; i < 2; i++)
            add_fade(&fixture, 0, 1);
        struct draw_mask mask = {.id = draw_batch_id(7, 0), .opacity = 100};
        add_picture(&fixture, PHOTO, draw_list_add_mask(&fixture.scene, mask));
        assert_int_equal(fixture_check(&fixture, 0) > 0, frame == 0);
    }
    fixture_finish(&fixture);
}

TEST(a_soft_edge_is_the_same_wherever_the_scene_lies_on_the_screen)
{
    const struct rect screen = {0, 0, 4000, 4000};
    const struct point origin = {3001, 1777};
    struct random random = {1};
    for (int shape = 0; shape < 400; shape++) {
        const struct draw_mask mask = {
            .filter = FILTER_SMOOTH,
            .rect = {-30, -20, 70, 50},
            .transform = transform_scale_turn(FIXED_ONE, FIXED_ONE, random_next(&random))};
        struct mask_shape here = mask_shape_of(&mask, (struct point){0, 0}, screen);
        struct mask_shape there = mask_shape_of(&mask, origin, screen);
        for (int y = 0; y < 50; y++)
            for (int x = 0; x < 50; x++)
                assert_int_equal(
                    mask_shape_coverage(&there, (struct point){origin.x + x, origin.y + y}),
                    mask_shape_coverage(&here, (struct point){x, y}));
    }
}

TEST(masks_nest_to_the_limit_and_survive_each_failed_allocation)
{
    bool drawn = false;
    for (size_t n = 1; !drawn; n++) {
        struct render_fixture fixture;
        struct error error;
        init_fixture(&fixture);
        uint32_t mask = 0;
        for (int depth = 0; depth < MAX_MASK_DEPTH; depth++)
            mask = add_fade(&fixture, mask, 250);
        add_picture(&fixture, PHOTO, mask);
        add_picture(&fixture, DOT, mask / 2);
        allocations_fail_nth(n);
        drawn = renderer_draw(fixture.renderer, &fixture.scene, &fixture.overlay,
                              &fixture.surfaces[0], &fixture.damage, &error);
        assert_int_equal(allocations_failed(), !drawn);
        allocations_reset();
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

/* The list of blits fills up inside the inner mask, so both runs begin among the other items. */
TEST(a_run_can_have_more_visible_items_than_a_tile_has_blits)
{
    struct render_fixture fixture;
    init_fixture(&fixture);
    add_picture(&fixture, PHOTO, 0);
    uint32_t outer = add_fade(&fixture, 0, 180);
    add_picture(&fixture, WHITE, outer);
    struct draw_mask inner = {.parent = outer,
                              .opacity = 255,
                              .has_shape = true,
                              .rect = {0, 0, 60, 40},
                              .transform = transform_scale_turn(FIXED_ONE, FIXED_ONE, 1 << 26)};
    uint32_t mask = draw_list_add_mask(&fixture.scene, inner);
    add_picture(&fixture, PHOTO, mask);
    struct draw_item *dots = fixture_add_batch(&fixture, &fixture.scene, 3 * MAX_BLITS / 2);
    for (int i = 0; i < 3 * MAX_BLITS / 2; i++)
        dots[i] = (struct draw_item){i % TILE_WIDTH, i / TILE_WIDTH, DOT, 255};
    fixture.scene.batches.items[3].mask = mask;
    fixture_check(&fixture, 0);
    fixture_finish(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_between_pixels_are_exact_under_flips_and_quarter_turns),
        cmocka_unit_test(an_edge_through_a_pixel_gives_it_its_share_or_with_nearest_rounds_up),
        cmocka_unit_test(a_turned_shape_covers_the_pixels_that_its_inverse_finds),
        cmocka_unit_test(a_shape_with_no_area_shows_nothing),
        cmocka_unit_test(huge_and_distant_shapes_keep_their_edges_in_place),
        cmocka_unit_test(a_run_fades_as_one_picture_in_or_out_of_the_backdrop),
        cmocka_unit_test(moving_a_batch_to_another_mask_that_looks_the_same_is_redrawn),
        cmocka_unit_test(a_mask_that_keeps_its_id_costs_nothing_when_its_number_changes),
        cmocka_unit_test(a_soft_edge_is_the_same_wherever_the_scene_lies_on_the_screen),
        cmocka_unit_test(masks_nest_to_the_limit_and_survive_each_failed_allocation),
        cmocka_unit_test(a_run_can_have_more_visible_items_than_a_tile_has_blits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
