/* Tiles with a few sprites, which are painted with no list of blits, must match pixman. */
#include "render/bins.h"
#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

static const char *const caps[] = {"c", "sse2", "neon", "avx2"};

/* Draws and compares a frame. Returns the bytes of the tiles that were drawn as sprites. */
static uint64_t check_frame(struct render_fixture *fixture, int surface)
{
    uint64_t before = renderer_stats(fixture->renderer).sprite_bytes_written;
    fixture_check(fixture, surface);
    return renderer_stats(fixture->renderer).sprite_bytes_written - before;
}

TEST(a_sprite_is_right_at_every_position_on_every_tier)
{
    const struct size sizes[] = {{5, 3}, {16, 32}, {37, 45}, {70, 64}};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes) * COUNT_OF(caps); i++) {
        struct size size = sizes[i / 2 % COUNT_OF(sizes)];
        struct renderer_config setup = unscaled((struct size){2 * TILE_WIDTH, 2 * TILE_HEIGHT});
        setup.cpu = caps[i / 2 / COUNT_OF(sizes)];
        struct render_fixture fixture;
        fixture_init(&fixture, setup, 0);
        struct bitmap bitmap =
            random_bitmap(&(struct random){i}, size, i % 2 ? ART_SOFT : ART_KEYED);
        bitmap.pixels[1] = i % 2 ? 0x80ffffff : 0;
        fixture_set_picture(&fixture, 0, bitmap, (struct point){0, 0});
        struct draw_item *item = fixture_add_batch(&fixture, &fixture.scene, 1);
        for (int step = 0; step < TILE_WIDTH; step++) {
            item->x = step;
            item->y = step - TILE_HEIGHT / 2 * (size.height > TILE_HEIGHT / 2);
            uint64_t before = renderer_stats(fixture.renderer).bytes_written;
            uint64_t bytes = check_frame(&fixture, step % 2);
            assert_int_equal(bytes, renderer_stats(fixture.renderer).bytes_written - before);
        }
        fixture_finish(&fixture);
    }
}

/* Picture 0 is keyed and picture 1 soft. The others are of any kind, and may be empty. */
static void make_pictures(struct render_fixture *fixture, struct random *random)
{
    for (int i = 0; i < FIXTURE_PICTURES; i++) {
        struct size size = {pick(i < 2 ? 4 : 0, 40), pick(i < 2 ? 4 : 0, i % 4 == 3 ? 90 : 40)};
        enum art art = i < 2 ? ART_KEYED + i : pick(0, ART_KINDS - 1);
        fixture_set_picture(fixture, i, random_bitmap(random, size, art),
                            (struct point){pick(-9, 9), pick(-9, 9)});
    }
}

static void move_randomly(struct draw_item *item, struct random *random, struct size scene)
{
    item->x = pick(-30, scene.width);
    item->y = pick(-30, scene.height);
}

/* Most of them have one picture and are not faded. */
static struct draw_batch *add_sprites(struct render_fixture *fixture, struct draw_list *list,
                                      struct random *random, int count)
{
    struct draw_item *items = fixture_add_batch(fixture, list, count);
    int usual = pick(0, 1);
    for (int i = 0; i < count; i++) {
        items[i].picture = pick(0, 9) ? usual : pick(0, FIXTURE_PICTURES - 1);
        items[i].opacity = pick(0, 19) ? 255 : pick(0, 254);
        move_randomly(&items[i], random, fixture->setup.scene);
    }
    return &list->batches.items[list->batches.count - 1];
}

static void add_other_items(struct render_fixture *fixture, struct random *random)
{
    int oddity = pick(0, 4);
    struct draw_batch *batch =
        add_sprites(fixture, oddity == 0 ? &fixture->overlay : &fixture->scene, random, pick(1, 3));
    if (oddity == 1)
        batch->tint = 0x80c0ff;
    else if (oddity == 2)
        batch->blend = pick(BLEND_ADD, BLEND_MULTIPLY);
    else if (oddity == 3)
        batch->clip = rect_intersect(
            batch->clip, (struct rect){pick(0, 70), pick(0, 40), pick(1, 200), pick(1, 100)});
    else if (oddity == 4)
        fixture_transform_batch(&fixture->scene, FILTER_NEAREST)->origin.x += FIXED_ONE;
}

static void add_backdrop(struct render_fixture *fixture, struct random *random)
{
    struct size scene = fixture->setup.scene;
    fixture_set_picture(fixture, 2, random_bitmap(random, scene, ART_SOFT), (struct point){0, 0});
    fixture_add_batch(fixture, &fixture->scene, 1)->picture = 2;
    fixture->scene.batches.items->still = true;
}

