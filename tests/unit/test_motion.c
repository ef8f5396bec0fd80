#include "unit.h"

#include <stdlib.h>

#include "trial.h"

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

static struct group_plan *start_one(struct trial *trial, struct velocity velocity, enum edge edge,
                                    struct ratio hz)
{
    trial_init(trial);
    struct group_plan *group = group_of(trial_group(trial));
    group->velocity = velocity;
    group->edge = edge;
    trial_start(trial, hz);
    return group;
}

TEST(any_way_of_cutting_time_gives_the_same_world)
{
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct trial steps, jump;
        struct random random = {seed};
        trial_randomise(&steps, seed);
        trial_randomise(&jump, seed);
        trial_start(&steps, rates[seed % COUNT_OF(rates)]);
        trial_start(&jump, rates[seed % COUNT_OF(rates)]);
        flicks clock_time = 0;
        for (int leg = 0; leg < 4; leg++) {
            for (int step = 0; step < 50; step++)
                trial_at(&steps, clock_time += random_between(&random, 0, 40 * MS));
            trial_at(&jump, clock_time);
            assert_same_picture(&steps, &jump);
            assert_true(world_stats(steps.world).time == world_stats(jump.world).time);
            trial_act(&steps, "resume", 0, 0);
            trial_act(&jump, "resume", 0, 0);
        }
        trial_finish(&steps);
        trial_finish(&jump);
    }
}

TEST(a_picture_holds_for_as_long_as_the_world_says)
{
    int rests = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct trial early, late;
        struct trial *both[] = {&early, &late};
        for (int i = 0; i < 2; i++) {
            trial_randomise(both[i], seed);
            for (int k = 0; k < TRIAL_MOST; k++) {
                both[i]->groups[k].speed.high = 0;
                both[i]->groups[k].velocity = (struct velocity){0};
            }
            trial_start(both[i], rates[1]);
        }
        trial_at(&early, (flicks)seed * 7 * MS);
        flicks until = min64(world_steady_until(early.world), DAY);
        rests += until > (flicks)seed * 7 * MS + MS;
        trial_at(&late, until - 1);
        assert_same_picture(&early, &late);
        trial_finish(&early);
        trial_finish(&late);
    }
    assert_true(rests > 100);
}

TEST(no_sprite_leaves_its_area)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = {seed};
        struct trial trial;
        trial_init(&trial);
        struct layer_plan *layer = trial_group(&trial);
        struct rect area = {random_between(&random, -50, 50), random_between(&random, -50, 50),
                            random_between(&random, 10, 300), random_between(&random, 10, 20)};
        layer->placement.random = seed % 2;
        group_of(layer)->area = area;
        group_of(layer)->count = 30;
        group_of(layer)->speed =
            (struct speed_range){1, INT32_MAX >> seed % 30, {7, seed % 3 == 0}};
        trial_start(&trial, rates[seed % COUNT_OF(rates)]);
        for (flicks clock_time = 0; clock_time < 900 * DAY; clock_time = clock_time * 3 + 5 * MS) {
            const struct draw_item *items = trial_at(&trial, clock_time);
            for (int i = 0; i < 30; i++) {
                assert_in_range(items[i].x - area.x, 0, area.width - 10);
                assert_in_range(items[i].y - area.y, 0, area.height - 10);
            }
        }
        trial_finish(&trial);
    }
}

TEST(day_900_is_as_exact_as_second_1)
{
    for (size_t r = 0; r < COUNT_OF(rates); r++) {
        struct trial by_frame, by_second;
        start_one(&by_frame, (struct velocity){{3, -5}, {2, true}}, EDGE_BOUNCE, rates[r]);
        start_one(&by_second, (struct velocity){{333, -1}, {10, false}}, EDGE_BOUNCE, rates[r]);
        int64_t late = 900 * INT64_C(86400) * rates[r].num / rates[r].den;
        for (int64_t k = 0; k < late + 500; k = k == 500 ? late : k + 1) {
            const struct draw_item *item = trial_at(&by_frame, time_of(k, rates[r]));
            assert_int_equal(item->x, bounced(3 * k, 2, 190));
            assert_int_equal(item->y, bounced(-5 * k, 2, 90));
            item = trial_at(&by_second, time_of(k, rates[r]));
            assert_int_equal(item->x, bounced(333 * k * rates[r].den, 10 * rates[r].num, 190));
            assert_int_equal(item->y, bounced(-k * rates[r].den, 10 * rates[r].num, 90));
        }
        trial_finish(&by_frame);
        trial_finish(&by_second);
    }
}

