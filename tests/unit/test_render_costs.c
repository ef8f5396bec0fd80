/* Limits on the cost of a frame: bytes written, allocations and memory. */
#include <stdlib.h>

#include "allocations.h"
#include "render_fixture.h"
#include "unit.h"

static const struct size full_hd = {1920, 1080};

/* Picture 0 is a 32x32 sprite, picture 1 a 640x480 photograph, and picture 2 is empty. */
static void init_fixture_for(struct render_fixture *fixture, struct renderer_config setup)
{
    static const struct size sizes[] = {{32, 32}, {640, 480}, {0, 0}};
    struct random random = {1};
    fixture_init(fixture, setup, 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        fixture_set_picture(fixture, i, random_bitmap(&random, sizes[i], ART_OPAQUE),
                            (struct point){0, 0});
}

static void init_fixture(struct render_fixture *fixture, struct size size)
{
    init_fixture_for(fixture, unscaled(size));
}

/* Covers a scene of 640x480 with a still batch. */
static struct draw_item *add_map(struct render_fixture *fixture)
{
    struct draw_item *tiles = fixture_add_batch(fixture, &fixture->scene, 300);
    for (int i = 0; i < 300; i++)
        tiles[i] = (struct draw_item){i % 20 * 32, i / 20 * 32, 0, 255};
    fixture->scene.batches.items[fixture->scene.batches.count - 1].still = true;
    return tiles;
}

static void scatter(struct render_fixture *fixture, struct random *random)
{
    for (size_t i = 0; i < fixture->scene.items.count; i++) {
        fixture->scene.items.items[i].x = random_between(random, -31, fixture->setup.scene.width);
        fixture->scene.items.items[i].y = random_between(random, -31, fixture->setup.scene.height);
    }
}

TEST(a_still_frame_writes_nothing_and_has_no_damage)
{
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){640, 480});
    fixture_add_batch(&fixture, &fixture.scene, 500);
    scatter(&fixture, &(struct random){1});
    for (int i = 0; i < MAX_SURFACES; i++)
        assert_int_equal(fixture_draw(&fixture, i), 640 * 480 * 4);
    for (int i = 0; i < MAX_SURFACES; i++) {
        assert_int_equal(fixture_draw(&fixture, i), 0);
        assert_int_equal(fixture.damage.count, 0);
    }
    fixture_finish(&fixture);
}

TEST(a_row_of_cells_is_repainted_only_where_they_changed)
{
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){640, 480});
    struct draw_item *cells = add_map(&fixture);
    fixture.scene.batches.items[0].still = false;
    fixture_draw(&fixture, 0);
    for (int i = 22; i < 32; i++)
        cells[i].opacity = i == 26 ? 255 : 100;
    assert_int_equal(fixture_check(&fixture, 0), 9 * 32 * 32 * 4);

    /* The last row moves up to the third, which leaves the rows between them alone. */
    for (int i = 280; i < 300; i++)
        cells[i].y = 64;
    assert_int_equal(fixture_check(&fixture, 0), 2 * 640 * 32 * 4);
    fixture_finish(&fixture);
}

TEST(a_lone_sprite_over_a_photograph_costs_the_cache_lines_under_it)
{
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){640, 480});
    fixture_add_batch(&fixture, &fixture.scene, 1)->picture = 1;
    struct draw_item *sprite = fixture_add_batch(&fixture, &fixture.scene, 1);
    fixture_draw(&fixture, 0);
    fixture_draw(&fixture, 1);
    uint64_t bytes = 0;
    for (int frame = 0; frame < 128; frame++) {
        sprite->x = sprite->y = frame + 1;
        bytes += fixture_draw(&fixture, frame % 2);
        assert_in_range(fixture.damage.count, 1, 2);
        assert_in_range(fixture.damage.rects[0].width, 33, 48);
    }
    /* Three positions span 34x34 pixels, which on average is 49x37 in whole blocks. */
    assert_in_range(bytes / 128, 34 * 34 * 4, 50 * 38 * 4);
    fixture_finish(&fixture);
}

