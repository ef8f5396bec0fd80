/* Tiles that are composed in RGB565 must equal those that are composed in XRGB and converted. */
#include <stdlib.h>

#include "allocations.h"
#include "render/kernels.h"
#include "render/packed_cache.h"
#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) random_between(random, low, high)

static const char *const caps[] = {"c", "sse2", "neon", "avx2"};

static bool has_tier(const char *cap)
{
    struct kernels kernels;
    struct error error;
    assert_true(kernels_choose(&kernels, cap, &error));
    return strcmp(kernels.name, cap) == 0;
}

static uint64_t packed_tiles(const struct render_fixture *fixture)
{
    return renderer_stats(fixture->renderer).packed_tiles;
}

/* Picture 0 is the cell of a map. Only the last picture may be translucent. */
static void set_random_picture(struct render_fixture *fixture, struct random *random, int index)
{
    struct size size = {pick(0, 1) ? 16 * pick(1, 5) : pick(1, 80), pick(1, 45)};
    enum art art = pick(ART_OPAQUE, index == FIXTURE_PICTURES - 1 ? ART_SOFT : ART_KEYED);
    if (index == 0) {
        size = (struct size){8 * pick(2, 6), pick(16, 40)};
        art = ART_OPAQUE;
    }
    fixture_set_picture(fixture, index, random_bitmap(random, size, art), (struct point){0, 0});
}

static void add_map(struct render_fixture *fixture, struct random *random)
{
    struct size cell = rect_size(fixture->pictures[0]->box), scene = fixture->setup.scene;
    int columns = scene.width / cell.width + 2, rows = scene.height / cell.height + 2;
    struct point shift = {pick(0, cell.width - 1), pick(0, cell.height - 1)};
    struct draw_item *items = fixture_add_batch(fixture, &fixture->scene, (size_t)columns * rows);
    for (int i = 0; i < columns * rows; i++) {
        items[i].x = i % columns * cell.width - shift.x;
        items[i].y = i / columns * cell.height - shift.y;
    }
}

static void move_randomly(struct draw_item *item, struct random *random, struct size scene)
{
    item->x = pick(-40, scene.width);
    item->y = pick(-30, scene.height);
}

static void add_sprites(struct render_fixture *fixture, struct random *random)
{
    struct size scene = fixture->setup.scene;
    int count = pick(1, 12);
    struct draw_item *items = fixture_add_batch(fixture, &fixture->scene, count);
    for (int i = 0; i < count; i++) {
        items[i].picture = pick(0, FIXTURE_PICTURES - 1);
        items[i].opacity = pick(0, 20) ? 255 : pick(0, 254);
        move_randomly(&items[i], random, scene);
    }
    struct draw_batch *batch = &fixture->scene.batches.items[fixture->scene.batches.count - 1];
    batch->still = pick(0, 5) == 0;
    if (pick(0, 3) == 0)
        batch->clip = rect_intersect(
            batch->clip, (struct rect){pick(0, 70), pick(0, 40), pick(1, 200), pick(1, 100)});
}

static void init_random_scene(struct render_fixture *fixture, struct random *random,
                              const char *cpu)
{
    struct renderer_config setup =
        unscaled((struct size){pick(0, 1) ? 32 * pick(2, 8) : pick(64, 260), pick(32, 110)});
    setup.cpu = cpu;
    if (pick(0, 4) == 0) {
        setup.scene = (struct size){pick(30, 300), pick(20, 130)};
        setup.fit = pick(0, 2) ? FIT_CENTER : FIT_STRETCH;
    }
    const size_t gaps[] = {0, -(setup.output.width * sizeof(uint16_t)) % 64, pick(1, 35) * 2L};
    fixture_init_format(fixture, setup, gaps[pick(0, 2)], FORMAT_RGB565);
    fixture->scene.background = COLOR_BLACK | pick(0, 0xffffff);
    for (int i = 0; i < FIXTURE_PICTURES; i++)
        set_random_picture(fixture, random, i);
    if (pick(0, 1))
        add_map(fixture, random);
    for (int n = pick(1, 2); n > 0; n--)
        add_sprites(fixture, random);
}

