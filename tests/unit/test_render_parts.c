/* An output that shows a part of a scene, or of a larger screen, has the whole picture's pixels. */
#include <stdlib.h>

#include "allocations.h"
#include "random_scene.h"
#include "render_fixture.h"
#include "scene_fixture.h"
#include "unit.h"

#define SCENES 3
#define FRAMES 14
#define SEEDS 24

/* A renderer of the whole picture, and one that should show `cut` of it, inside a black margin. */
struct pair {
    struct renderer_config whole, part;
    struct rect cut;
    int margin;
};

static struct rect random_rect_in(struct random *random, struct size size)
{
    int width = random_between(random, 1, size.width);
    int height = random_between(random, 1, size.height);
    return (struct rect){random_between(random, 0, size.width - width),
                         random_between(random, 0, size.height - height), width, height};
}

static void assert_shows_cut(const struct render_fixture *part, int surface,
                             const struct surface *whole, const struct pair *pair)
{
    struct bitmap expected = solid_bitmap(fixture_upright_size(part), COLOR_BLACK);
    for (int y = 0; y < pair->cut.height; y++) {
        const color *row = (const color *)(whole->pixels + (pair->cut.y + y) * whole->pitch_bytes);
        for (int x = 0; x < pair->cut.width; x++)
            bitmap_row(&expected, pair->margin + y)[pair->margin + x] = row[pair->cut.x + x];
    }
    expected = fixture_as_stored(part, expected);
    fixture_assert_surface(part, surface, &expected);
    free(expected.pixels);
}

static void draw_scenes(struct render_fixture *fixture, const struct scene_frame *frames,
                        int surface)
{
    assert_true(renderer_draw_scenes(fixture->renderer, frames, &fixture->overlay,
                                     &fixture->surfaces[surface], &fixture->damage,
                                     &(struct error){0}));
}

static void add_scene(struct render_fixture *fixture)
{
    const struct renderer_config *setup = &fixture->setup;
    assert_true(renderer_add_scene(fixture->renderer, setup->scene, setup->fit, setup->filter,
                                   &(struct error){0}));
}

/* One scene plays, two more come in over it and over each other, and the last plays on alone. */
static void play_pair(struct pair pair, struct random *random)
{
    struct scene_fixture scenes[SCENES];
    struct scene_frame frames[SCENES];
    for (int i = 0; i < SCENES; i++) {
        char *text = random_layer_scene(random_between(random, 1, 1000000));
        scene_fixture_init(&scenes[i], text, 60);
        free(text);
        frames[i] = (struct scene_frame){
            .list = &scenes[i].list, .kind = random_between(random, 0, TRANSITION_KIND_COUNT - 1)};
    }
    struct render_fixture whole, part;
    pair.part.rotation = 90 * random_between(random, 0, 3);
    pair.part.output = size_rotated(
        (struct size){pair.cut.width + 2 * pair.margin, pair.cut.height + 2 * pair.margin},
        pair.part.rotation);
    pair.whole.threads = pair.part.threads = 1;
    fixture_init(&whole, pair.whole, 0);
    fixture_init_format(&part, pair.part, 0,
                        random_between(random, FORMAT_XRGB8888, FORMAT_RGB565));

    for (int frame = 0, oldest = 0; frame < FRAMES; frame++) {
        if (frame == 3 || frame == 7) {
            add_scene(&whole);
            add_scene(&part);
        } else if (frame == 11) {
            oldest = SCENES - 1;
            renderer_keep_scenes(whole.renderer, 1);
            renderer_keep_scenes(part.renderer, 1);
        }
        for (int i = oldest; i < SCENES; i++) {
            scene_fixture_draw_at(&scenes[i], frame * 70 * FLICKS_PER_MS);
            if (random_between(random, 0, 2))
                frames[i].progress = clamp64(random_between(random, -5000, 70000), 0, FIXED_ONE);
        }
        draw_scenes(&whole, frames + oldest, 0);
        draw_scenes(&part, frames + oldest, frame % 2);
        assert_shows_cut(&part, frame % 2, &whole.surfaces[0], &pair);
    }
    fixture_finish(&whole);
    fixture_finish(&part);
    for (int i = 0; i < SCENES; i++)
        scene_fixture_finish(&scenes[i]);
}

TEST(a_part_at_its_own_size_is_cut_from_the_whole_picture)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        struct random random = {seed};
        struct pair pair = {.whole = unscaled(RANDOM_SCENE_SIZE), .margin = seed % 3 * 9};
        pair.part = pair.whole;
        pair.part.part = pair.cut = random_rect_in(&random, RANDOM_SCENE_SIZE);
        play_pair(pair, &random);
    }
}

static struct rect rect_times(struct rect rect, int across, int down)
{
    return (struct rect){rect.x * across, rect.y * down, rect.width * across, rect.height * down};
}

TEST(a_scaled_part_is_cut_from_the_scaled_whole)
{
    /* Each cell of 4x4 pixels of the scene becomes one of `across` x `down`. */
    const struct size cells = {RANDOM_SCENE_SIZE.width / 4, RANDOM_SCENE_SIZE.height / 4};
    for (int seed = 0; seed < SEEDS; seed++) {
        struct random random = {100 + seed};
        const int across = random_between(&random, 1, 9), down = random_between(&random, 1, 9);
        const struct rect rect = random_rect_in(&random, cells);
        struct pair pair = {.whole = {.scene = RANDOM_SCENE_SIZE,
                                      .output = {cells.width * across, cells.height * down},
                                      .fit = FIT_STRETCH,
                                      .filter = seed % 4 ? FILTER_SMOOTH : FILTER_NEAREST},
                            .cut = rect_times(rect, across, down)};
        pair.part = pair.whole;
        pair.part.part = rect_times(rect, 4, 4);
        play_pair(pair, &random);
    }
}

