#include "unit.h"

#include <stdlib.h>

#include "world_fixture.h"

static const struct ratio rates[] = {{50, 1}, {60, 1}, {144, 1}, {60000, 1001}, {165, 1}};

static flicks time_of(int64_t refresh, struct ratio hz)
{
    return mul_div_floor(refresh, SECOND * hz.den, hz.num);
}

/* A bounce as one would work it out on paper, in units of 1/den pixel. */
static int64_t bounced(int64_t covered, int64_t den, int64_t span)
{
    int64_t along = floor_mod(covered, 2 * span * den);
    int64_t place = along <= span * den ? along : 2 * span * den - along;
    return (2 * place + den) / (2 * den);
}

static struct group_plan *start_one(struct world_fixture *fixture, struct velocity velocity,
                                    enum edge edge, struct ratio hz)
{
    world_fixture_init(fixture);
    struct group_plan *group = group_of(world_fixture_add_group(fixture));
    group->velocity = velocity;
    group->edge = edge;
    world_fixture_start(fixture, hz);
    return group;
}

TEST(any_way_of_cutting_time_gives_the_same_world)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct world_fixture steps, jump;
        struct random random = {seed};
        world_fixture_randomise(&steps, seed);
        world_fixture_randomise(&jump, seed);
        world_fixture_start(&steps, rates[seed % COUNT_OF(rates)]);
        world_fixture_start(&jump, rates[seed % COUNT_OF(rates)]);
        flicks clock_time = 0;
        for (int leg = 0; leg < 4; leg++) {
            for (int step = 0; step < 50; step++)
                world_fixture_draw_at(&steps, clock_time += random_between(&random, 0, 40 * MS));
            world_fixture_draw_at(&jump, clock_time);
            assert_same_picture(&steps, &jump);
            assert_true(world_stats(steps.world).time == world_stats(jump.world).time);
            world_fixture_run_action(&steps, "resume", 0, 0);
            world_fixture_run_action(&jump, "resume", 0, 0);
        }
        world_fixture_finish(&steps);
        world_fixture_finish(&jump);
    }
}

TEST(a_picture_holds_for_as_long_as_the_world_says)
{
    int rests = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct world_fixture early, late;
        struct world_fixture *both[] = {&early, &late};
        for (int i = 0; i < 2; i++) {
            world_fixture_randomise(both[i], seed);
            for (int k = 0; k < FIXTURE_MAX_LAYERS; k++) {
                both[i]->groups[k].speed.high = 0;
                both[i]->groups[k].velocity = (struct velocity){0};
            }
            world_fixture_start(both[i], rates[1]);
        }
        world_fixture_draw_at(&early, (flicks)seed * 7 * MS);
        flicks until = min64(world_steady_until(early.world), DAY);
        rests += until > (flicks)seed * 7 * MS + MS;
        world_fixture_draw_at(&late, until - 1);
        assert_same_picture(&early, &late);
        world_fixture_finish(&early);
        world_fixture_finish(&late);
    }
    assert_true(rests > 100);
}

TEST(no_sprite_leaves_its_area)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = {seed};
        struct world_fixture fixture;
        world_fixture_init(&fixture);
        struct layer_plan *layer = world_fixture_add_group(&fixture);
        struct rect area = {random_between(&random, -50, 50), random_between(&random, -50, 50),
                            random_between(&random, 10, 300), random_between(&random, 10, 20)};
        layer->placement.random = seed % 2;
        group_of(layer)->area = area;
        group_of(layer)->count = 30;
        group_of(layer)->speed =
            (struct speed_range){1, INT32_MAX >> seed % 30, {7, seed % 3 == 0}};
        world_fixture_start(&fixture, rates[seed % COUNT_OF(rates)]);
        for (flicks clock_time = 0; clock_time < 900 * DAY; clock_time = clock_time * 3 + 5 * MS) {
            const struct draw_item *items = world_fixture_draw_at(&fixture, clock_time);
            for (int i = 0; i < 30; i++) {
                assert_in_range(items[i].x - area.x, 0, area.width - 10);
                assert_in_range(items[i].y - area.y, 0, area.height - 10);
            }
        }
        world_fixture_finish(&fixture);
    }
}

TEST(day_900_is_as_exact_as_second_1)
{
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        struct world_fixture by_frame, by_second;
        start_one(&by_frame, (struct velocity){{3, -5}, {2, true}}, EDGE_BOUNCE, rates[r]);
        start_one(&by_second, (struct velocity){{333, -1}, {10, false}}, EDGE_BOUNCE, rates[r]);
        int64_t late = 900 * INT64_C(86400) * rates[r].num / rates[r].den;
        for (int64_t k = 0; k < late + 500; k = k == 500 ? late : k + 1) {
            const struct draw_item *item = world_fixture_draw_at(&by_frame, time_of(k, rates[r]));
            assert_int_equal(item->x, bounced(3 * k, 2, 190));
            assert_int_equal(item->y, bounced(-5 * k, 2, 90));
            item = world_fixture_draw_at(&by_second, time_of(k, rates[r]));
            assert_int_equal(item->x, bounced(333 * k * rates[r].den, 10 * rates[r].num, 190));
            assert_int_equal(item->y, bounced(-k * rates[r].den, 10 * rates[r].num, 90));
        }
        world_fixture_finish(&by_frame);
        world_fixture_finish(&by_second);
    }
}

