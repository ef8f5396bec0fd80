/* When a rotated output is drawn from turned art, and what that and the changes of way cost. */
#include <stdlib.h>
#include <string.h>

#include "allocations.h"
#include "render/turned_view.h"
#include "render_fixture.h"
#include "unit.h"

static const struct size upright = {131, 67};

/* Item 0 covers the left half of the scene, and item 1 is a sprite in the right half. */
struct rig {
    struct render_fixture fixture;
    struct bitmap screen;
    struct random random;
    int frame;
};

static void set_picture(struct rig *rig, int index, struct size size)
{
    fixture_set_picture(&rig->fixture, index, random_bitmap(&rig->random, size, ART_OPAQUE),
                        (struct point){0, 0});
}

static void rig_init(struct rig *rig, int degrees)
{
    struct renderer_config setup = unscaled(upright);
    setup.rotation = degrees;
    setup.output = size_rotated(upright, degrees);
    *rig = (struct rig){.screen = solid_bitmap(setup.output, 0), .random = {1}};
    fixture_init(&rig->fixture, setup, 0);
    set_picture(rig, 0, (struct size){64, upright.height});
    set_picture(rig, 1, (struct size){9, 9});
    fixture_add_batch(&rig->fixture, &rig->fixture.scene, 1);
    *fixture_add_batch(&rig->fixture, &rig->fixture.scene, 1) = (struct draw_item){110, 20, 1, 255};
}

static void rig_finish(struct rig *rig)
{
    free(rig->screen.pixels);
    fixture_finish(&rig->fixture);
}

static uint64_t turned_frames(const struct rig *rig)
{
    return renderer_stats(rig->fixture.renderer).turned_frames;
}

/* Checks frames in which this item flickers. Returns how many were drawn from turned art. */
static int play(struct rig *rig, int item, int frames)
{
    uint64_t before = turned_frames(rig);
    for (int i = 0; i < frames; i++) {
        rig->fixture.scene.items.items[item].opacity ^= 0x80;
        fixture_check_damage(&rig->fixture, rig->frame++ % MAX_SURFACES, &rig->screen);
    }
    return turned_frames(rig) - before;
}

static int play_busy(struct rig *rig, int frames)
{
    return play(rig, 0, frames);
}

static int play_quiet(struct rig *rig, int frames)
{
    return play(rig, 1, frames);
}

TEST(only_a_rotated_scene_that_stays_busy_is_drawn_from_turned_art)
{
    struct rig rig;
    rig_init(&rig, 0);
    assert_int_equal(play_busy(&rig, 10), 0);
    rig_finish(&rig);

    rig_init(&rig, 90);
    assert_int_equal(play_quiet(&rig, 2 * TURNED_WAIT_FRAMES), 0);
    assert_int_equal(play_busy(&rig, TURNED_WAIT_FRAMES - 1), 0);
    assert_int_equal(play_quiet(&rig, 1), 0);
    assert_int_equal(play_busy(&rig, TURNED_WAIT_FRAMES), 0);
    assert_int_equal(play_busy(&rig, 5), 5);
    assert_int_equal(play_quiet(&rig, 5), 5);
    rig_finish(&rig);
}

TEST(a_frame_from_turned_art_writes_only_what_changed_and_allocates_nothing)
{
    struct rig rig;
    rig_init(&rig, 270);
    assert_int_equal(play_busy(&rig, 6), 4);
    fixture_draw(&rig.fixture, 0);
    set_picture(&rig, 1, (struct size){9, 9});
    allocations_reset();
    assert_in_range(fixture_draw(&rig.fixture, 0), 9 * 9 * 4, 32 * 12 * 4);
    assert_int_equal(fixture_draw(&rig.fixture, 0), 0);
    assert_int_equal(rig.fixture.damage.count, 0);
    assert_int_equal(allocations_count(), 0);
    assert_int_equal(turned_frames(&rig), 7);
    rig_finish(&rig);
}