static void check_lone_sprite(int degrees, enum pixel_format format)
{
    struct size upright = {650, 490};
    struct renderer_config setup = unscaled(upright);
    setup.rotation = degrees;
    setup.output = size_rotated(upright, degrees);
    struct render_fixture fixture;
    fixture_init_format(&fixture, setup, 0, format);
    fixture_set_picture(&fixture, 0,
                        random_bitmap(&(struct random){1}, (struct size){32, 32}, ART_OPAQUE),
                        (struct point){0, 0});
    struct draw_item *sprite = fixture_add_batch(&fixture, &fixture.scene, 1);
    size_t pixel_size = bytes_per_pixel(format);
    assert_int_equal(fixture_draw(&fixture, 0), pixel_size * 650 * 490);

    allocations_reset();
    for (int frame = 1; frame < 128; frame++) {
        sprite->x = sprite->y = frame;
        /* 33x33 pixels touch at most 48x40 in whole blocks, and 64x48 in cache lines and cells. */
        assert_in_range(fixture_draw(&fixture, 0), pixel_size * 32 * 32, pixel_size * 64 * 48);
        int damaged = 0;
        for (int i = 0; i < fixture.damage.count; i++)
            damaged += fixture.damage.rects[i].width * fixture.damage.rects[i].height;
        assert_in_range(damaged, 32 * 32, 48 * 40);
    }
    assert_int_equal(fixture_draw(&fixture, 0), 0);
    assert_int_equal(fixture.damage.count, 0);
    assert_int_equal(allocations_count(), 0);
    fixture_finish(&fixture);
}

TEST(a_lone_sprite_costs_few_bytes_and_no_allocation_at_every_angle_in_both_formats)
{
    for (int degrees = 0; degrees < 360; degrees += 90) {
        check_lone_sprite(degrees, FORMAT_XRGB8888);
        check_lone_sprite(degrees, FORMAT_RGB565);
    }
}

TEST(a_batch_that_grows_does_not_disturb_those_in_front)
{
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){640, 480});
    for (int count = 1; count < 4; count++) {
        draw_list_clear(&fixture.scene);
        fixture_add_batch(&fixture, &fixture.scene, count);
        *fixture_add_batch(&fixture, &fixture.scene, 1) = (struct draw_item){100, 100, 1, 255};
        assert_int_equal(fixture_check(&fixture, 0), count == 1 ? 640 * 480 * 4 : 32 * 32 * 4);
    }
    fixture_finish(&fixture);
}

TEST(a_steady_frame_allocates_nothing_wherever_the_items_go)
{
    struct random random = {2};
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){640, 480});
    struct draw_item *items = fixture_add_batch(&fixture, &fixture.scene, 3000);
    fixture_draw(&fixture, 0);

    allocations_reset();
    for (int frame = 0; frame < 20; frame++) {
        scatter(&fixture, &random);
        for (int i = 0; i < 3000; i++)
            items[i].picture = frame % 3;
        fixture.scene.batches.items[0].count = frame < 10 ? 3000 : random_between(&random, 0, 3000);
        fixture_draw(&fixture, frame % MAX_SURFACES);
    }
    assert_int_equal(allocations_count(), 0);
    fixture_finish(&fixture);
}

