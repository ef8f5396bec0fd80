/* Containers, and taps on layers of every kind. The screen is 400x200. */
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene_pixels.h"
#include "world_fixture.h"

#define BALL "[image ball]|file = ball.png|size = 20x20|"
#define SPRITE BALL "[sprite it]|image = ball|"
#define MAP "[map it]|file = ../../tests/unit/everything/solid.tmx|"
#define IN_BOX "parent = box|[container box]|"

/* This is the first group, so the actions `add` and `add N` show in the number of sprites. */
#define COUNTER "[image dot]|file = ball.png|[sprite taps]|image = dot|count = 0|visible = off|"

static struct scene_fixture it;

static void start(const char *text, flicks time)
{
    scene_fixture_restart(&it, text, time);
}

static int finish(void **state)
{
    (void)state;
    scene_fixture_finish(&it);
    return 0;
}

static int64_t touch(enum touch_phase phase, int x, int y)
{
    int64_t before = world_stats(it.world).sprites;
    world_touch(it.world, phase, (struct point){x, y});
    return world_stats(it.world).sprites - before;
}

/* Returns the number of sprites that it added. */
static int64_t tap(int x, int y)
{
    int64_t added = touch(TOUCH_DOWN, x, y);
    return added + touch(TOUCH_UP, x, y);
}

static void assert_refused(const char *text, const char *message)
{
    struct error error;
    assert_null(scene_of_text(text, (struct size){400, 200}, &error));
    if (!strstr(error.message, message))
        fail_msg("\"%s\" lacks \"%s\"", error.message, message);
}

TEST(a_container_takes_the_place_of_the_scene_for_its_children)
{
    static const char *const children[] = {
        SPRITE "anchor = bottom-right|",
        SPRITE "count = 9|position = random|speed = 50..300|",
        SPRITE "count = 9|position = random|speed = 50..300|edge = wrap|",
        SPRITE "count = 9|position = random|speed = 50..300|collide = it|",
        BALL "[emitter it]|image = ball|rate = 9|position = random|",
        "[image all]|file = ball.png|size = fill|[sprite it]|image = all|",
        "[image all]|file = ball.png|size = fill|[button it]|image = all|do = none|",
        "[text it]|text = Words that wrap in a box|size = fill|valign = bottom|",
        "[text it]|text = A ticker|velocity = -70, 0|anchor = right|",
        "[button it]|text = Go|anchor = center|do = none|",
        MAP "size = fill|",
        MAP "velocity = 9, 9|",
    };
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        char text[400];
        snprintf(text, sizeof text, "%s[scene]|size = 150x90", children[i]);
        struct bitmap alone = pixels_of_scene(text, 1700 * MS);
        snprintf(text, sizeof text, "%s" IN_BOX "size = 150x90|anchor = center", children[i]);
        struct bitmap inside = pixels_of_scene(text, 1700 * MS);
        for (int y = 0; y < 200; y++) {
            for (int x = 0; x < 400; x++) {
                bool is_in_box =
                    rect_contains((struct rect){125, 55, 150, 90}, (struct point){x, y});
                assert_int_equal(bitmap_row(&inside, y)[x] & 0xffffff,
                                 is_in_box ? bitmap_row(&alone, y - 55)[x - 125] & 0xffffff : 0);
            }
        }
        free(alone.pixels);
        free(inside.pixels);
    }
}

TEST(a_container_with_no_size_follows_the_screen_through_a_resize)
{
    const char *text = "[text note]|text = Hi|size = fill|align = right|parent = box|" SPRITE
                       "anchor = bottom-right|" IN_BOX "parent = outer|[container outer]";
    start(text, 0);
    scene_fixture_do(&it, "add");
    int text_x = it.list.items.items[0].x + it.list.batches.items[0].pictures[0]->box.x;
    scene_fixture_resize(&it, text, (struct size){300, 100});
    scene_fixture_draw_at(&it, SECOND);
    assert_int_equal(it.list.items.items[0].x + it.list.batches.items[0].pictures[0]->box.x,
                     text_x - 100);
    assert_int_equal(it.list.items.items[2].x, 280);
    assert_int_equal(it.list.items.items[2].y, 80);
}

TEST(children_are_drawn_in_file_order_at_the_place_of_their_container)
{
    start(BALL "[sprite c]|image = ball|position = 3, 0|parent = box|"
               "[sprite a]|image = ball|position = 1, 0|[container empty]|"
               "[container box]|[sprite e]|image = ball|position = 5, 0|"
               "[sprite d]|image = ball|position = 4, 0|parent = box",
          0);
    static const int expected[] = {1, 3, 4, 5};
    assert_int_equal(it.list.items.count, 4);
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(it.list.items.items[i].x, expected[i]);
}