TEST(a_wrapping_sprite_leaves_wholly_and_comes_back_from_the_other_side)
{
    struct world_fixture fixture;
    start_one(&fixture, (struct velocity){{1, 0}, {1, false}}, EDGE_WRAP, rates[1]);
    assert_int_equal(world_fixture_draw_at(&fixture, 199 * SECOND)->x, 199);
    assert_int_equal(world_fixture_draw_at(&fixture, 201 * SECOND)->x, -9);
    assert_int_equal(world_fixture_draw_at(&fixture, 210 * SECOND)->x, 0);
    world_fixture_finish(&fixture);
}

TEST(a_sprite_with_no_edge_never_comes_back)
{
    struct world_fixture fixture;
    start_one(&fixture, (struct velocity){{1000000, 0}, {1, true}}, EDGE_NONE, rates[1]);
    for (flicks clock_time = SECOND; clock_time < 9000 * DAY; clock_time *= 3)
        assert_true(world_fixture_draw_at(&fixture, clock_time)->x >= 200);
    world_fixture_finish(&fixture);
}

TEST(a_sprite_is_removed_when_its_last_pixel_has_left)
{
    struct world_fixture fixture;
    start_one(&fixture, (struct velocity){{0, -1}, {1, true}}, EDGE_REMOVE, rates[3]);
    assert_int_equal(world_fixture_draw_at(&fixture, time_of(9, rates[3]))->y, -9);
    world_fixture_draw_at(&fixture, time_of(10, rates[3]));
    assert_int_equal(world_stats(fixture.world).sprites, 0);
    world_fixture_finish(&fixture);
}

TEST(an_axis_at_rest_ignores_the_edge)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    struct layer_plan *layer = world_fixture_add_group(&fixture);
    layer->placement.offset[1] = fixed_from_int(-4);
    group_of(layer)->velocity = (struct velocity){{1, 0}, {1, false}};
    world_fixture_start(&fixture, rates[1]);
    assert_int_equal(world_fixture_draw_at(&fixture, 7 * SECOND)->x, 7);
    assert_int_equal(fixture.list.items.items->y, -4);
    world_fixture_finish(&fixture);
}

TEST(steps_per_frame_go_on_from_where_they_stand_at_a_new_rate)
{
    for (enum edge edge = EDGE_BOUNCE; edge <= EDGE_NONE; edge++) {
        struct world_fixture fixture;
        start_one(&fixture, (struct velocity){{1, 0}, {1, true}}, edge, rates[1]);
        assert_int_equal(world_fixture_draw_at(&fixture, SECOND)->x, 60);
        world_set_period(fixture.world, (struct ratio){1, 25});
        assert_int_equal(world_fixture_draw_at(&fixture, SECOND)->x, 60);
        assert_int_equal(world_fixture_draw_at(&fixture, 6 * SECOND)->x, 185);
        assert_int_equal(world_stats(fixture.world).sprites, 1);
        world_fixture_finish(&fixture);
    }
}

TEST(added_sprites_take_every_whole_speed_with_either_sign)
{
    struct world_fixture fixture;
    world_fixture_init(&fixture);
    fixture.plan.size = (struct size){16000, 16000};
    struct layer_plan *layer = world_fixture_add_group(&fixture);
    layer->placement = (struct placement){.offset = {fixed_from_int(50), fixed_from_int(50)}};
    group_of(layer)->velocity = (struct velocity){{9, 9}, {1, true}};
    group_of(layer)->speed = (struct speed_range){1, 3, {1, true}};
    world_fixture_start(&fixture, rates[1]);
    world_fixture_run_action(&fixture, "add", 0, 600);
    const struct draw_item *items = world_fixture_draw_at(&fixture, SECOND / 60);
    assert_int_equal(items[0].x, 59);
    int seen[7] = {0};
    for (int i = 1; i <= 600; i++) {
        assert_in_range(items[i].x, 47, 53);
        seen[items[i].x - 47]++;
    }
    for (int step = -3; step <= 3; step++)
        assert_in_range(seen[step + 3], step ? 60 : 0, step ? 140 : 0);
    world_fixture_finish(&fixture);
}

TEST(adding_to_one_group_does_not_move_another)
{
    struct world_fixture fixtures[2];
    for (int i = 0; i < 2; i++) {
        world_fixture_init(&fixtures[i]);
        world_fixture_add_group(&fixtures[i])->placement.random = true;
        world_fixture_add_group(&fixtures[i])->placement.random = true;
        world_fixture_start(&fixtures[i], rates[1]);
        world_fixture_run_action(&fixtures[i], "add", 0, 7 * i);
        world_fixture_run_action(&fixtures[i], "add", 1, 5);
    }
    assert_memory_equal(world_fixture_draw_at(&fixtures[0], 0) + 1,
                        world_fixture_draw_at(&fixtures[1], 0) + 8, 6 * sizeof(struct draw_item));
    world_fixture_finish(&fixtures[0]);
    world_fixture_finish(&fixtures[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_way_of_cutting_time_gives_the_same_world),
        cmocka_unit_test(a_picture_holds_for_as_long_as_the_world_says),
        cmocka_unit_test(no_sprite_leaves_its_area),
        cmocka_unit_test(day_900_is_as_exact_as_second_1),
        cmocka_unit_test(a_wrapping_sprite_leaves_wholly_and_comes_back_from_the_other_side),
        cmocka_unit_test(a_sprite_with_no_edge_never_comes_back),
        cmocka_unit_test(a_sprite_is_removed_when_its_last_pixel_has_left),
        cmocka_unit_test(an_axis_at_rest_ignores_the_edge),
        cmocka_unit_test(steps_per_frame_go_on_from_where_they_stand_at_a_new_rate),
        cmocka_unit_test(added_sprites_take_every_whole_speed_with_either_sign),
        cmocka_unit_test(adding_to_one_group_does_not_move_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
