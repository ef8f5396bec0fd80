/* Collisions with groups that a tween or `move` carries. */
#include "unit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene_fixture.h"
#include "world_fixture.h"

/* The ball is layer 0, and a square of 10 pixels. The wall is layer 1, and 4 pixels thick. */
#define IMAGES                                                                                     \
    "[image square]|file = ../../tests/unit/everything/photo.jpg|size = 10x10|fit = stretch|"      \
    "[image bar]|file = ../../tests/unit/everything/photo.jpg|size = 4x200|fit = stretch|"         \
    "[image disc]|file = ball.png|size = 60x60|"
#define BALL IMAGES "[sprite ball]|image = square|collide = wall|"
#define FREE_BALL BALL "edge = none|position = 100, 90|"
#define WALL "[sprite wall]|image = bar|"
#define TWEEN "[tween t]|layer = wall|"

static struct point drawn_at(struct scene_fixture *fixture, size_t batch, flicks clock_time)
{
    scene_fixture_draw_at(fixture, clock_time);
    assert_true(batch < fixture->list.batches.count);
    const struct draw_item *item =
        &fixture->list.items.items[fixture->list.batches.items[batch].first];
    return (struct point){item->x, item->y};
}

/* The ball's speed along x in px/s, measured over the 200 ms after a time. */
static int speed_after(const char *scene, flicks clock_time)
{
    struct scene_fixture it;
    scene_fixture_init(&it, scene, 60);
    int before = drawn_at(&it, 0, clock_time).x;
    int speed = (drawn_at(&it, 0, clock_time + 200 * MS).x - before) * 5;
    scene_fixture_finish(&it);
    return speed;
}

TEST(a_ball_bounces_where_a_wall_was_moved_to_and_not_where_it_was)
{
    struct scene_fixture it;
    scene_fixture_init(&it, FREE_BALL "velocity = 100, 0|" WALL "position = 150, 0", 60);
    scene_fixture_do(&it, "move wall 210, 0");
    assert_int_equal(drawn_at(&it, 0, 900 * MS).x, 190);
    assert_in_range(drawn_at(&it, 0, 1500 * MS).x, 148, 151);
    scene_fixture_finish(&it);
}

TEST(a_ball_keeps_its_speed_off_a_slower_wall_that_comes_or_goes)
{
    assert_int_equal(speed_after(FREE_BALL "velocity = -100, 0|" WALL TWEEN
                                           "position = 0,0 -> 150,0|time = 3s",
                                 SECOND),
                     100);
    assert_int_equal(speed_after(FREE_BALL "velocity = -100, 0|" WALL TWEEN
                                           "position = 80,0 -> -70,0|time = 3s",
                                 SECOND),
                     100);
}