TEST(an_output_in_a_larger_screen_is_cut_from_the_picture_of_that_screen)
{
    for (int seed = 0; seed < SEEDS; seed++) {
        struct random random = {200 + seed};
        struct pair pair = {.whole = {.scene = RANDOM_SCENE_SIZE,
                                      .output = {random_between(&random, 40, 400),
                                                 random_between(&random, 30, 200)},
                                      .fit = seed % (FIT_CENTER + 1),
                                      .filter = seed % 4 ? FILTER_SMOOTH : FILTER_NEAREST}};
        if (seed % 3 == 0)
            pair.whole.part = random_rect_in(&random, RANDOM_SCENE_SIZE);
        pair.cut = random_rect_in(&random, pair.whole.output);
        pair.part = pair.whole;
        pair.part.whole = pair.whole.output;
        pair.part.origin = (struct point){pair.cut.x, pair.cut.y};
        play_pair(pair, &random);
    }
}

TEST(a_part_that_is_drawn_from_turned_art_is_cut_in_the_same_way)
{
    for (int rotation = 90; rotation < 360; rotation += 90) {
        struct random random = {rotation};
        const struct pair pair = {.cut = {37, 21, 90, 50}, .margin = 5};
        struct renderer_config setup = unscaled(RANDOM_SCENE_SIZE);
        struct render_fixture whole, part;
        fixture_init(&whole, setup, 0);
        setup.part = pair.cut;
        setup.rotation = rotation;
        setup.output = size_rotated((struct size){100, 60}, rotation);
        fixture_init(&part, setup, 0);
        fixture_set_picture(&whole, 0, random_bitmap(&random, RANDOM_SCENE_SIZE, ART_SOFT),
                            (struct point){0, 0});
        struct draw_item *item = fixture_add_batch(&whole, &whole.scene, 1);
        for (; item->x < 6; item->x++) {
            fixture_draw(&whole, 0);
            draw_scenes(&part, &(struct scene_frame){.list = &whole.scene}, 0);
            assert_shows_cut(&part, 0, &whole.surfaces[0], &pair);
        }
        assert_true(renderer_stats(part.renderer).turned_frames > 0);
        fixture_finish(&whole);
        fixture_finish(&part);
    }
}

struct cost {
    size_t allocated_bytes;
    struct render_stats stats;
};

/* A part of 320x180 on an output of this size: a still map, a frame with no change, and a slide. */
static struct cost cost_of_part(struct size scene, struct size output)
{
    const struct rect part = {scene.width - 400, scene.height - 200, 320, 180};
    struct render_fixture fixture;
    fixture_init(&fixture, unscaled((struct size){1, 1}), 0);
    fixture_set_picture(&fixture, 0, solid_bitmap((struct size){320, 180}, 0x80402010),
                        (struct point){0, 0});
    *fixture_add_batch(&fixture, &fixture.scene, 1) = (struct draw_item){part.x, part.y, 0, 255};
    fixture.scene.batches.items[0].still = true;
    fixture.scene.batches.items[0].clip = rect_of_size(scene);

    struct render_fixture screen;
    allocations_reset();
    fixture_init(
        &screen,
        (struct renderer_config){.scene = scene, .output = output, .threads = 1, .part = part}, 0);
    const fixed progress = 100 * FIXED_ONE / scene.width; /* the edge is then in the part */
    const struct scene_frame frames[] = {{.list = &fixture.scene},
                                         {&fixture.scene, TRANSITION_SLIDE_LEFT, progress}};
    draw_scenes(&screen, frames, 0);
    draw_scenes(&screen, frames, 0);
    add_scene(&screen);
    draw_scenes(&screen, frames, 0);
    const struct cost cost = {allocations_bytes(), renderer_stats(screen.renderer)};
    fixture_finish(&screen);
    fixture_finish(&fixture);
    return cost;
}

TEST(a_part_of_a_huge_scene_costs_what_it_does_in_a_small_one)
{
    static const struct size outputs[] = {{320, 180}, {640, 360}, {160, 90}};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const struct cost small = cost_of_part((struct size){640, 360}, outputs[i]);
        const struct cost huge = cost_of_part((struct size){7680, 4320}, outputs[i]);
        assert_int_equal(huge.allocated_bytes, small.allocated_bytes);
        assert_int_equal(huge.stats.bytes_written, 2 * outputs[i].width * outputs[i].height * 4);
        assert_int_equal(huge.stats.backdrop_bytes_written, small.stats.backdrop_bytes_written);
        assert_true(huge.stats.backdrop_bytes_written > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_part_at_its_own_size_is_cut_from_the_whole_picture),
        cmocka_unit_test(a_scaled_part_is_cut_from_the_scaled_whole),
        cmocka_unit_test(an_output_in_a_larger_screen_is_cut_from_the_picture_of_that_screen),
        cmocka_unit_test(a_part_that_is_drawn_from_turned_art_is_cut_in_the_same_way),
        cmocka_unit_test(a_part_of_a_huge_scene_costs_what_it_does_in_a_small_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