TEST(random_moving_scenes_match_the_reference_on_every_tier)
{
    int scenes = 0, scenes_packed = 0;
    for (int seed = 0; seed < 160; seed++) {
        const char *cap = caps[seed % COUNT_OF(caps)];
        if (!has_tier(cap))
            continue;
        struct random *random = &(struct random){seed};
        struct render_fixture fixture;
        init_random_scene(&fixture, random, cap);
        uint64_t at_start = 0;
        for (int frame = 0; frame < 10; frame++) {
            fixture_check(&fixture, frame % 2);
            if (frame == 1)
                at_start = packed_tiles(&fixture);
            struct draw_list *list = &fixture.scene;
            move_randomly(&list->items.items[pick(0, list->items.count - 1)], random,
                          fixture.setup.scene);
            if (pick(0, 2) == 0)
                list->background = COLOR_BLACK | pick(0, 0xffffff);
            if (pick(0, 3) == 0)
                set_random_picture(&fixture, random, pick(1, FIXTURE_PICTURES - 1));
        }
        scenes++;
        scenes_packed += packed_tiles(&fixture) > at_start;
        fixture_finish(&fixture);
    }
    assert_in_range(scenes_packed, scenes * 3 / 4, scenes);
}

TEST(several_threads_pack_a_scrolling_map)
{
    struct random *random = &(struct random){1};
    struct renderer_config setup = unscaled((struct size){1280, 640});
    setup.threads = 3;
    struct render_fixture fixture;
    fixture_init_format(&fixture, setup, 0, FORMAT_RGB565);
    set_random_picture(&fixture, random, 0);
    for (int frame = 0; frame < 6; frame++) {
        draw_list_clear(&fixture.scene);
        add_map(&fixture, random);
        fixture_check(&fixture, frame % 2);
    }
    assert_true(packed_tiles(&fixture) > 0);
    fixture_finish(&fixture);
}

/* The screen is one tile, with a sprite on it. */
static void init_sprite(struct render_fixture *fixture, struct size size, enum art art,
                        const char *cpu)
{
    struct renderer_config setup = unscaled((struct size){TILE_WIDTH, TILE_HEIGHT});
    setup.cpu = cpu;
    fixture_init_format(fixture, setup, 0, FORMAT_RGB565);
    fixture_set_picture(fixture, 0, random_bitmap(&(struct random){1}, size, art),
                        (struct point){0, 0});
    fixture_add_batch(fixture, &fixture->scene, 1);
}

/* Draws the whole tile, and returns whether it was packed. */
static bool redraw_packs(struct render_fixture *fixture)
{
    uint64_t before = packed_tiles(fixture);
    fixture->scene.background ^= 0x808080;
    fixture_check(fixture, 0);
    return packed_tiles(fixture) > before;
}

TEST(solid_and_keyed_sprites_are_packed_from_their_second_frame_at_every_position)
{
    const int widths[] = {5, 16, 24, 32, 48};
    for (size_t i = 0; i < COUNT_OF(caps) * COUNT_OF(widths) * 2; i++) {
        const char *cap = caps[i / 2 / COUNT_OF(widths)];
        if (!has_tier(cap))
            continue;
        struct size size = {widths[i / 2 % COUNT_OF(widths)], 31};
        struct render_fixture fixture;
        init_sprite(&fixture, size, i % 2 ? ART_KEYED : ART_OPAQUE, cap);
        assert_false(redraw_packs(&fixture));
        for (int x = -size.width; x <= TILE_WIDTH; x++) {
            fixture.scene.items.items[0].x = x;
            fixture.scene.items.items[0].y = x / 2;
            assert_true(redraw_packs(&fixture));
        }
        fixture_finish(&fixture);
    }
}