/* Each way comes back to the sprite as it last drew it, while the surfaces show it otherwise. */
TEST(a_mask_ends_the_use_of_turned_art_for_a_while_and_both_changes_of_way_are_repainted)
{
    for (int degrees = 90; degrees < 360; degrees += 90) {
        struct rig rig;
        rig_init(&rig, degrees);
        struct draw_list *scene = &rig.fixture.scene;
        uint32_t mask = draw_list_add_mask(scene, (struct draw_mask){.opacity = 100});
        assert_int_equal(play_busy(&rig, 6), 4);
        for (int round = 0; round < 2; round++) {
            scene->batches.items[1].mask = mask;
            assert_int_equal(play_busy(&rig, TURNED_WAIT_FRAMES), 0);
            scene->batches.items[1].mask = 0;
            assert_int_equal(play_busy(&rig, 4), 4);
        }
        rig_finish(&rig);
    }
}

TEST(a_transform_that_comes_and_goes_does_not_change_the_way_each_time)
{
    struct rig rig;
    rig_init(&rig, 90);
    assert_int_equal(play_busy(&rig, 3), 1);
    fixture_transform_batch(&rig.fixture.scene, FILTER_SMOOTH);
    for (int frame = 0; frame < TURNED_WAIT_FRAMES; frame++) {
        rig.fixture.scene.batches.items[1].transformed = frame % 2 == 0;
        assert_int_equal(play_busy(&rig, 1), 0);
    }
    rig_finish(&rig);
}

TEST(a_large_picture_is_turned_over_several_frames)
{
    for (int degrees = 90; degrees < 360; degrees += 90) {
        struct rig rig;
        rig_init(&rig, degrees);
        set_picture(&rig, 0, (struct size){600, 600}); /* 5.5 times TURNED_PIXELS_PER_FRAME */
        assert_int_equal(play_busy(&rig, 2 + 5), 0);
        assert_in_range(play_busy(&rig, 3), 2, 3);
        rig.fixture.scene.items.items[0] = (struct draw_item){-500, -550, 0, 255};
        assert_int_equal(play_busy(&rig, 1), 1);

        set_picture(&rig, 0, (struct size){600, 600});
        assert_int_equal(play_busy(&rig, TURNED_WAIT_FRAMES + 3), 0);
        assert_in_range(play_busy(&rig, 4), 2, 4);
        rig_finish(&rig);
    }
}

TEST(a_full_cache_is_emptied_and_used_again)
{
    /* The first pictures use up the copies, and the second ones the bytes. */
    static const struct size sizes[] = {{2, 2}, {200, 200}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct rig rig;
        rig_init(&rig, 90);
        assert_int_equal(play_busy(&rig, 3), 1);
        int copies = 0;
        do {
            assert_in_range(++copies, 1, i == 0 ? MAX_TURNED_COPIES : 30);
            set_picture(&rig, 1, sizes[i]);
            fixture_draw(&rig.fixture, 0);
        } while (turned_frames(&rig) == 1u + copies);
        assert_in_range(copies, 20, MAX_TURNED_COPIES);
        free(rig.screen.pixels);
        rig.screen = fixture_reference(&rig.fixture);
        assert_int_equal(play_busy(&rig, TURNED_WAIT_FRAMES - 1), 0);
        assert_int_equal(play_busy(&rig, 3), 3);
        rig_finish(&rig);
    }
}

TEST(a_transition_that_follows_turned_art_starts_from_the_current_frame)
{
    struct rig rig;
    struct error error;
    rig_init(&rig, 90);
    struct render_fixture *fixture = &rig.fixture;
    assert_int_equal(play_busy(&rig, 3), 1);
    fixture->scene.items.items[1].opacity = 0;
    assert_int_equal(play_busy(&rig, 3), 3);
    fixture->scene.items.items[1].opacity = 255;

    assert_true(renderer_add_scene(fixture->renderer, upright, FIT_CENTER, FILTER_SMOOTH, &error));
    const struct scene_frame scenes[] = {{.list = &fixture->scene},
                                         {&fixture->scene, TRANSITION_FADE, 0}};
    assert_true(renderer_draw_scenes(fixture->renderer, scenes, &fixture->overlay,
                                     &fixture->surfaces[0], &fixture->damage, &error));
    struct bitmap expected = fixture_reference(fixture);
    fixture_assert_surface(fixture, 0, &expected);
    free(expected.pixels);
    rig_finish(&rig);
}