TEST(a_wrapping_sprite_leaves_wholly_and_comes_back_from_the_other_side)
{
    struct trial trial;
    start_one(&trial, (struct velocity){{1, 0}, {1, false}}, EDGE_WRAP, rates[1]);
    assert_int_equal(trial_at(&trial, 199 * SECOND)->x, 199);
    assert_int_equal(trial_at(&trial, 201 * SECOND)->x, -9);
    assert_int_equal(trial_at(&trial, 210 * SECOND)->x, 0);
    trial_finish(&trial);
}

TEST(a_sprite_with_no_edge_never_comes_back)
{
    struct trial trial;
    start_one(&trial, (struct velocity){{1000000, 0}, {1, true}}, EDGE_NONE, rates[1]);
    for (flicks clock_time = SECOND; clock_time < 9000 * DAY; clock_time *= 3)
        assert_true(trial_at(&trial, clock_time)->x >= 200);
    trial_finish(&trial);
}

TEST(a_sprite_is_removed_when_its_last_pixel_has_left)
{
    struct trial trial;
    start_one(&trial, (struct velocity){{0, -1}, {1, true}}, EDGE_REMOVE, rates[3]);
    assert_int_equal(trial_at(&trial, time_of(9, rates[3]))->y, -9);
    trial_at(&trial, time_of(10, rates[3]));
    assert_int_equal(world_stats(trial.world).sprites, 0);
    trial_finish(&trial);
}

TEST(an_axis_at_rest_ignores_the_edge)
{
    struct trial trial;
    trial_init(&trial);
    struct layer_plan *layer = trial_group(&trial);
    layer->placement.offset[1] = fixed_from_int(-4);
    group_of(layer)->velocity = (struct velocity){{1, 0}, {1, false}};
    trial_start(&trial, rates[1]);
    assert_int_equal(trial_at(&trial, 7 * SECOND)->x, 7);
    assert_int_equal(trial.list.items.items->y, -4);
    trial_finish(&trial);
}

TEST(steps_per_frame_go_on_from_where_they_stand_at_a_new_rate)
{
    for (enum edge edge = EDGE_BOUNCE; edge <= EDGE_NONE; edge++) {
        struct trial trial;
        start_one(&trial, (struct velocity){{1, 0}, {1, true}}, edge, rates[1]);
        assert_int_equal(trial_at(&trial, SECOND)->x, 60);
        world_set_period(trial.world, (struct ratio){1, 25});
        assert_int_equal(trial_at(&trial, SECOND)->x, 60);
        assert_int_equal(trial_at(&trial, 6 * SECOND)->x, 185);
        assert_int_equal(world_stats(trial.world).sprites, 1);
        trial_finish(&trial);
    }
}

TEST(added_sprites_take_every_whole_speed_with_either_sign)
{
    struct trial trial;
    trial_init(&trial);
    trial.plan.size = (struct size){16000, 16000};
    struct layer_plan *layer = trial_group(&trial);
    layer->placement = (struct placement){.offset = {fixed_from_int(50), fixed_from_int(50)}};
    group_of(layer)->velocity = (struct velocity){{9, 9}, {1, true}};
    group_of(layer)->speed = (struct speed_range){1, 3, {1, true}};
    trial_start(&trial, rates[1]);
    trial_act(&trial, "add", 0, 600);
    const struct draw_item *items = trial_at(&trial, SECOND / 60);
    assert_int_equal(items[0].x, 59);
    int seen[7] = {0};
    for (int i = 1; i <= 600; i++) {
        assert_in_range(items[i].x, 47, 53);
        seen[items[i].x - 47]++;
    }
    for (int step = -3; step <= 3; step++)
        assert_in_range(seen[step + 3], step ? 60 : 0, step ? 140 : 0);
    trial_finish(&trial);
}

TEST(adding_to_one_group_does_not_move_another)
{
    struct trial trials[2];
    for (int i = 0; i < 2; i++) {
        trial_init(&trials[i]);
        trial_group(&trials[i])->placement.random = true;
        trial_group(&trials[i])->placement.random = true;
        trial_start(&trials[i], rates[1]);
        trial_act(&trials[i], "add", 0, 7 * i);
        trial_act(&trials[i], "add", 1, 5);
    }
    assert_memory_equal(trial_at(&trials[0], 0) + 1, trial_at(&trials[1], 0) + 8,
                        6 * sizeof(struct draw_item));
    trial_finish(&trials[0]);
    trial_finish(&trials[1]);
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
