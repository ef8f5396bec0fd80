/* Limits on the cost of transformed items: bytes written, samples, allocations and memory. */
#include <stdlib.h>

#include "allocations.h"
#include "render/mipmap_cache.h"
#include "render/sampler.h"
#include "render_fixture.h"
#include "unit.h"

#define EIGHTH_TURN (UINT32_C(1) << 29)

enum {
    LOGO,
    PHOTO
};

static void set_picture(struct render_fixture *fixture, int index, struct size size, enum art art)
{
    fixture_set_picture(fixture, index, random_bitmap(&(struct random){index}, size, art),
                        (struct point){-size.width / 2, -size.height / 2});
}

static struct transform centred(struct size size, fixed scale, uint32_t angle)
{
    struct transform transform = transform_scale_turn(scale, scale, angle);
    transform.origin = (struct fine_point){size.width * FIXED_ONE / 2, size.height * FIXED_ONE / 2};
    return transform;
}

/* Adds a smooth batch of one item. The result is valid until the next is added. */
static struct transform *add_item(struct render_fixture *fixture, int picture)
{
    fixture_add_batch(fixture, &fixture->scene, 1)->picture = picture;
    return fixture_transform_batch(&fixture->scene, FILTER_SMOOTH);
}

TEST(a_spinning_logo_on_a_photo_writes_its_bounding_box_and_nothing_once_it_stops)
{
    struct size size = {1920, 1080};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(size), 0);
    set_picture(&fixture, LOGO, (struct size){100, 100}, ART_SOFT);
    set_picture(&fixture, PHOTO, size, ART_OPAQUE);
    *fixture_add_batch(&fixture, &fixture.scene, 1) = (struct draw_item){960, 540, PHOTO, 255};
    struct transform *logo = add_item(&fixture, LOGO);
    fixture_draw(&fixture, 0);
    for (uint32_t frame = 0; frame < 30; frame++) {
        *logo = centred(size, FIXED_ONE, frame * (EIGHTH_TURN / 15));
        /* The diagonal is 143 pixels with its soft edges: 160 in cache lines, and 144 in blocks. */
        assert_in_range(fixture_draw(&fixture, 0), 100 * 100 * 4, 160 * 144 * 4);
    }
    assert_int_equal(fixture_draw(&fixture, 0), 0);
    fixture_finish(&fixture);
}

TEST(a_still_transformed_photo_is_sampled_once_into_the_backdrop)
{
    struct size size = {320, 200};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(size), 0);
    set_picture(&fixture, LOGO, (struct size){20, 20}, ART_SOFT);
    set_picture(&fixture, PHOTO, (struct size){80, 50}, ART_OPAQUE);
    *add_item(&fixture, PHOTO) = centred(size, 4 * FIXED_ONE, 0);
    fixture.scene.batches.items[0].still = true;
    struct draw_item *logo = fixture_add_batch(&fixture, &fixture.scene, 1);
    for (; logo->x < 100; logo->x += 20) {
        fixture_check(&fixture, 0);
        assert_int_equal(renderer_stats(fixture.renderer).backdrop_bytes_written, 320 * 200 * 4);
    }
    fixture_finish(&fixture);
}

TEST(a_turned_bar_is_sampled_only_near_itself_and_hides_what_is_behind_its_middle)
{
    struct size size = {2000, 100};
    struct picture *bar = random_picture(&(struct random){1}, size, ART_OPAQUE);
    struct transform turn = transform_scale_turn(FIXED_ONE, FIXED_ONE, EIGHTH_TURN);
    turn.origin.x = fixed_from_int(100);
    struct mapping mapping;
    mapping_init(&mapping, bar, &turn, &(struct mapping_batch){.clip = {0, 0, 1600, 1600}});
    int touched = 0, opaque = 0;
    for (int y = 0; y < 1600; y += TILE_HEIGHT) {
        for (int x = 0; x < 1600; x += TILE_WIDTH) {
            struct tile_item item = {&mapping, {x, y}};
            touched += __builtin_popcountll(sampler_touched_blocks(item, ALL_BLOCKS));
            opaque += __builtin_popcountll(sampler_opaque_blocks(item, ALL_BLOCKS));
        }
    }
    int area = size.width * size.height / BLOCK_PIXELS;
    assert_in_range(touched, area, area * 11 / 10);
    assert_in_range(opaque, area * 9 / 10, area);
    picture_destroy(bar);
}