TEST(a_whole_pixel_clip_needs_no_mask_and_a_turned_fading_one_needs_one)
{
    start(SPRITE IN_BOX "size = 30x10|position = 7, 8|clip = on|scale = 2|pivot = top-left", 0);
    assert_int_equal(it.list.masks.count, 0);
    assert_memory_equal(&it.list.batches.items[0].clip, &((struct rect){7, 8, 60, 20}),
                        sizeof(struct rect));
    start(SPRITE IN_BOX "size = 30x10|position = 70, 80|clip = on|angle = 9|opacity = 40%", 0);
    assert_int_equal(it.list.masks.count, 1);
    assert_true(it.list.masks.items[0].has_shape);
    assert_int_equal(it.list.masks.items[0].opacity, 102);
    assert_int_equal(it.list.batches.items[0].mask, 1);
    assert_int_equal(it.list.items.items[0].opacity, 255);
}

TEST(children_fade_as_one_picture)
{
#define COVER "[button cover]|text =|size = 30x30|radius = 0|background = red|do = none|"
    assert_same_pixels(SPRITE "parent = box|" COVER IN_BOX "fade-in = 1s",
                       COVER IN_BOX "fade-in = 1s", 400 * MS);
}

TEST(children_multiply_the_tint_and_take_the_style_unless_they_have_their_own)
{
    start(SPRITE "parent = box|tint = #ff8000|"
                 "[sprite own]|image = ball|blend = normal|filter = smooth|subpixel = off|"
                 "position = 0.25, 0|scale = 3|pivot = 0, 0|" IN_BOX "parent = outer|"
                 "[container outer]|tint = #80ffff|blend = add|filter = nearest|subpixel = on",
          0);
    const struct draw_batch *batches = it.list.batches.items;
    assert_int_equal(batches[0].tint, 0x808000);
    assert_true(batches[0].transformed && batches[0].blend == BLEND_ADD &&
                batches[0].filter == FILTER_NEAREST);
    assert_true(batches[1].blend == BLEND_NORMAL && batches[1].filter == FILTER_SMOOTH);
    assert_int_equal(it.list.transforms.items[1].origin.x, 0);
}

TEST(children_keep_their_distance_while_their_container_glides)
{
    start(SPRITE "position = 0.4, 0|parent = box|[sprite b]|image = ball|position = 30.6, 0|" IN_BOX
                 "[tween t]|layer = box|position = 0, 0 -> 7, 0",
          0);
    for (int frame = 0; frame < 60; frame++) {
        scene_fixture_draw_at(&it, frame * SECOND / 60);
        assert_int_equal(it.list.transforms.count, 0);
        assert_int_equal(it.list.items.items[1].x - it.list.items.items[0].x, 31);
    }
    assert_int_equal(it.list.items.items[0].x, 7);
}

TEST(time_stops_for_the_children_of_a_hidden_container)
{
    start(SPRITE "velocity = 10, 0|loop = once|frame-time = 3s|" IN_BOX
                 "parent = outer|[container outer]|fade-out = 1s",
          SECOND);
    scene_fixture_do(&it, "hide outer");
    scene_fixture_draw_at(&it, 50 * SECOND);
    assert_int_equal(it.list.batches.count, 0);
    assert_int_equal(world_steady_until(it.world), NEVER);
    scene_fixture_do(&it, "show outer");
    scene_fixture_draw_at(&it, 50 * SECOND);
    assert_int_equal(it.list.items.items[0].x, 20);
    assert_int_equal(world_next_event(it.world), 51 * SECOND);
}

TEST(a_child_keeps_its_own_visibility_and_fades_in_when_its_container_first_shows)
{
    start("[text it]|text = Hi|fade-in = 1s|fade-out = 1s|" IN_BOX "visible = off", 9 * SECOND);
    scene_fixture_do(&it, "show box");
    scene_fixture_draw_at(&it, 9500 * MS);
    assert_int_equal(it.list.items.items[0].opacity, 128);

    scene_fixture_do(&it, "hide it");
    scene_fixture_do(&it, "hide box");
    scene_fixture_do(&it, "show box");
    scene_fixture_draw_at(&it, 9500 * MS);
    assert_int_equal(it.list.items.count, 0);
    scene_fixture_do(&it, "hide box");
    scene_fixture_do(&it, "show it");
    scene_fixture_draw_at(&it, 20 * SECOND);
    assert_int_equal(it.list.items.count, 0);
}

