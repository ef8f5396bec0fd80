/* The ground of a map, which is drawn as a background and not item by item, must match pixman. */
#include "render/bins.h"
#include "render_fixture.h"
#include "unit.h"

#define pick(low, high) ((int)random_between(random, low, high))

static const char *const caps[] = {"c", "sse2", "neon", "avx2"};

/* The pictures. Those before these are the cells. */
enum {
    KEYED_CELL = 6,
    WIDER_CELL,
    SHIFTED_CELL,
    KEYED_SPRITE,
    SOFT_SPRITE,
};

/* The bits of a map's order. 0 is reading order. */
enum {
    FROM_RIGHT = 1,
    FROM_BOTTOM = 2,
    BY_COLUMNS = 4,
    ORDERS = 8
};

static void make_pictures(struct render_fixture *fixture, struct random *random, struct size cell)
{
    struct point offset = {pick(-3, 3), pick(-3, 3)};
    for (int i = 0; i <= SHIFTED_CELL; i++) {
        struct size size = {cell.width + (i == WIDER_CELL), cell.height};
        struct bitmap bitmap = random_bitmap(random, size, ART_OPAQUE);
        if (i == KEYED_CELL)
            bitmap.pixels[1] = 0;
        fixture_set_picture(fixture, i, bitmap,
                            (struct point){offset.x, offset.y + (i == SHIFTED_CELL)});
    }
    for (int i = KEYED_SPRITE; i <= SOFT_SPRITE; i++)
        fixture_set_picture(fixture, i,
                            random_bitmap(random, (struct size){pick(8, 30), pick(8, 30)},
                                          i == KEYED_SPRITE ? ART_KEYED : ART_SOFT),
                            (struct point){0, 0});
}

static void place_sprites(struct draw_item *items, int count, struct random *random,
                          struct size scene, int last_picture)
{
    for (int i = 0; i < count; i++)
        items[i] = (struct draw_item){pick(-20, scene.width), pick(-20, scene.height),
                                      pick(KEYED_SPRITE, last_picture), 255};
}

/*
 * Replaces the scene with a map that just covers it, at a random scroll position. The same batch
 * has `extra` sprites after the cells. Returns the number of cells.
 */
static int set_map(struct render_fixture *fixture, struct random *random, int order, int extra)
{
    struct rect box = fixture->pictures[0]->box;
    struct size scene = fixture->setup.scene;
    struct point shift = {pick(0, box.width - 1), pick(0, box.height - 1)};
    int columns = (scene.width + shift.x + box.width - 1) / box.width;
    int rows = (scene.height + shift.y + box.height - 1) / box.height;
    draw_list_clear(&fixture->scene);
    struct draw_item *items = fixture_add_batch(fixture, &fixture->scene, columns * rows + extra);
    for (int i = 0; i < columns * rows; i++) {
        int column = order & BY_COLUMNS ? i / rows : i % columns;
        int row = order & BY_COLUMNS ? i % rows : i / columns;
        items[i].x =
            (order & FROM_RIGHT ? columns - 1 - column : column) * box.width - shift.x - box.x;
        items[i].y = (order & FROM_BOTTOM ? rows - 1 - row : row) * box.height - shift.y - box.y;
        items[i].picture = pick(0, KEYED_CELL - 1);
    }
    place_sprites(items + (ptrdiff_t)columns * rows, extra, random, scene, SOFT_SPRITE);
    return columns * rows;
}

static struct draw_batch *add_sprites(struct render_fixture *fixture, struct random *random,
                                      int count, int last_picture)
{
    place_sprites(fixture_add_batch(fixture, &fixture->scene, count), count, random,
                  fixture->setup.scene, last_picture);
    return &fixture->scene.batches.items[fixture->scene.batches.count - 1];
}

/* Draws and compares a frame. Returns the bytes that came straight from the cells. */
static uint64_t check_frame(struct render_fixture *fixture, int surface)
{
    uint64_t before = renderer_stats(fixture->renderer).grid_bytes_written;
    fixture_check(fixture, surface);
    return renderer_stats(fixture->renderer).grid_bytes_written - before;
}

/* An RGB565 screen needs packed cells, which the second frame makes. */
TEST(a_bare_map_goes_straight_to_the_surface_in_any_order_format_and_tier)
{
    const struct size screen = {10 * TILE_WIDTH, 70};
    for (int i = 0; i < 2 * ORDERS * (int)COUNT_OF(caps); i++) {
        struct random *random = &(struct random){i};
        enum pixel_format format = i % 2 ? FORMAT_RGB565 : FORMAT_XRGB8888;
        struct renderer_config setup = unscaled(screen);
        setup.cpu = caps[i / 2 / ORDERS];
        struct render_fixture fixture;
        fixture_init_format(&fixture, setup, pick(0, 1) * bytes_per_pixel(format), format);
        make_pictures(&fixture, random,
                      (struct size){pick(0, 1) ? 16 * pick(1, 3) : pick(16, 70), 19});
        for (int frame = 0; frame < 4; frame++) {
            fixture.scene.background ^= 1; /* so that all is redrawn, wherever the cells land */
            color background = fixture.scene.background;
            set_map(&fixture, random, i / 2 % ORDERS, 0);
            fixture.scene.background = background;
            uint64_t bytes = check_frame(&fixture, frame % 2);
            if (frame == 3)
                assert_int_equal(bytes, bytes_per_pixel(format) * screen.width * screen.height);
        }
        fixture_finish(&fixture);
    }
}

enum flaw {
    FLAW_FADED,
    FLAW_KEYED,
    FLAW_WIDER,
    FLAW_SHIFTED,
    FLAW_MOVED_RIGHT,
    FLAW_MOVED_DOWN,
    FLAW_TINTED,
    FLAW_CLIPPED,
    FLAW_SHORT,
    FLAWS
};