TEST(a_faster_wall_pushes_a_ball_ahead_at_a_quarter_more_than_its_own_speed)
{
    static const char *const scenes[] = {
        FREE_BALL "velocity = -20, 0|" WALL TWEEN "position = 0,0 -> 200,0",
        FREE_BALL "velocity = 20, 0|" WALL TWEEN "position = 0,0 -> 200,0",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_int_equal(speed_after(scenes[i], 700 * MS), 250);
}

/* A wall of 17 sprites among 100 balls on one point is merged into one body. */
TEST(a_thin_wall_keeps_a_ball_ahead_of_it_alone_or_in_a_crowd)
{
    static const int speeds[] = {30, 500, 3000};
    for (size_t i = 0; i < 2 * COUNT_OF(speeds); i++) {
        int speed = speeds[i / 2];
        char text[1024];
        snprintf(text, sizeof text,
                 IMAGES "[sprite ball]|image = square|edge = none|position = 100, 90|"
                        "velocity = -7, 0|collide = wall, ball|count = %d|" WALL "count = %d|" TWEEN
                        "position = 80,0 -> 200,0|time = 120/%ds",
                 i % 2 ? 100 : 1, i % 2 ? 17 : 1, speed);
        /* Each is drawn at its nearest pixel, so a slow wall can take its step before the ball. */
        int rounding = speed < 120;
        struct scene_fixture it;
        scene_fixture_init(&it, text, 60);
        for (flicks time = 0; time <= SECOND * 120 / speed; time += SECOND / 120)
            assert_true(drawn_at(&it, 0, time).x >= drawn_at(&it, 1, time).x + 4 - rounding);
        scene_fixture_finish(&it);
    }
}

TEST(a_wall_that_jumps_hits_nothing_on_the_way)
{
    static const char *const scenes[] = {
        FREE_BALL "velocity = 0, 1|" WALL TWEEN "position = 120,0 -> 80,0|time = 0|delay = 104ms",
        FREE_BALL "velocity = 0, 1|" WALL TWEEN "position = 0,0 -> 200,0|time = 1ms",
        /* It passes below the ball, and jumps back through it. */
        FREE_BALL "velocity = 0, 1|[sprite wall]|image = square|" TWEEN
                  "position = 75,90 -> 100,130 -> 125,90|time = 104ms|loop = on",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        struct scene_fixture it;
        scene_fixture_init(&it, scenes[i], 60);
        assert_int_equal(drawn_at(&it, 0, SECOND).x, 100);
        scene_fixture_finish(&it);
    }
}

TEST(groups_that_are_carried_together_bounce_as_if_they_stood_still)
{
#define PAIR                                                                                       \
    BALL "position = 50, 20|velocity = 90, 0|edge = none|[sprite wall]|image = disc|"              \
         "position = 100, 0|"
    struct scene_fixture still, carried;
    scene_fixture_init(&still, PAIR, 60);
    scene_fixture_init(&carried, PAIR, 60);
    scene_fixture_do(&carried, "move ball 200, 120 1s in-out-quad");
    scene_fixture_do(&carried, "move wall 250, 100 1s in-out-quad");
    struct point expected = drawn_at(&still, 0, SECOND), got = drawn_at(&carried, 0, SECOND);
    assert_true(expected.x < 80);
    assert_int_equal(got.x, expected.x + 150);
    assert_int_equal(got.y, expected.y + 100);
    scene_fixture_finish(&still);
    scene_fixture_finish(&carried);
}

#define PINBALL                                                                                    \
    BALL "position = 20, 20|velocity = 30, 17|[sprite wall]|image = disc|" TWEEN                   \
         "position = 40,70 -> 300,70|time = 2.6s|loop = pingpong"

TEST(a_wall_of_100_px_per_second_never_drives_a_ball_beyond_300)
{
    struct scene_fixture it;
    scene_fixture_init(&it, PINBALL, 60);
    double fastest = 0;
    for (flicks time = 0; time < 1200 * SECOND; time += SECOND) {
        struct point from = drawn_at(&it, 0, time), to = drawn_at(&it, 0, time + 200 * MS);
        fastest = fmax(fastest, 5 * hypot(to.x - from.x, to.y - from.y));
    }
    assert_in_range(fastest, 125, 310);
    scene_fixture_finish(&it);
}

TEST(a_ball_that_two_walls_squeeze_passes_through_one_and_flies_on)
{
    struct scene_fixture it;
    scene_fixture_init(&it,
                       IMAGES "[sprite ball]|image = square|collide = wall, post|edge = none|"
                              "position = 100, 90|velocity = -20, 0|" WALL
                              "[sprite post]|image = bar|position = 150, 0|" TWEEN
                              "position = 46, 0 -> 146, 0",
                       60);
    /* It stays between them while there is room. */
    for (flicks time = 0; time <= 850 * MS; time += SECOND / 120)
        assert_in_range(drawn_at(&it, 0, time).x, drawn_at(&it, 1, time).x + 3, 141);
    int x = drawn_at(&it, 0, 2 * SECOND).x;
    assert_true(x + 10 <= 146 || x >= 154);
    assert_in_range(abs(drawn_at(&it, 0, 3 * SECOND).x - x), 20, 300);
    scene_fixture_finish(&it);
}

TEST(bounces_off_a_moving_wall_do_not_depend_on_the_frames)
{
    static const int rates[] = {50, 60, 144};
    struct scene_fixture leap, steps;
    scene_fixture_init(&leap, PINBALL, 60);
    struct point expected = drawn_at(&leap, 0, 30 * SECOND);
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        scene_fixture_init(&steps, PINBALL, rates[i]);
        for (int frame = 0; frame < 30 * rates[i]; frame++)
            scene_fixture_draw_at(&steps, frame * SECOND / rates[i]);
        struct point got = drawn_at(&steps, 0, 30 * SECOND);
        assert_memory_equal(&got, &expected, sizeof got);
        scene_fixture_finish(&steps);
    }
    scene_fixture_finish(&leap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_bounces_where_a_wall_was_moved_to_and_not_where_it_was),
        cmocka_unit_test(a_ball_keeps_its_speed_off_a_slower_wall_that_comes_or_goes),
        cmocka_unit_test(a_faster_wall_pushes_a_ball_ahead_at_a_quarter_more_than_its_own_speed),
        cmocka_unit_test(a_thin_wall_keeps_a_ball_ahead_of_it_alone_or_in_a_crowd),
        cmocka_unit_test(a_wall_that_jumps_hits_nothing_on_the_way),
        cmocka_unit_test(groups_that_are_carried_together_bounce_as_if_they_stood_still),
        cmocka_unit_test(a_wall_of_100_px_per_second_never_drives_a_ball_beyond_300),
        cmocka_unit_test(a_ball_that_two_walls_squeeze_passes_through_one_and_flies_on),
        cmocka_unit_test(bounces_off_a_moving_wall_do_not_depend_on_the_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