TEST(a_tap_hits_every_kind_of_layer_where_it_is_drawn)
{
    static const char *const kinds[] = {
        "[image bar]|file = ball.png|size = 40x20|[sprite it]|image = bar",
        "[image bar]|file = ball.png|size = 40x20|[emitter it]|image = bar|rate = 1",
        "[text it]|text = i|size = 40x20",
        "[button it]|text = i|size = 40x20",
        (MAP "size = 40x20"),
        "[container it]|size = 40x20",
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char text[400];
        /* It covers 180..220 by 60..140, and the clip ends at y = 120. */
        snprintf(text, sizeof text,
                 COUNTER "%s|on-tap = add|angle = 90|position = 30, 20|" IN_BOX
                         "size = 100x40|clip = on|scale = 2|pivot = 0, 0|position = 100, 40",
                 kinds[i]);
        start(text, 0);
        assert_int_equal(tap(184, 66) + tap(216, 119), 2);
        assert_int_equal(tap(179, 100) + tap(220, 100) + tap(200, 59) + tap(200, 120), 0);
        scene_fixture_do(&it, "move it 0, 20");
        assert_int_equal(tap(200, 100), 0);
        assert_int_equal(tap(140, 100), 1);
        scene_fixture_do(&it, "hide box");
        assert_int_equal(tap(140, 100), 0);
    }
}

TEST(a_tap_misses_what_a_turned_clip_cuts_off)
{
    start(COUNTER "[button it]|text =|size = 400x400|anchor = center|do = add|" IN_BOX
                  "size = 100x100|anchor = center|angle = 45|clip = on",
          0);
    assert_int_equal(tap(265, 100), 1);
    assert_int_equal(tap(245, 145), 0);
}

#define BUTTONS                                                                                    \
    COUNTER "[button under]|text = a|size = 400x100|do = add 1|"                                   \
            "[container box]|size = 100x100|modal = on|fade-out = 1s|on-tap = add 10|"             \
            "[button over]|text = b|size = 20x20|position = 300, 0|do = add 100|"                  \
            "[button in]|text = c|size = 20x20|parent = box|do = add 1000"

TEST(a_modal_container_stops_taps_only_for_the_layers_under_it_and_only_while_it_shows)
{
    start(BUTTONS, 0);
    assert_int_equal(tap(200, 50), 0);
    assert_int_equal(tap(50, 50), 10);
    assert_int_equal(tap(310, 10), 100);
    assert_int_equal(tap(10, 10), 1000);
    scene_fixture_do(&it, "hide box");
    assert_int_equal(tap(10, 10), 1);
}

TEST(a_press_is_cancelled_when_its_container_hides_or_a_modal_one_covers_it)
{
    start(BUTTONS, 0);
    touch(TOUCH_DOWN, 10, 10);
    scene_fixture_do(&it, "hide box");
    scene_fixture_do(&it, "show box");
    scene_fixture_draw_at(&it, 0);
    assert_int_equal(it.list.items.items[it.list.batches.items[2].first].picture, 0);
    assert_int_equal(touch(TOUCH_UP, 10, 10), 0);

    scene_fixture_do(&it, "hide box");
    touch(TOUCH_DOWN, 200, 50);
    scene_fixture_do(&it, "show box");
    assert_int_equal(touch(TOUCH_UP, 200, 50), 0);
}

#define SPARKS                                                                                     \
    "|[emitter sparks]|image = ball|parent = far|[tween t]|layer = sparks|position = -> 9, 9|"     \
    "time = 0|[container far]|angle = 90|scale = 2|position = 30, 0"

static void assert_spark_near(int x, int y)
{
    const struct draw_list *list = &it.list;
    assert_int_equal(list->batches.items[list->batches.count - 1].count, 1);
    struct fine_point centre = transform_point(&list->transforms.items[list->transforms.count - 1],
                                               fine_point_of((struct point){10, 10}));
    assert_in_range(fine_round(centre.x), x - 2, x + 2);
    assert_in_range(fine_round(centre.y), y - 2, y + 2);
}