TEST(a_million_items_take_at_most_16_bytes_each)
{
    const struct size sizes[] = {full_hd, {3840, 2160}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct render_fixture fixture;
        init_fixture(&fixture, sizes[i]);
        /* All but the last hundred are empty, so that pixman has little to do. */
        struct draw_item *items = fixture_add_batch(&fixture, &fixture.scene, 1000000);
        for (int n = 0; n < 1000000 - 100; n++)
            items[n].picture = 2;
        scatter(&fixture, &(struct random){3});
        allocations_reset();
        fixture_draw(&fixture, 0);
        assert_in_range(allocations_bytes(), 1, 16 * 1000000);
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

static size_t bytes_for_1080p(int threads)
{
    struct error error;
    struct renderer_config setup = {.scene = full_hd, .output = full_hd, .threads = threads};
    allocations_reset();
    struct renderer *renderer = renderer_create(&setup, &error);
    assert_non_null(renderer);
    renderer_destroy(renderer);
    return allocations_bytes();
}

TEST(a_renderer_for_1080p_takes_under_200_kilobytes_and_80_for_each_further_thread)
{
    size_t alone = bytes_for_1080p(1);
    assert_in_range(alone, 1, 200000);
    assert_in_range(bytes_for_1080p(4) - alone, 1, 3 * 80000);
}

TEST(creation_survives_each_failed_allocation)
{
    struct renderer *renderer = NULL;
    for (size_t n = 1; !renderer; n++) {
        struct error error = {0};
        allocations_fail_nth(n);
        renderer = renderer_create(
            &(struct renderer_config){.scene = {2000, 1200}, .output = full_hd}, &error);
        assert_int_equal(allocations_failed(), !renderer);
        assert_int_equal(error.fault, renderer ? FAULT_NONE : FAULT_SYSTEM);
        assert_true(n > 1 || !renderer);
    }
    allocations_reset();
    renderer_destroy(renderer);
}

TEST(the_frame_after_one_that_ran_out_of_memory_is_right)
{
    bool drawn = false;
    for (size_t n = 1; !drawn; n++) {
        struct render_fixture fixture;
        struct error error;
        init_fixture(&fixture, (struct size){200, 100});
        fixture_add_batch(&fixture, &fixture.scene, 1);
        fixture_draw(&fixture, 0);
        for (int i = 0; i < 20; i++)
            fixture_add_batch(&fixture, &fixture.scene, 10);
        scatter(&fixture, &(struct random){n});

        allocations_fail_nth(n);
        drawn = renderer_draw(fixture.renderer, &fixture.scene, &fixture.overlay,
                              &fixture.surfaces[0], &fixture.damage, &error);
        assert_int_equal(allocations_failed(), !drawn);
        assert_true(n > 1 || !drawn);
        allocations_reset();
        fixture.scene.batches.count = 2;
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

TEST(a_lone_sprite_in_a_fitted_scene_costs_a_small_part_of_the_screen_and_no_allocation)
{
    for (enum filter filter = FILTER_SMOOTH; filter <= FILTER_NEAREST; filter++) {
        struct render_fixture fixture;
        init_fixture_for(&fixture, (struct renderer_config){.scene = {600, 400},
                                                            .output = full_hd,
                                                            .fit = FIT_CONTAIN,
                                                            .filter = filter});
        add_map(&fixture);
        struct draw_item *sprite = fixture_add_batch(&fixture, &fixture.scene, 1);
        assert_int_equal(fixture_draw(&fixture, 0), 1920 * 1080 * 4);
        allocations_reset();
        for (int frame = 1; frame < 64; frame++) {
            sprite->x = sprite->y = frame;
            /* 33x33 pixels touch at most 48x36 in whole blocks, or 136x103 after scaling. */
            assert_in_range(fixture_draw(&fixture, 0), 88 * 88 * 4, 160 * 108 * 4);
            int damaged = 0;
            for (int i = 0; i < fixture.damage.count; i++)
                damaged += fixture.damage.rects[i].width * fixture.damage.rects[i].height;
            assert_in_range(damaged, 88 * 88, 160 * 108);
        }
        assert_int_equal(allocations_count(), 0);
        fixture_finish(&fixture);
    }
}

TEST(only_still_batches_that_are_worth_it_get_a_backdrop)
{
    static const struct {
        size_t count;
        int first_picture;
        bool still, backdrop;
    } cases[] = {{300, 0, true, true},
                 {300, 0, false, false},
                 {10, 0, true, false},
                 {1, 1, true, false},
                 {10, 1, true, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct render_fixture fixture;
        init_fixture(&fixture, (struct size){640, 480});
        add_map(&fixture)->picture = cases[i].first_picture;
        fixture.scene.batches.items[0].count = cases[i].count;
        fixture.scene.batches.items[0].still = cases[i].still;
        allocations_reset();
        fixture_draw(&fixture, 0);
        assert_int_equal(allocations_bytes() >= 640 * 480 * sizeof(color), cases[i].backdrop);
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

TEST(one_changed_tile_of_a_backdrop_is_all_that_is_redrawn)
{
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){640, 480});
    struct draw_item *tiles = add_map(&fixture);
    fixture_check(&fixture, 0);
    assert_int_equal(fixture_check(&fixture, 0), 0);
    tiles[123].opacity = 100;
    assert_int_equal(fixture_check(&fixture, 0), 32 * 32 * 4);
    fixture_finish(&fixture);
}

TEST(a_scaled_frame_is_right_whichever_allocation_failed_before)
{
    bool refused = true;
    for (size_t n = 1; refused; n++) {
        struct render_fixture fixture;
        struct error error;
        init_fixture_for(&fixture, (struct renderer_config){.scene = {100, 60},
                                                            .output = {200, 100},
                                                            .fit = FIT_CONTAIN,
                                                            .filter = FILTER_NEAREST});
        fixture_draw(&fixture, 0);
        add_map(&fixture);
        fixture_add_batch(&fixture, &fixture.scene, 1)->x = 7;
        fixture_add_batch(&fixture, &fixture.overlay, 1);
        allocations_fail_nth(n);
        bool drawn = renderer_draw(fixture.renderer, &fixture.scene, &fixture.overlay,
                                   &fixture.surfaces[0], &fixture.damage, &error);
        refused = allocations_failed();
        assert_true(refused || (drawn && n > 1));
        allocations_reset();
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

/* A batch of one item. Picture 0 covers exactly 32 * 32 * 4 bytes of whole cache lines at (64, 64).
 */
struct test_batch {
    uint32_t picture;
    bool still;
};

/* Fills a list with the batches, which get ids, and leaves out the one at index `hidden`. */
static void list_batches(struct render_fixture *fixture, struct draw_list *list,
                         const struct test_batch *batches, int count, int hidden)
{
    draw_list_clear(list);
    for (int i = 0; i < count; i++) {
        if (i == hidden)
            continue;
        *fixture_add_batch(fixture, list, 1) =
            (struct draw_item){64, 64, batches[i].picture, 200 + i};
        list->batches.items[list->batches.count - 1].id = draw_batch_id(i / 2, i % 2);
        list->batches.items[list->batches.count - 1].still = batches[i].still;
    }
}

static void check_hiding(bool in_overlay, int small, unsigned still_bits)
{
    struct test_batch batches[3];
    for (int i = 0; i < 3; i++)
        batches[i] = (struct test_batch){i != small, still_bits >> i & 1};
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){320, 240});
    for (int frame = 0; frame < 4; frame++) {
        list_batches(&fixture, in_overlay ? &fixture.overlay : &fixture.scene, batches, 3,
                     frame % 2 ? small : -1);
        assert_int_equal(fixture_check(&fixture, 0), frame == 0 ? 320 * 240 * 4 : 32 * 32 * 4);
    }
    fixture_finish(&fixture);
}

/* Among the cases are those in which the other batches enter the backdrop, or leave it. */
TEST(hiding_or_showing_a_batch_repaints_only_its_own_area_wherever_it_is_in_the_list)
{
    for (int small = 0; small < 3; small++) {
        for (unsigned still_bits = 0; still_bits < 8; still_bits++)
            check_hiding(false, small, still_bits);
        check_hiding(true, small, 0);
    }
}

TEST(hiding_a_batch_of_the_scene_leaves_an_overlay_without_ids_alone)
{
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){320, 240});
    fixture_add_batch(&fixture, &fixture.scene, 1);
    *fixture_add_batch(&fixture, &fixture.overlay, 1) = (struct draw_item){0, 0, 1, 100};
    fixture_check(&fixture, 0);
    draw_list_clear(&fixture.scene);
    assert_int_equal(fixture_check(&fixture, 0), 32 * 32 * 4);
    fixture_finish(&fixture);
}

TEST(a_backdrop_that_changes_is_updated_only_in_the_tiles_that_are_drawn)
{
    static const struct test_batch batches[] = {{1, true}, {0, false}, {1, true}};
    struct render_fixture fixture;
    init_fixture(&fixture, (struct size){320, 240});
    list_batches(&fixture, &fixture.scene, batches, 3, -1);
    fixture_check(&fixture, 0);
    for (int frame = 1; frame < 4; frame++) {
        uint64_t before = renderer_stats(fixture.renderer).backdrop_bytes_written;
        list_batches(&fixture, &fixture.scene, batches, 3, frame % 2 ? 1 : -1);
        fixture_check(&fixture, 0);
        assert_int_equal(renderer_stats(fixture.renderer).backdrop_bytes_written - before,
                         64 * 32 * 4);
    }

    /* The tiles that were left stale are right once a sprite moves over them. */
    *fixture_add_batch(&fixture, &fixture.scene, 1) = (struct draw_item){200, 150, 0, 100};
    fixture_check(&fixture, 0);
    fixture_finish(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_frame_writes_nothing_and_has_no_damage),
        cmocka_unit_test(a_row_of_cells_is_repainted_only_where_they_changed),
        cmocka_unit_test(a_lone_sprite_over_a_photograph_costs_the_cache_lines_under_it),
        cmocka_unit_test(
            a_lone_sprite_costs_few_bytes_and_no_allocation_at_every_angle_in_both_formats),
        cmocka_unit_test(a_batch_that_grows_does_not_disturb_those_in_front),
        cmocka_unit_test(a_steady_frame_allocates_nothing_wherever_the_items_go),
        cmocka_unit_test(a_million_items_take_at_most_16_bytes_each),
        cmocka_unit_test(
            a_renderer_for_1080p_takes_under_200_kilobytes_and_80_for_each_further_thread),
        cmocka_unit_test(creation_survives_each_failed_allocation),
        cmocka_unit_test(the_frame_after_one_that_ran_out_of_memory_is_right),
        cmocka_unit_test(
            a_lone_sprite_in_a_fitted_scene_costs_a_small_part_of_the_screen_and_no_allocation),
        cmocka_unit_test(only_still_batches_that_are_worth_it_get_a_backdrop),
        cmocka_unit_test(one_changed_tile_of_a_backdrop_is_all_that_is_redrawn),
        cmocka_unit_test(a_scaled_frame_is_right_whichever_allocation_failed_before),
        cmocka_unit_test(
            hiding_or_showing_a_batch_repaints_only_its_own_area_wherever_it_is_in_the_list),
        cmocka_unit_test(hiding_a_batch_of_the_scene_leaves_an_overlay_without_ids_alone),
        cmocka_unit_test(a_backdrop_that_changes_is_updated_only_in_the_tiles_that_are_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