TEST(a_frame_is_drawn_upright_if_there_is_no_memory_for_turned_art)
{
    bool refused = true;
    for (size_t n = 1; refused; n++) {
        struct rig rig;
        rig_init(&rig, 90);
        play_busy(&rig, 2);
        allocations_fail_nth(n);
        fixture_draw(&rig.fixture, 0);
        refused = allocations_failed();
        allocations_reset();
        assert_int_equal(turned_frames(&rig), !refused);
        assert_true(refused || n > 1);
        assert_in_range(play_busy(&rig, TURNED_WAIT_FRAMES + 1), 1, TURNED_WAIT_FRAMES + 1);
        rig_finish(&rig);
    }
}

/* The bitmap's corners are opaque, so that its picture has the same size. */
static void check_turned_copy(struct random *random, struct size size, int degrees)
{
    struct bitmap bitmap = random_bitmap(random, size, random_between(random, 0, ART_KINDS - 1));
    bitmap.pixels[0] = bitmap.pixels[size.width * size.height - 1] = COLOR_WHITE;
    struct picture *source = picture_create(&bitmap, rect_of_size(size), (struct point){3, -4});
    const struct render_fixture rotated = {.setup.rotation = degrees};
    bitmap = fixture_as_stored(&rotated, bitmap);
    struct picture *expected =
        picture_create(&bitmap, rect_of_size(bitmap_size(&bitmap)), (struct point){0, 0});

    size_t bytes = picture_allocated_bytes(bitmap_size(&bitmap));
    struct picture *copy = memset(malloc(bytes), 0xa5, bytes);
    struct picture_turn turn = picture_turn_begin(copy, source, degrees);
    while (!picture_turn_is_done(&turn))
        picture_turn_continue(&turn, source, &(int){50});
    assert_int_equal(copy->hash, expected->hash);
    assert_int_equal(copy->kind, expected->kind);
    assert_memory_equal(copy + 1, expected + 1, bytes - sizeof *copy - PICTURE_MASK_PADDING);
    free(copy);
    free(bitmap.pixels);
    picture_destroy(source);
    picture_destroy(expected);
}

TEST(a_turned_copy_equals_the_picture_of_the_turned_bitmap_whatever_its_memory_held)
{
    struct random random = {1};
    for (int i = 0; i < 300; i++) {
        struct size size = {random_between(&random, 1, 80), random_between(&random, 1, 80)};
        check_turned_copy(&random, size, 90 + i % 3 * 90);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_rotated_scene_that_stays_busy_is_drawn_from_turned_art),
        cmocka_unit_test(a_frame_from_turned_art_writes_only_what_changed_and_allocates_nothing),
        cmocka_unit_test(
            a_mask_ends_the_use_of_turned_art_for_a_while_and_both_changes_of_way_are_repainted),
        cmocka_unit_test(a_transform_that_comes_and_goes_does_not_change_the_way_each_time),
        cmocka_unit_test(a_large_picture_is_turned_over_several_frames),
        cmocka_unit_test(a_full_cache_is_emptied_and_used_again),
        cmocka_unit_test(a_transition_that_follows_turned_art_starts_from_the_current_frame),
        cmocka_unit_test(a_frame_is_drawn_upright_if_there_is_no_memory_for_turned_art),
        cmocka_unit_test(
            a_turned_copy_equals_the_picture_of_the_turned_bitmap_whatever_its_memory_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