TEST(a_burst_appears_at_its_tap_end_or_hit_across_containers)
{
    start(SPRITE "on-tap = burst sparks 1|" IN_BOX "position = 100, 50" SPARKS, 0);
    tap(105, 63);
    scene_fixture_draw_at(&it, 0);
    assert_spark_near(105, 63);

    start(SPRITE "loop = once|frame-time = 1s|on-end = burst sparks 1|" IN_BOX
                 "flip = x|[timer u]|after = 1ms|do = move it 30, 40" SPARKS,
          SECOND);
    assert_spark_near(360, 50);

    start(SPRITE "velocity = 40, 0|collide = wall|on-hit = burst sparks 1|parent = box|"
                 "[sprite wall]|image = ball|position = 50, 0|" IN_BOX "position = 100, 50" SPARKS,
          SECOND);
    assert_spark_near(150, 60);
}

/* The caller frees it. Each container has a turned clip, and holds the one before it. */
static char *nested(int depth, const char *last_keys)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs("[button it]|text = Too long|size = 40x40|anchor = center|do = none|", file);
    for (int i = 0; i < depth; i++)
        fprintf(file, "parent = c%d|[container c%d]|clip = on|angle = 1|opacity = 99%%|", i, i);
    fprintf(file, "%s|[tween t]|layer = it|opacity = 0 -> 1", last_keys);
    fclose(file);
    return text;
}

TEST(containers_nest_32_deep)
{
    char *text = nested(32, "");
    start(text, 500 * MS);
    assert_int_equal(it.list.masks.count, MAX_MASK_DEPTH);
    struct bitmap bitmap = pixels_of_list(&it.list, it.scene->plan.size);
    assert_int_not_equal(bitmap_row(&bitmap, 100)[200] & 0xffffff, 0);
    free(bitmap.pixels);
    free(text);

    text = nested(33, "");
    assert_refused(text, "over the limit of 32 containers inside each other");
    free(text);
    text = nested(100, "parent = c0");
    assert_refused(text, "over the limit of 32 containers inside each other");
    free(text);
}

TEST(mistakes_name_their_cause)
{
    assert_refused("[container a]|parent = a", ":2: the container \"a\" cannot hold itself");
    assert_refused(SPRITE "parent = a|[container a]|parent = b|[container b]|parent = A",
                   "\"a\" would hold itself, because \"b\" is inside it");
    assert_refused(SPRITE "parent = it", "\"it\" is a [sprite]; name a [container] here");
    assert_refused(SPRITE "parent = bx|[container box]", "did you mean \"box\"");
    assert_refused(SPRITE "parent =", "the value is missing");
    assert_refused("[container a]|position = random", "a container cannot be placed at random");
    assert_refused(SPRITE "collide = b|[sprite b]|image = ball|" IN_BOX, "the same parent");
    assert_refused(BALL "[sprite b]|image = ball|map = it|path = 0,0|" MAP IN_BOX,
                   "the same parent");
    assert_refused(SPRITE "scale = 1001", "over the limit of 1000");
    assert_refused(SPRITE "scale = -1, 1", "to mirror a layer, use flip");
    assert_refused(SPRITE "spin = 9..-9", "runs backwards");
    assert_refused(SPRITE "angle = 1..2..3", "is not an angle");
    assert_refused(SPRITE "pivot = 99999, 0", "over the limit of 16384");
    assert_refused(SPRITE "pivot = 5", "a point such as 10, 20");
    assert_refused(SPRITE "flip = on", "one of off, x, y, both");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_takes_the_place_of_the_scene_for_its_children),
        cmocka_unit_test(a_container_with_no_size_follows_the_screen_through_a_resize),
        cmocka_unit_test(children_are_drawn_in_file_order_at_the_place_of_their_container),
        cmocka_unit_test(a_whole_pixel_clip_needs_no_mask_and_a_turned_fading_one_needs_one),
        cmocka_unit_test(children_fade_as_one_picture),
        cmocka_unit_test(children_multiply_the_tint_and_take_the_style_unless_they_have_their_own),
        cmocka_unit_test(children_keep_their_distance_while_their_container_glides),
        cmocka_unit_test(time_stops_for_the_children_of_a_hidden_container),
        cmocka_unit_test(
            a_child_keeps_its_own_visibility_and_fades_in_when_its_container_first_shows),
        cmocka_unit_test(a_tap_hits_every_kind_of_layer_where_it_is_drawn),
        cmocka_unit_test(a_tap_misses_what_a_turned_clip_cuts_off),
        cmocka_unit_test(
            a_modal_container_stops_taps_only_for_the_layers_under_it_and_only_while_it_shows),
        cmocka_unit_test(a_press_is_cancelled_when_its_container_hides_or_a_modal_one_covers_it),
        cmocka_unit_test(a_burst_appears_at_its_tap_end_or_hit_across_containers),
        cmocka_unit_test(containers_nest_32_deep),
        cmocka_unit_test(mistakes_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