TEST(random_moving_scenes_match_the_reference_on_every_tier)
{
    const int scenes = 160;
    int sprite_scenes = 0;
    for (int seed = 0; seed < scenes; seed++) {
        struct random *random = &(struct random){seed};
        struct renderer_config setup = unscaled((struct size){pick(128, 330), pick(64, 130)});
        setup.cpu = caps[seed % COUNT_OF(caps)];
        if (pick(0, 3) == 0)
            setup.scene = (struct size){pick(130, 400), pick(66, 160)};
        struct render_fixture fixture;
        fixture_init(&fixture, setup, pick(0, 1) * pick(1, 20) * sizeof(uint32_t));
        fixture.scene.background = COLOR_BLACK | pick(0, 0xffffff);
        make_pictures(&fixture, random);
        if (pick(0, 4) == 0)
            add_backdrop(&fixture, random);
        for (int n = pick(1, 3); n > 0; n--) {
            add_sprites(&fixture, &fixture.scene, random, pick(1, 15));
            if (pick(0, 1))
                add_other_items(&fixture, random);
        }
        uint64_t bytes = 0;
        for (int frame = 0; frame < 6; frame++) {
            bytes += check_frame(&fixture, frame % 2);
            struct draw_list *list = &fixture.scene;
            move_randomly(&list->items.items[pick(1, list->items.count) - 1], random, setup.scene);
        }
        sprite_scenes += bytes > 0;
        fixture_finish(&fixture);
    }
    assert_in_range(sprite_scenes, scenes * 3 / 4, scenes);
}

TEST(sprites_from_several_pages_keep_their_order_on_several_threads)
{
    struct random *random = &(struct random){1};
    struct renderer_config setup = unscaled((struct size){1280, 640});
    setup.threads = 3;
    struct render_fixture fixture;
    fixture_init(&fixture, setup, 0);
    for (int i = 0; i < FIXTURE_PICTURES; i++)
        fixture_set_picture(&fixture, i, random_bitmap(random, (struct size){9, 9}, ART_KEYED),
                            (struct point){0, 0});
    add_sprites(&fixture, &fixture.scene, random, 2 * PAGE_ITEMS + 100);
    /* One tile has too many. */
    for (int i = 0; i < 2 * MAX_SPARSE_BLITS; i++)
        fixture.scene.items.items[PAGE_ITEMS + i].x = fixture.scene.items.items[PAGE_ITEMS + i].y =
            i % 20;
    assert_int_equal(check_frame(&fixture, 0),
                     sizeof(uint32_t) * (1280 * 640 - TILE_WIDTH * TILE_HEIGHT));
    fixture_finish(&fixture);
}

/* A screen of 10x10 tiles, with 200 small sprites. Picture 1 is large, and picture 2 fills a tile.
 */
static struct draw_item *init_swarm(struct render_fixture *fixture, struct random *random)
{
    fixture_init(fixture, unscaled((struct size){10 * TILE_WIDTH, 10 * TILE_HEIGHT}), 0);
    const struct size sizes[] = {{8, 8}, {200, 200}, {TILE_WIDTH, TILE_HEIGHT}};
    for (int i = 0; i < 3; i++)
        fixture_set_picture(fixture, i,
                            random_bitmap(random, sizes[i], i < 2 ? ART_KEYED : ART_OPAQUE),
                            (struct point){0, 0});
    struct draw_item *items = fixture_add_batch(fixture, &fixture->scene, 200);
    for (int i = 0; i < 200; i++)
        move_randomly(&items[i], random, fixture->setup.scene);
    return items;
}

TEST(a_group_with_large_pictures_among_its_small_ones_is_left_to_occlusion)
{
    struct render_fixture fixture;
    struct draw_item *items = init_swarm(&fixture, &(struct random){1});
    for (int i = 1; i < 200; i += 2)
        items[i].picture = 1;
    assert_int_equal(check_frame(&fixture, 0), 0);
    fixture_finish(&fixture);
}

TEST(only_the_tile_under_a_panel_is_left_to_the_blits)
{
    struct render_fixture fixture;
    init_swarm(&fixture, &(struct random){1});
    fixture_add_batch(&fixture, &fixture.scene, 1)->picture = 2;
    assert_int_equal(check_frame(&fixture, 0), 99 * sizeof(uint32_t[TILE_HEIGHT][TILE_WIDTH]));
    fixture_finish(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sprite_is_right_at_every_position_on_every_tier),
        cmocka_unit_test(random_moving_scenes_match_the_reference_on_every_tier),
        cmocka_unit_test(sprites_from_several_pages_keep_their_order_on_several_threads),
        cmocka_unit_test(a_group_with_large_pictures_among_its_small_ones_is_left_to_occlusion),
        cmocka_unit_test(only_the_tile_under_a_panel_is_left_to_the_blits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