TEST(translucent_and_large_sprites_are_not_packed)
{
    for (int is_large = 0; is_large <= 1; is_large++) {
        struct render_fixture fixture;
        init_sprite(&fixture, is_large ? (struct size){200, 200} : (struct size){20, 20},
                    is_large ? ART_KEYED : ART_SOFT, NULL);
        for (int frame = 0; frame < 3; frame++)
            assert_false(redraw_packs(&fixture));
        fixture_finish(&fixture);
    }
}

TEST(packing_a_picture_allocates_nothing)
{
    struct render_fixture fixture;
    init_sprite(&fixture, (struct size){20, 20}, ART_KEYED, NULL);
    fixture_draw(&fixture, 0);
    fixture_draw(&fixture, 0);
    allocations_reset();
    fixture_draw(&fixture, 1);
    assert_int_equal(packed_tiles(&fixture), 1);
    assert_int_equal(allocations_count(), 0);
    fixture_finish(&fixture);
}

/* Asks for a picture under another hash, and returns whether it has a copy. */
static bool has_copy(struct packed_cache *cache, const struct picture *picture, uint64_t hash)
{
    struct picture other = *picture;
    other.hash = hash;
    return packed_cache_get(cache, &other);
}

static struct packed_cache *create_cache(void)
{
    struct packed_cache *cache = packed_cache_create();
    assert_non_null(cache);
    return cache;
}

TEST(pictures_that_change_in_every_frame_are_never_packed_and_leave_room_for_others)
{
    struct picture *picture = random_picture(&(struct random){1}, (struct size){16, 4}, ART_OPAQUE);
    struct packed_cache *cache = create_cache();
    uint64_t hash = 0;
    for (int frame = 0; frame < PACKED_MIN_LIFETIME_FRAMES; frame++) {
        packed_cache_begin_frame(cache);
        for (int i = 0; i < 10; i++, hash++) {
            assert_false(has_copy(cache, picture, hash));
            assert_false(has_copy(cache, picture, hash));
        }
    }
    for (int frame = 0; frame < 2; frame++) {
        packed_cache_begin_frame(cache);
        assert_int_equal(has_copy(cache, picture, hash), frame == 1);
    }
    free(cache);
    picture_destroy(picture);
}

TEST(the_cache_fills_a_little_in_each_frame_and_is_emptied_only_after_its_lifetime)
{
    const int per_frame = PACKED_FRAME_BYTES / PACKED_MAX_BYTES;
    const int capacity = PACKED_CAPACITY_BYTES / PACKED_MAX_BYTES;
    struct size largest = {256, PACKED_MAX_BYTES / sizeof(uint16_t[256])};
    struct picture *picture = random_picture(&(struct random){1}, largest, ART_OPAQUE);
    struct packed_cache *cache = create_cache();
    for (int frame = 0; frame < PACKED_MIN_LIFETIME_FRAMES + 3; frame++) {
        packed_cache_begin_frame(cache);
        int copies = 0;
        for (uint64_t i = 0; i < 2 * (uint64_t)capacity; i++) /* all start at the last slot */
            copies += has_copy(cache, picture, i * PACKED_SLOTS - 1);
        assert_int_equal(copies, min_int(frame % PACKED_MIN_LIFETIME_FRAMES * per_frame, capacity));
    }
    free(cache);
    picture_destroy(picture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_moving_scenes_match_the_reference_on_every_tier),
        cmocka_unit_test(several_threads_pack_a_scrolling_map),
        cmocka_unit_test(
            solid_and_keyed_sprites_are_packed_from_their_second_frame_at_every_position),
        cmocka_unit_test(translucent_and_large_sprites_are_not_packed),
        cmocka_unit_test(packing_a_picture_allocates_nothing),
        cmocka_unit_test(
            pictures_that_change_in_every_frame_are_never_packed_and_leave_room_for_others),
        cmocka_unit_test(
            the_cache_fills_a_little_in_each_frame_and_is_emptied_only_after_its_lifetime),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