TEST(a_pulsing_animated_sprite_allocates_only_in_its_first_frame)
{
    struct size size = {200, 200};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(size), 0);
    for (int i = 0; i < FIXTURE_PICTURES; i++)
        set_picture(&fixture, i, (struct size){100 + i, 100}, ART_SOFT);
    struct transform *sprite = add_item(&fixture, 0);
    *sprite = centred(size, FIXED_ONE, 0);
    fixture_draw(&fixture, 0);
    allocations_reset();
    for (int frame = 1; frame <= 100; frame++) {
        fixture.scene.items.items[0].picture = frame % FIXTURE_PICTURES;
        *sprite = centred(size, FIXED_ONE / frame, 0);
        fixture_draw(&fixture, 0);
    }
    assert_int_equal(allocations_count(), 0);
    fixture_finish(&fixture);
}

TEST(a_transformed_frame_is_right_whichever_allocation_failed_before)
{
    struct size size = {100, 50};
    bool drawn = false;
    for (size_t n = 1; !drawn; n++) {
        struct render_fixture fixture;
        fixture_init(&fixture, unscaled(size), 0);
        set_picture(&fixture, PHOTO, (struct size){200, 200}, ART_SOFT);
        *add_item(&fixture, PHOTO) = centred(size, FIXED_ONE / 3, EIGHTH_TURN);
        fixture.scene.batches.items[0].still = true;
        *add_item(&fixture, PHOTO) = centred(size, FIXED_ONE / 5, 0);
        allocations_fail_nth(n);
        (void)renderer_draw(fixture.renderer, &fixture.scene, &fixture.overlay,
                            &fixture.surfaces[0], &fixture.damage, &(struct error){0});
        drawn = !allocations_failed();
        allocations_reset();
        fixture_check(&fixture, 0);
        fixture_finish(&fixture);
    }
}

/* The cache has 16 MiB here, and each picture's mipmap takes 2 MB. */
TEST(pixels_are_the_same_when_the_cache_is_full_and_after_it_is_emptied)
{
    struct size size = {130, 70};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled(size), 0);
    for (int i = 0; i < FIXTURE_PICTURES; i++)
        set_picture(&fixture, i, (struct size){1000, 1000}, ART_TRANSLUCENT);
    for (int frame = 0; frame < 2; frame++) {
        draw_list_clear(&fixture.scene);
        for (int i = 0; i < FIXTURE_PICTURES; i++) {
            struct transform *transform = add_item(&fixture, i);
            fixed whole = FIXED_ONE * 501 / 1000, reduced = FIXED_ONE * 41 / 100;
            *transform = transform_scale_turn(frame ? whole : reduced, frame ? reduced : whole,
                                              i * EIGHTH_TURN / 3);
            transform->origin.x = fixed_from_int(-120);
        }
        fixture_check(&fixture, 0);
    }
    fixture_finish(&fixture);
}

TEST(a_cached_mipmap_is_found_again_until_a_frame_needs_its_room)
{
    struct picture *pictures[3];
    for (int i = 0; i < 3; i++)
        pictures[i] = random_picture(&(struct random){i}, (struct size){100, 100}, ART_OPAQUE);
    struct mipmap_level half = {{.factor = 2}, {.factor = 2}};
    struct mipmap_cache cache = {0};
    assert_true(mipmap_cache_reserve(&cache, MIPMAP_PIXELS(50, 50) * sizeof(uint32_t) * 5 / 2));

    /* One frame's mipmaps do not evict each other. */
    mipmap_cache_begin_frame(&cache);
    const uint32_t *first = mipmap_cache_get(&cache, pictures[0], half).pixels;
    assert_non_null(mipmap_cache_get(&cache, pictures[1], half).pixels);
    assert_null(mipmap_cache_get(&cache, pictures[2], half).pixels);
    assert_false(mipmap_cache_make_room(&cache));

    mipmap_cache_begin_frame(&cache);
    assert_ptr_equal(mipmap_cache_get(&cache, pictures[0], half).pixels, first);
    assert_null(mipmap_cache_get(&cache, pictures[2], half).pixels);
    assert_true(mipmap_cache_make_room(&cache));
    assert_non_null(mipmap_cache_get(&cache, pictures[2], half).pixels);

    mipmap_cache_finish(&cache);
    for (int i = 0; i < 3; i++)
        picture_destroy(pictures[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_spinning_logo_on_a_photo_writes_its_bounding_box_and_nothing_once_it_stops),
        cmocka_unit_test(a_still_transformed_photo_is_sampled_once_into_the_backdrop),
        cmocka_unit_test(
            a_turned_bar_is_sampled_only_near_itself_and_hides_what_is_behind_its_middle),
        cmocka_unit_test(a_pulsing_animated_sprite_allocates_only_in_its_first_frame),
        cmocka_unit_test(a_transformed_frame_is_right_whichever_allocation_failed_before),
        cmocka_unit_test(pixels_are_the_same_when_the_cache_is_full_and_after_it_is_emptied),
        cmocka_unit_test(a_cached_mipmap_is_found_again_until_a_frame_needs_its_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