TEST(a_map_with_one_flaw_is_drawn_item_by_item)
{
    for (int i = 0; i < FLAWS * ORDERS; i++) {
        struct random *random = &(struct random){i};
        struct render_fixture fixture;
        fixture_init(&fixture, unscaled((struct size){2 * TILE_WIDTH, 2 * TILE_HEIGHT}), 0);
        make_pictures(&fixture, random, (struct size){pick(16, 40), pick(8, 30)});
        int cells = set_map(&fixture, random, i % ORDERS, 0);
        struct draw_item *item = &fixture.scene.items.items[pick(0, cells - 1)];
        struct draw_batch *batch = fixture.scene.batches.items;
        enum flaw flaw = i / ORDERS;
        item->opacity -= flaw == FLAW_FADED;
        if (flaw >= FLAW_KEYED && flaw <= FLAW_SHIFTED)
            item->picture = KEYED_CELL + flaw - FLAW_KEYED;
        item->x += flaw == FLAW_MOVED_RIGHT;
        item->y += flaw == FLAW_MOVED_DOWN;
        batch->tint -= flaw == FLAW_TINTED;
        batch->clip.width -= flaw == FLAW_CLIPPED;
        batch->count -= flaw == FLAW_SHORT;
        assert_int_equal(check_frame(&fixture, 0), 0);
        fixture_finish(&fixture);
    }
}

static struct renderer_config random_setup(struct random *random)
{
    struct renderer_config setup =
        unscaled((struct size){pick(0, 1) ? 64 * pick(2, 5) : pick(130, 330), pick(64, 130)});
    if (pick(0, 2) == 0) {
        setup.scene = (struct size){pick(100, 400), pick(50, 160)};
        setup.fit = pick(0, 2) ? FIT_CENTER : FIT_CONTAIN;
    }
    setup.rotation = pick(0, 4) ? 0 : 90 * pick(1, 3);
    return setup;
}

static void add_what_lies_on_top(struct render_fixture *fixture, struct random *random)
{
    struct draw_batch *batch =
        add_sprites(fixture, random, pick(1, 8), pick(KEYED_SPRITE, SOFT_SPRITE));
    if (pick(0, 5) == 0)
        batch->blend = pick(BLEND_ADD, BLEND_MULTIPLY);
    else if (pick(0, 5) == 0)
        fixture_transform_batch(&fixture->scene, FILTER_NEAREST);
}

TEST(random_maps_under_sprites_match_the_reference)
{
    const int scenes = 160;
    int direct_scenes = 0;
    for (int seed = 0; seed < scenes; seed++) {
        struct random *random = &(struct random){seed};
        enum pixel_format format = pick(0, 2) ? FORMAT_XRGB8888 : FORMAT_RGB565;
        struct renderer_config setup = random_setup(random);
        setup.cpu = caps[seed % COUNT_OF(caps)];
        struct render_fixture fixture;
        fixture_init_format(&fixture, setup, pick(0, 1) * pick(1, 20) * bytes_per_pixel(format),
                            format);
        make_pictures(&fixture, random,
                      (struct size){pick(0, 1) ? 16 * pick(1, 8) : pick(16, 130), pick(1, 50)});
        int order = pick(0, ORDERS - 1), extra = pick(0, 1) * pick(1, 4);
        bool is_still = pick(0, 5) == 0;
        uint64_t bytes = 0;
        for (int frame = 0; frame < 6; frame++) {
            if (frame < 3) {
                set_map(&fixture, random, order, extra);
                fixture.scene.batches.items->still = is_still;
                add_what_lies_on_top(&fixture, random);
            } else if (frame == 3) { /* the same indexes have other pictures */
                struct rect box = fixture.pictures[1]->box;
                fixture_set_picture(&fixture, 1, random_bitmap(random, rect_size(box), ART_OPAQUE),
                                    (struct point){box.x, box.y});
            } else { /* only a cell changes, as in an animation */
                fixture.scene.items.items[pick(0, 1)].picture = pick(0, KEYED_CELL - 1);
            }
            bytes += check_frame(&fixture, frame % 2);
        }
        direct_scenes += bytes > 0;
        fixture_finish(&fixture);
    }
    assert_in_range(direct_scenes, scenes / 3, scenes);
}

TEST(a_map_of_several_pages_lies_under_a_few_sprites_or_a_crowd)
{
    const struct size screen = {5 * TILE_WIDTH, 7 * TILE_HEIGHT};
    const int counts[] = {3, 600, PAGE_ITEMS + 500};
    for (size_t i = 0; i < 2 * COUNT_OF(counts); i++) {
        struct random *random = &(struct random){i};
        struct renderer_config setup = unscaled(screen);
        setup.cpu = i % 2 ? "c" : NULL;
        struct render_fixture fixture;
        fixture_init(&fixture, setup, 0);
        make_pictures(&fixture, random, (struct size){16, 1});
        assert_true(set_map(&fixture, random, 0, 0) > PAGE_ITEMS);
        add_sprites(&fixture, random, counts[i / 2], KEYED_SPRITE);
        uint64_t bytes = check_frame(&fixture, 0);
        assert_true(bytes > 0 || i / 2 > 0);
        fixture_finish(&fixture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_map_goes_straight_to_the_surface_in_any_order_format_and_tier),
        cmocka_unit_test(a_map_with_one_flaw_is_drawn_item_by_item),
        cmocka_unit_test(random_maps_under_sprites_match_the_reference),
        cmocka_unit_test(a_map_of_several_pages_lies_under_a_few_sprites_or_a_crowd),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
